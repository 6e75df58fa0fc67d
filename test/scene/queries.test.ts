import { expect, test } from 'vitest';
import { criticalPathLayer } from '../../src/shared/analysis/critical-path/critical-path-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { summaryTileWidth } from '../../src/shared/index/summaries';
import { timelineQueries } from '../../src/shared/query/timeline';
import { timeAxis } from '../../src/shared/scene/axis';
import { bucketsAround, sortOut } from '../../src/shared/scene/buckets';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';
import { randomProgram } from '../support/random-program';

function asker(trace) {
  const analysis = new Analysis(trace, { clockCorrection: false });
  return { analysis, ask: (name, parameters) => analysis.query(timelineQueries[name], parameters) };
}

const seeds = [1, 2, 3, 4, 5];

test.each(seeds)(
  'every message in a view is drawn or counted, from the answer for a wider window (seed %i)',
  (seed) => {
    const { trace } = randomProgram(seed, { ranks: 6, steps: 300 });
    const { ask } = asker(trace);
    const random = seededRandom(seed);
    const messages = [0, 1, 2, 3, 4, 5].flatMap((location) =>
      Array.from({ length: trace.read('sends', location).length }, (_, send) => ({
        ...ask('messageDetails', { location, send }),
        send,
      })),
    );
    let [drawnInAll, bundledInAll] = [0, 0];
    for (let round = 0; round < 40; round++) {
      // With a tick or less in a pixel, the counts are exact.
      const start = random.below(trace.extent.whole.to);
      const view = { from: start, to: start + 10 + random.below(990) };
      const expected = messages
        .filter(({ from, to, sent, received }) => received >= view.from && sent <= view.to && (from < 2 || to < 2))
        .map(({ from, to, sent, received, send }) => String([from, to, sent, received, send]));
      for (const limit of [1000, 4, 1]) {
        const window = { ...bucketsAround(view, 1000), visible: [0, 1], ranks: null, filter: {}, limit };
        const { arrows, unlisted } = ask('arrowsIn', window);
        const spans = Array.from(arrows.start, (from, at) => ({ from, to: arrows.end[at] }));
        const { drawn, bundles } = sortOut(spans, unlisted, view, limit);
        const bundled = bundles.reduce((sum, { count }) => sum + count, 0);
        const texts = drawn.map((at) => String(['from', 'to', 'start', 'end', 'send'].map((name) => arrows[name][at])));
        if (limit === 1000) expect(texts.sort()).toEqual(expected.sort());
        else expect(expected).toEqual(expect.arrayContaining(texts));
        expect(drawn.length + bundled).toBe(expected.length);
        [drawnInAll, bundledInAll] = [drawnInAll + drawn.length, bundledInAll + bundled];
      }
    }
    expect(Math.min(drawnInAll, bundledInAll)).toBeGreaterThan(50);
  },
);

test.each(seeds)(
  'counts that were made for the whole run give the answer that visiting each message gives (seed %i)',
  (seed) => {
    const { trace } = randomProgram(seed, { ranks: 6, steps: 3000 });
    const { ask } = asker(trace);
    const random = seededRandom(seed);
    const { to } = trace.extent.whole;
    for (let round = 0; round < 30; round++) {
      const from = random.below(to) - 100;
      const buckets = bucketsAround({ from, to: from + 300 + random.below(to) }, 100 + random.below(200));
      const window = { ...buckets, ranks: null, filter: {}, limit: 2 ** random.below(9) };
      const [quick, plain] = [null, [0, 1, 2, 3, 4, 5]].map((visible) => ask('arrowsIn', { ...window, visible }));
      expect(quick).toEqual(plain);
    }
  },
);

test('a pan across a whole view asks for at most three windows, and each covers its views', () => {
  const random = seededRandom(1);
  for (let round = 0; round < 200; round++) {
    const [start, span, width] = [random() * 1e12, 2 ** (30 * random()), 100 + random.below(3000)];
    const windows = new Set();
    for (let from = start; from < start + span; from += span / 50) {
      const { range, buckets } = bucketsAround({ from, to: from + span }, width);
      expect(range.from <= from && range.to >= from + span && Number.isInteger(buckets)).toBe(true);
      windows.add(String([range.from, range.to, buckets]));
    }
    expect(windows.size).toBeLessThanOrEqual(3);
  }
});

test.each(seeds)('wait shares equal a count tick by tick (seed %i)', (seed) => {
  const { trace } = randomProgram(seed, { ranks: 4, steps: 100 });
  const { analysis, ask } = asker(trace);
  const waits = analysis.layer(waitsLayer);
  const cells = summaryTileWidth(trace.manifest.plans[0]);
  const ticks = new Float64Array(4 * cells);
  for (let location = 0; location < 4; location++) {
    for (let wait = waits.first[location]; wait < waits.first[location + 1]; wait++) {
      for (let tick = waits.start.get(wait); tick < Math.min(waits.end.get(wait), cells * 8); tick++)
        ticks[location * cells + (tick >> 3)]++;
    }
  }
  expect(ticks.some(Boolean)).toBe(true);
  expect(ask('waitShares', { block: 0, level: 3, x: 0 }).join()).toBe(
    ticks.map((count) => Math.round((count * 255) / 8)).join(),
  );
});

test.each(seeds)('the critical path keeps its time on each location, as hops or as shares (seed %i)', (seed) => {
  const { trace } = randomProgram(seed, { ranks: 6, steps: 300 });
  const { analysis, ask } = asker(trace);
  const range = trace.extent.whole;
  const timesOf = ({ length, location, start, end, share }) => {
    const times = Array(6).fill(0);
    for (let at = 0; at < length; at++) times[location[at]] += (end[at] - start[at]) * (share?.[at] ?? 1);
    return times;
  };
  const path = analysis.layer(criticalPathLayer);
  const hops = [...path.location.subarray(1, path.length)].filter(
    (location, at) => location !== path.location[at],
  ).length;
  const grain = (range.to - range.from) / 3;
  const [calm, busy] = [hops, hops - 1].map((mostHops) =>
    ask('criticalPathIn', { range, buckets: 1, grain, mostHops }),
  );
  expect([[...calm.hops], calm.stays.length, timesOf(calm.stays)]).toEqual([[hops], hops + 1, timesOf(path)]);
  expect([busy.stays.length, busy.shares.length <= 4 * 6]).toEqual([0, true]);
  for (const [at, ticks] of timesOf(busy.shares).entries())
    expect(Math.abs(ticks - timesOf(path)[at])).toBeLessThan(0.006 * grain);
});

test('a collective is marked where its last member arrives', () => {
  const { ask } = asker(makeTrace([10, 70, 40].map((from) => (r) => r.collective('barrier', from, 80))));
  const range = { from: 50, to: 100 };
  const { marks } = ask('collectivesIn', { range, buckets: 1, visible: [2, 0], limit: 8 });
  expect(marks).toEqual([{ time: 70, members: [2, 0] }]);
});

test('details find the ends of a call many pages away, and the waits inside it', () => {
  const trace = makeTrace([
    (r) =>
      r.call('main', 5, 200_000, () => {
        r.call('solve', 10, 150_000, () => {
          for (let at = 100; at < 100_100; at += 10) r.call('kernel', at, at + 7);
          r.receive(120_000, 140_000, 1);
        });
      }),
    (r) => r.send(130_000, 130_001, 0),
  ]);
  const { ask } = asker(trace);
  const at = { location: 0, time: 50_003 };
  expect(ask('callDetails', at)).toMatchObject({ start: 50_000, end: 50_007, depth: 3, waits: [] });
  expect(ask('callDetails', { ...at, depth: 2 })).toMatchObject({
    start: 10,
    end: 150_000,
    exclusive: 149_990 - 70_000 - 20_000,
    waits: [{ pattern: 'lateSender', ticks: 10_000, count: 1 }],
  });
  expect(ask('callDetails', { ...at, depth: 4 })).toBeNull();
  expect(ask('callDetails', { location: 0, time: 2 })).toBeNull();
  expect(ask('nextSlice', { ...at, direction: 1 })).toEqual({ time: 50_008.5, depth: 2 });
  expect(ask('nextSlice', { ...at, direction: -1 })).toEqual({ time: 49_998.5, depth: 2 });
  expect(ask('callDepths', { locations: [0, 1] })).toEqual({ 0: 3, 1: 1 });
});

test('the axis tells single ticks apart an hour into a run', () => {
  const texts = ({ base, marks }) => [base, ...marks.flatMap(({ text }) => text ?? [])];
  expect(texts(timeAxis({ from: 600e6, to: 700e6 }, 0, 1e9, 200))).toEqual([
    null,
    '600 ms',
    '620 ms',
    '640 ms',
    '660 ms',
    '680 ms',
    '700 ms',
  ]);
  const hour = 3600e9;
  expect(texts(timeAxis({ from: hour + 123.5, to: hour + 125.5 }, 0, 1e9, 800))).toEqual([
    '3600.0000001 s',
    '+24 ns',
    '+25 ns',
  ]);
});
