import { expect, test, vi } from 'vitest';
import { BusyTimes } from '../../src/shared/analysis/delays/busy-times';
import { PathSums } from '../../src/shared/analysis/delays/path-sums';
import { RangeValues } from '../../src/shared/analysis/delays/range-values';
import { communicationLayer } from '../../src/shared/analysis/matching/communication-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { StepPages } from '../../src/shared/analysis/step-pages';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { sumOf } from '../../src/shared/base/lists';
import { delayCosts } from '../../src/shared/query/causes/delay-costs';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';
import { randomProgram } from '../support/random-program';
import { rowsOf } from './rows';

test('busy time in any range is the same from steps, statistics and checkpoints', () => {
  const { trace, calls } = randomProgram(1, { ranks: 2, steps: 16_000 });
  const analysis = new Analysis(trace, { clockCorrection: false });
  const waits = analysis.layer(waitsLayer);
  const busy = new BusyTimes(new StepPages(trace), analysis.layer(communicationLayer).calls, waits);
  expect(busy.pages.listOf(0).starts.length).toBeGreaterThan(4);
  const names = new Array(calls[0].at(-1).leave);
  for (const { name, enter, leave } of calls[0]) names.fill(name, enter, leave);
  for (const { location, start, end } of rowsOf(waits)) if (location === 0) names.fill(undefined, start, end);

  const random = seededRandom(1);
  const sums = new PathSums(trace.callTree.length);
  for (let round = 0; round < 150; round++) {
    const from = random.below(names.length) - 20;
    const to = from + random.below(round % 3 ? names.length : 500);
    const expected = {};
    for (const name of names.slice(Math.max(0, from), Math.max(0, to)))
      if (name) expected[name] = (expected[name] ?? 0) + 1;
    sums.clear();
    busy.add(0, from, to, 1, sums);
    const found = [...sums.ticks.entries()]
      .filter(([, ticks]) => ticks !== 0)
      .map(([path, ticks]) => [trace.definitions.regions[trace.callTree.region[path]].name, ticks]);
    expect(Object.fromEntries(found)).toEqual(expected);
  }
});

test('a master with many workers is not read again for each of them', () => {
  const [workers, rounds] = [600, 4];
  const turn = (round, worker) => 3 * (round * workers + worker);
  const master = (r) => {
    for (let slot = 0; slot < rounds * workers; slot++) {
      r.call('prepare', 3 * slot, 3 * slot + 2);
      r.send(3 * slot + 2, 3 * slot + 3, 1 + (slot % workers));
    }
  };
  const worker = (_, index) => (r) => {
    for (let round = 0; round < rounds; round++)
      r.receive(round ? turn(round - 1, index) + 3 : 0, turn(round, index) + 3, 0);
  };
  const addSteps = vi.spyOn(PathSums.prototype, 'addSteps');
  const analysis = new Analysis(makeTrace([master, ...Array.from({ length: workers }, worker)]), {
    clockCorrection: false,
  });
  const { causes, explained } = analysis.query(delayCosts, {});
  expect(causes[0]).toMatchObject({ rank: 0, region: 'prepare' });
  expect(causes[0].shortTerm / explained).toBeCloseTo(2 / 3, 2);
  const visited = addSteps.mock.calls.reduce((sum, [, row], call) => sum + addSteps.mock.results[call].value - row, 0);
  expect(visited / (rounds * workers)).toBeLessThan(100);
  addSteps.mockRestore();
});

test('a location with more waits than a lane holds has all of them taken from its time', () => {
  const rounds = 30_000;
  const rank = (isSender) => (r) => {
    for (let time = 0; time < 10 * rounds; time += 10) {
      r.call('solve', time, time + (isSender ? 8 : 5));
      if (isSender) r.send(time + 8, time + 10, 1);
      else r.receive(time + 5, time + 10, 0);
    }
  };
  const analysis = new Analysis(makeTrace([rank(true), rank(false)]), { clockCorrection: false });
  const busy = new BusyTimes(
    new StepPages(analysis.trace),
    analysis.layer(communicationLayer).calls,
    analysis.layer(waitsLayer),
  );
  const sums = new PathSums(analysis.trace.callTree.length);
  for (const [from, to] of [
    [0, rounds],
    [20_000, 20_001],
    [7, 29_000],
  ]) {
    sums.clear();
    busy.add(1, 10 * from, 10 * to, 1, sums);
    expect(sumOf(sums.ticks)).toBe(7 * (to - from));
  }
  const { causes } = analysis.query(delayCosts, {});
  expect(causes).toMatchObject([{ rank: 0, region: 'solve', shortTerm: 3 * rounds, longTerm: 0 }]);
});

test('sums and maximums over ranges equal brute force', () => {
  const random = seededRandom(2);
  for (const rows of [1, 16, 256, 700]) {
    const values = new RangeValues(rows);
    const expected = Array.from({ length: rows }, () => ({ sum: 0, most: 0 }));
    const contribute = (from, to) => {
      const value = random.below(99);
      values.contribute(from, to, value, value);
      for (const row of expected.slice(from, to))
        Object.assign(row, { sum: row.sum + value, most: Math.max(row.most, value) });
    };
    contribute(0, rows);
    for (let round = 0; round < 50; round++) contribute(random.below(rows), random.below(rows + 1));
    // Rows are read from the last, while ranges still come in before them.
    for (let row = rows - 1; row >= 0; row--) {
      values.complete(row);
      expect([...values.cells.subarray(2 * row, 2 * row + 2)]).toEqual([expected[row].sum, expected[row].most]);
      contribute(random.below(row + 1), random.below(row + 1));
    }
  }
});
