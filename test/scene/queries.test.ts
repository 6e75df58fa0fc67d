import { expect, test } from 'vitest';
import { criticalPathLayer } from '../../src/shared/analysis/critical-path/critical-path-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { summaryTileWidth } from '../../src/shared/index/summaries';
import { timelineQueries } from '../../src/shared/query/timeline';
import { timeAxis } from '../../src/shared/scene/axis';
import { makeTrace } from '../support/made-trace';
import { randomProgram } from '../support/random-program';

function asker(trace) {
  const analysis = new Analysis(trace, { clockCorrection: false });
  return { analysis, ask: (name, parameters) => analysis.query(timelineQueries[name], parameters) };
}

const seeds = [1, 2, 3, 4, 5];
const middleOf = ({ from, to }) => ({ from: from + (to - from) * 0.3, to: from + (to - from) * 0.6 });

test.each(seeds)('every message in a window is drawn or counted (seed %i)', (seed) => {
  const { trace } = randomProgram(seed, { ranks: 6, steps: 300 });
  const { ask } = asker(trace);
  const range = middleOf(trace.extent.whole);
  const expected = [];
  for (let location = 0; location < 6; location++) {
    for (let send = 0; send < trace.read('sends', location).length; send++) {
      const { from, to, sent, received } = ask('messageDetails', { location, send });
      if (received >= range.from && sent <= range.to && (from < 2 || to < 2))
        expected.push([from, to, sent, received, send]);
    }
  }
  const window = { range, bucketRange: range, buckets: 5, visible: [0, 1], ranks: null, filter: {} };
  const { arrows } = ask('arrowsIn', { ...window, limit: 1000 });
  const drawn = [...arrows.from].map((from, at) => [
    from,
    arrows.to[at],
    arrows.start[at],
    arrows.end[at],
    arrows.send[at],
  ]);
  expect(expected.length).toBeGreaterThan(5);
  expect(drawn.sort()).toEqual(expected.sort());
  const dense = ask('arrowsIn', { ...window, limit: 4 });
  expect(dense.bundled.reduce((a, b) => a + b) + dense.arrows.length).toBe(expected.length);
});

test.each(seeds)('wait shares equal a count tick by tick (seed %i)', (seed) => {
  const { trace } = randomProgram(seed, { ranks: 4, steps: 100 });
  const { analysis, ask } = asker(trace);
  const waits = analysis.layer(waitsLayer);
  const cells = summaryTileWidth(trace.manifest.plans[0]);
  const ticks = new Float64Array(4 * cells);
  for (let location = 0; location < 4; location++) {
    for (let wait = waits.first[location]; wait < waits.first[location + 1]; wait++) {
      for (let tick = waits.start[wait]; tick < Math.min(waits.end[wait], cells * 8); tick++)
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
  const [exact, shares] = [hops, hops - 1].map((mostHops) => ask('criticalPathIn', { range, grain, mostHops }));
  expect([exact.isExact, exact.stretches.length, timesOf(exact.stretches)]).toEqual([true, hops + 1, timesOf(path)]);
  expect([shares.isExact, shares.stretches.length <= 4 * 6]).toEqual([false, true]);
  for (const [at, ticks] of timesOf(shares.stretches).entries())
    expect(Math.abs(ticks - timesOf(path)[at])).toBeLessThan(0.006 * grain);
});

test('a collective is marked where its last member arrives', () => {
  const { ask } = asker(makeTrace([10, 70, 40].map((from) => (r) => r.collective('barrier', from, 80))));
  const range = { from: 50, to: 100 };
  const { marks } = ask('collectivesIn', { range, bucketRange: range, buckets: 1, visible: [2, 0], limit: 8 });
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
