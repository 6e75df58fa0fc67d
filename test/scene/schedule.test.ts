import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Schedule, timing } from '../../src/renderer/store/worker/schedule';

const WHOLE = { from: 0, to: 1000 };
const [inside, beside] = [
  { from: 100, to: 200 },
  { from: 500, to: 1500 },
];
const ready = { lacks: null, covered: true, isCoarse: false };

/** A schedule whose picture of the whole run was finished at time 0, and took so long. */
function afterPicture(took = 10, prospect = ready) {
  const schedule = new Schedule();
  schedule.onRequest(-1000, WHOLE, true);
  schedule.onIndexed(-1000);
  schedule.takeDue(0);
  schedule.onPainted(0, took, prospect, true);
  return schedule;
}

/** The same, after the view has moved at time 10. */
function afterMove(range, took) {
  const schedule = afterPicture(took);
  schedule.onRequest(10, range, false);
  expect(schedule.takeDue(10)).toEqual(['look']);
  return schedule;
}

describe('while the view moves', () => {
  test.each([
    ['leaves no gap', inside, timing.costlyWithoutGap],
    ['leaves a gap', beside, timing.costly],
  ])('a cheap picture begins at once, and a costly one when the view rests, if the last %s', (_, range, most) => {
    expect(afterMove(range, most).mayBegin(10)).toBe(true);
    const costly = afterMove(range, most + 1);
    expect([costly.mayBegin(10), costly.nextDue]).toEqual([false, 10 + timing.rest]);
    expect(costly.mayBegin(10 + timing.rest)).toBe(true);
  });

  test('a view that never rests still gets a picture', () => {
    const schedule = afterMove(inside, 100);
    let now = 10;
    for (; !schedule.mayBegin(now) && now < 5000; now += 16) schedule.onRequest(now, { ...inside }, false);
    expect(now - 10).toBeLessThan(timing.paintsOfPatienceWithoutGap * 100 + 16);
  });

  test.each([
    ['leaves no gap', inside, 100, 600 + timing.standInsWithoutGap],
    ['leaves a gap', beside, 100, 200],
    ['was cheap', beside, 1, timing.leastPatience],
    ['was slow on a busy machine', beside, 60_000, 2 * timing.mostPaint],
  ])('stand-ins wait for the right tiles if the last picture %s', (_, range, took, wait) => {
    const schedule = afterMove(range, took);
    const lacking = { ...ready, lacks: 'tiles' };
    expect([10, 9 + wait, 10 + wait].map((now) => schedule.mayPaint(now, lacking))).toEqual([false, false, true]);
  });

  test('a picture with holes never replaces one that covers the view', () => {
    const holes = { ...ready, lacks: 'tiles', covered: false };
    const paints = (schedule) => [10, 1e6].map((now) => schedule.mayPaint(now, holes))[1];
    expect([paints(afterMove(inside)), paints(afterMove(beside))]).toEqual([false, true]);
  });
});

describe('while a trace opens', () => {
  test('the first picture waits for the last blocks, but not for the analysis', () => {
    const schedule = new Schedule();
    schedule.onRequest(0, WHOLE, true);
    schedule.onIndexed(0);
    expect(schedule.budget).toBe('opening');
    expect(schedule.mayPaint(timing.lastBlocks - 1, { ...ready, lacks: 'tiles' })).toBe(false);
    expect(schedule.mayPaint(1, { ...ready, lacks: 'answers' })).toBe(true);
  });

  test('overlays that arrive one by one are not each painted, but the last one is at once', () => {
    const lacking = { ...ready, lacks: 'answers' };
    const schedule = afterPicture(20, lacking);
    const end = (20 + timing.show) * timing.paintsBetweenPartial;
    expect([end - 1, end].map((now) => schedule.mayPaint(now, lacking))).toEqual([false, true]);
    expect(schedule.mayPaint(1, ready)).toBe(true);
  });

  test('pictures grow rarer during indexing, up to a limit, and none is final', () => {
    const schedule = new Schedule();
    schedule.onRequest(0, WHOLE, true);
    const pauses = Array.from({ length: 11 }, () => {
      schedule.takeDue(Infinity);
      schedule.onData(0, true);
      schedule.onPainted(0, 1, ready, true);
      return (schedule.nextDue - timing.firstBlocks) / timing.indexing;
    });
    expect([pauses, schedule.phase]).toEqual([[0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8], 'open']);
  });

  test('a kept picture ends the work, unless it has another size', () => {
    const phases = [true, false].map((isFinal) => {
      const schedule = afterMove(WHOLE);
      schedule.onKeptShown(10, isFinal);
      expect(schedule.nextDue).toBe(10 + timing.loadAfterKept);
      return schedule.phase;
    });
    expect(phases).toEqual(['kept', 'open']);
  });
});

test('a coarse picture is sharpened, and zooming into a sharp one skips the coarse step', () => {
  const coarse = { ...ready, isCoarse: true };
  const schedule = afterPicture(10, coarse);
  expect([schedule.phase, schedule.budget, schedule.nextDue]).toEqual(['coarse', 'sharp', timing.sharpen]);
  expect(schedule.mayPaint(1e6, { ...coarse, lacks: 'tiles' })).toBe(false);
  schedule.onPainted(100, 10, coarse, true);
  expect(schedule.phase).toBe('done');
  const budgets = [inside, beside].map((range) => schedule.onRequest(200, range, false) ?? schedule.budget);
  expect(budgets).toEqual(['sharp', 'moving']);
});

test('only a view that stays is kept, and a few bytes are stored sooner than many', () => {
  expect([timing.store - 1, timing.store].map((now) => afterPicture().takeDue(now))).toEqual([
    ['look'],
    ['look', 'keep'],
  ]);
  expect(afterMove(inside).takeDue(1e6)).toEqual([]);
  const waits = [timing.fewBytesCount, timing.fewBytesCount + 1].map((bytes) => {
    const schedule = new Schedule();
    schedule.onUnstored(0, bytes);
    return schedule.nextDue;
  });
  expect(waits).toEqual([timing.storeFew, timing.store]);
});

test('looking ahead waits until the picture has been shown, and does not put off storing it', () => {
  const schedule = afterPicture();
  expect(schedule.nextDue).toBe(timing.lookAhead);
  for (const now of [0, 1000]) schedule.onUnstored(now, Infinity);
  expect([timing.lookAhead - 1, timing.lookAhead].map((now) => schedule.mayLookAhead(now))).toEqual([false, true]);
  expect(schedule.takeDue(timing.store)).toContain('store');
});

test('whatever the user does and however late data comes, the last view ends sharp, and then all is quiet', () => {
  const move = fc.record({
    pause: fc.nat(700),
    range: fc.constantFrom(WHOLE, inside, beside),
    latency: fc.nat(2000),
    lacks: fc.constantFrom('tiles', 'answers'),
    covered: fc.boolean(),
    isCoarse: fc.boolean(),
    took: fc.nat(500),
  });
  const play = (moves) => {
    const schedule = new Schedule();
    let [now, steps, last] = [0, 0, null];
    schedule.onIndexed(0);
    for (const [at, view] of moves.entries()) {
      const end = now + (at === moves.length - 1 ? Infinity : view.pause);
      let arrival = now + view.latency;
      schedule.onRequest(now, view.range, false);
      while (Math.min(schedule.nextDue, arrival) < end) {
        expect(steps++).toBeLessThan(1000);
        now = Math.max(now, Math.min(schedule.nextDue, arrival));
        if (now >= arrival) arrival = schedule.onData(now, true) ?? Infinity;
        if (!schedule.takeDue(now).includes('look') || schedule.phase === 'done' || !schedule.mayBegin(now)) continue;
        const prospect = arrival === Infinity ? { ...view, lacks: null, covered: true } : view;
        if (!schedule.mayPaint(now, prospect)) continue;
        last = { at, lacks: prospect.lacks, isSharp: !view.isCoarse || schedule.budget === 'sharp' };
        now += view.took;
        schedule.onPainted(now, view.took, prospect, true);
      }
      now = Math.max(now, end);
    }
    expect([schedule.phase, last]).toEqual(['done', { at: moves.length - 1, lacks: null, isSharp: true }]);
  };
  fc.assert(fc.property(fc.array(move, { minLength: 1, maxLength: 12 }), play), { seed: 1, numRuns: 300 });
});

test('a skimmed trace waits for its last tiles, and its picture then gives way to none with holes', () => {
  const schedule = new Schedule();
  const holes = { ...ready, lacks: 'tiles', covered: false };
  schedule.onRequest(0, WHOLE, true);
  schedule.onAllRows(0);
  expect(schedule.mayPaint(timing.lastBlocks - 1, holes)).toBe(false);
  schedule.onPainted(100, 10, { ...ready, lacks: 'answers' }, true);
  expect([schedule.phase, schedule.mayPaint(1e6, holes)]).toEqual(['open', false]);
});
