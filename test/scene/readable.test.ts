import { describe, expect, test } from 'vitest';
import { gutterWidth, rowLabels } from '../../src/shared/scene/row-labels';
import { ShapeKind } from '../../src/shared/scene/shapes';
import { makeTrace } from '../support/made-trace';
import { openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';
import { drawer, hexAt, noOverlays } from './draw';

const repeat = (rounds, length, step) => (r) => {
  for (let round = 0; round < rounds; round++) step(r, round * length, round);
};
const allOverlays = { waits: true, waves: true, criticalPath: true, messages: true, collectives: true };

describe('a loop of 50% solve, 30% pack and 20% MPI', () => {
  const loop = (rounds) =>
    repeat(rounds, 100, (r, at) => {
      r.call('solve', at, at + 50);
      r.call('pack', at + 50, at + 80);
      r.call('MPI_Isend', at + 80, at + 100);
    });

  test.each([
    ['steps', 20_000],
    ['summaries, which name only solve', 100_000],
  ])('is stacked in these shares when it is drawn from %s', (_, rounds) => {
    const trace = makeTrace([loop(rounds)]);
    const { draw, palette } = drawer(trace);
    const scene = draw({ rowHeight: 42 });
    const colourOf = (name) => palette.region(trace.definitions.regions.find((region) => region.name === name));
    for (const x of [20, 250, 470]) {
      const column = [39, 21, 18, 9, 6, 0].map((y) => hexAt(scene, x, y + 0.5));
      expect(column).toEqual(['solve', 'solve', 'pack', 'pack', 'MPI_Isend', 'MPI_Isend'].map(colourOf));
    }
    expect(scene.legend.map(({ label }) => label)).toEqual(['solve', 'pack', 'MPI_Isend']);
  });

  test('is blended in a row that is too low for that', () => {
    const lines = [5.9, 6].map((rowHeight) => drawer(makeTrace([loop(2000)])).draw({ rowHeight }).strips.top.length);
    expect(lines).toEqual([1, 5]);
  });
});

test('waiting that no runtime call covers is drawn over the work, in high and low rows', () => {
  const trace = makeTrace([(r) => r.call('poll', 0, 1000)]);
  const { draw, palette } = drawer(trace, { waitShares: new Uint8Array(4096).fill(255) });
  for (const rowHeight of [3, 30])
    expect(hexAt(draw({ rowHeight, overlays: { ...noOverlays, waits: true } }), 250, 1)).toBe(palette.wait);
});

test('a row that is busy for a hundredth of the time shows a line of its colour', () => {
  const trace = makeTrace([repeat(2000, 100, (r, at) => r.call('kernel', at, at + 1))]);
  const { draw, palette } = drawer(trace);
  const scene = draw({ rowHeight: 30 });
  const own = palette.region(trace.definitions.regions[0]);
  expect([25, 26, 27].map((y) => hexAt(scene, 250, y + 0.5))).toEqual([palette.track, own, own]);
});

test('the legend shows the colour of waiting for the calls that are mostly drawn in it', () => {
  const { draw, palette } = drawer(
    makeTrace([
      (r) => {
        r.call('work', 0, 9000);
        r.send(9000, 10_000, 1);
      },
      (r) => {
        r.call('MPI_Irecv', 0, 6);
        r.receive(6, 10_000, 0);
      },
    ]),
  );
  const waiting = (waits) => draw({ overlays: { ...noOverlays, waits } }).legend.filter(({ waitColour }) => waitColour);
  expect(draw().legend.map(({ label }) => label)).toContain('MPI_Irecv');
  expect([waiting(true), waiting(false)]).toMatchObject([[{ label: 'MPI_Recv', waitColour: palette.wait }], []]);
});

test('the overview counts no idle thread, and has the colour of the runtime that takes most time', () => {
  const { overview, palette } = drawer(
    makeTrace([
      (r) => r.call('work', 0, 1024),
      (r) => {
        r.call('OpenMP idle', 0, 768);
        r.call('OpenMP barrier', 768, 1024);
      },
    ]),
  );
  const ends = overview().series.map(({ colour, shares }) => [colour, shares[0], shares.at(-1)]);
  expect(ends).toEqual([
    [palette.group('OpenMP'), 0, 0.5],
    [palette.group('Computation'), 0.5, 1],
  ]);
});

test.each([0.3, 1, 2, 4, 8])('the critical path leaves a row of %d pixels in sight', (rowHeight) => {
  const trace = makeTrace(Array.from({ length: 20 }, (_, rank) => (r) => r.call('work', 0, rank === 10 ? 900 : 100)));
  const { scene, layout } = drawer(trace).show({ rowHeight, overlays: { ...noOverlays, criticalPath: true } });
  const { length, y0, width } = scene.shapes;
  const covers = (y) => Array.from({ length }).some((_, at) => Math.abs(y0[at] - y) < width[at] / 2);
  const middle = Math.floor(layout.yOf(10, 0.49)) + 0.5;
  const below = [1, 2, 3, 4].map((step) => middle + step).filter((y) => y < layout.bottom(10) + 1.5);
  expect([covers(middle), below.some(covers)]).toEqual([false, true]);
});

describe('spare height', () => {
  const nested = (r) =>
    r.call('main', 0, 1000, () =>
      repeat(5, 200, (r, at) => r.call('step', at, at + 200, () => r.call('solve', at + 20, at + 180)))(r),
    );
  const lanesOf = (ranks, view, height) => {
    const { layout, scene } = drawer(makeTrace(Array(ranks).fill(nested))).show(view, { height });
    expect(layout.fullHeight).toBeLessThanOrEqual(height + 1e-6);
    return [
      ...new Set(
        scene.labels.filter(({ y }) => y > layout.heightOf(0) && y < layout.bottom(0)).map(({ text }) => text),
      ),
    ];
  };

  test('shows the call stacks, without main', () => expect(lanesOf(2, {}, 200)).toEqual(['step', 'solve']));
  test('is not taken from rows that need it, or whose height the user has set', () =>
    expect([lanesOf(6, {}, 200), lanesOf(2, { rowHeight: 40 }, 200)]).toEqual([[], []]));
});

describe('a critical path that changes ranks at every message', () => {
  const player = (rank) =>
    repeat(400, 100, (r, at) => {
      if (rank === 1) r.receive(at, at + 75, 0);
      r.call('work', at + 75 * rank, at + 75 + 25 * rank);
      r.send(at + 75 + 25 * rank, at + 75 + 25 * rank, 1 - rank);
      if (rank === 0) r.receive(at + 75, at + 100, 1);
    });
  const { show } = drawer(makeTrace([player(0), player(1)]));
  const drawn = (to) => {
    const { scene, layout } = show({ range: { from: 0, to }, overlays: { ...noOverlays, criticalPath: true } });
    const { length, kind, y0 } = scene.shapes;
    const shapes = Array.from({ length }, (_, at) => ({ kind: kind[at], y: y0[at] }));
    return { scene, layout, shapes, hops: shapes.filter(({ kind }) => kind === ShapeKind.line).length };
  };

  test('is a share on each row, under its calls, until there is room for the hops', () => {
    const { scene, shapes, hops } = drawn(40_000);
    const { top, bottom } = scene.strips;
    expect([hops, shapes.length > 50, drawn(1000).hops >= 19]).toEqual([0, true, true]);
    expect(shapes.filter(({ y }) => top.some((edge, strip) => edge <= y && y < bottom[strip]))).toEqual([]);
  });

  test.each([40_000, 1000])('has three quarters of its time on rank 0, over %i ticks', (to) => {
    expect(drawn(to).scene.pathShares).toEqual([
      { location: 0, share: expect.closeTo(0.75, 2) },
      { location: 1, share: expect.closeTo(0.25, 2) },
    ]);
  });
});

test.skipIf(sharedIsMissing)("a wave's ring leaves the name of the delayed call clear", async () => {
  const trace = await openTrace(recorded('scorep-l-hybrid'));
  const scene = drawer(trace).draw({ range: trace.extent.main, overlays: allOverlays }, { width: 780, height: 330 });
  const ring = scene.targets.find(({ subject }) => subject.kind === 'wave');
  const name = scene.labels.find(({ text }) => text === 'injected_delay');
  expect(name.x).toBeGreaterThan(ring.x0 + ring.reach);
});

describe.skipIf(sharedIsMissing)('eight GPUs', async () => {
  const trace = sharedIsMissing ? null : await openTrace(publicTrace('gpu/dlrm'));
  const labelled = (height) => {
    const { scene, layout } = drawer(trace).show({ overlays: allOverlays }, { height });
    const labels = rowLabels(trace.definitions, layout, gutterWidth(trace.definitions), scene.pathShares);
    const texts = (wanted) => labels.filter(({ kind }) => kind === wanted).map(({ text }) => text);
    return { scene, layout, texts };
  };

  test('are parted by rules, and every lane has its name', () => {
    const { layout, texts } = labelled(900);
    expect([layout.dividers().length, texts('rank').length]).toEqual([7, 8]);
    expect(texts('lane')).toEqual(trace.definitions.locations.map(({ name }) => name));
  });

  test('name their busy lanes in a low window, and count them in a lower one', () => {
    expect(labelled(340).texts('lane').slice(0, 4)).toEqual([
      'thread 59811',
      'thread 59976',
      'GPU 0, stream 7 +2 more',
      'GPU 0, stream 84',
    ]);
    expect(labelled(340).texts('lane')).toContain('GPU 7, stream 84');
    expect(labelled(260).texts('lane').slice(0, 2)).toEqual(['2 threads', '4 streams']);
  });

  test('have no pill or bracket over their calls, and short names in the legend', () => {
    const { scene } = labelled(340);
    expect(scene.labels.filter(({ background }) => background)).toEqual([]);
    expect(scene.notes.labels[0].text).toMatch(/^[\d,]+ messages and launches/);
    expect(scene.legend.map(({ label }) => label)).toContain('ncclKernel_SendRecv_RING_SIMPLE_Sum_int8_t');
  });
});

test('the typical iteration has the median length, and the slowest is that of the delayed rank', () => {
  const lengths = [100, 104, 98, 500, 101, 103, 99, 102, 97];
  const rank = (delayed) => (r) => {
    let at = 0;
    for (const [index, length] of lengths.entries()) {
      const own = index === 3 && !delayed ? 105 : length;
      r.call('step', at, at + own);
      at += own;
    }
  };
  const { ask } = drawer(makeTrace([rank(false), rank(true)]), {}, { iterationMarker: 'step' });
  const span = (choice) => ask('iterationSpan', { ranks: null, ...choice });
  expect(span({ which: 'typical' })).toMatchObject({ index: 4, count: 9, rank: 0 });
  expect(span({ which: 'slowest' })).toMatchObject({ index: 3, rank: 1, range: { from: 302, to: 802 } });
  expect(span({ which: 'slowest', ranks: [0] })).toMatchObject({ index: 3, rank: 0 });
  const beside = (time, step) => span({ which: 'beside', rank: 1, time, step }).index;
  expect([beside(700, 1), beside(700, -1), beside(0, -1), beside(1e6, 1)]).toEqual([4, 2, 0, 8]);
  const once = drawer(makeTrace([(r) => r.call('main', 0, 10)]));
  expect(once.ask('iterationSpan', { which: 'typical', ranks: null })).toEqual(
    expect.stringContaining('Iterations are found from'),
  );
});
