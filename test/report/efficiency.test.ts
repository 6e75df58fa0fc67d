import { expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { efficiency } from '../../src/shared/query/report/efficiency';
import { makeTrace } from '../support/made-trace';

const efficiencyOf = (ranks, scope = {}) => new Analysis(makeTrace(ranks)).query(efficiency, scope);
const close = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expect.closeTo(value, 4)]));

const imbalanced = [
  (r) => [r.call('f', 0, 2), r.collective('barrier', 2, 8), r.call('f', 8, 12)],
  (r) => [r.call('f', 0, 6), r.collective('barrier', 6, 8), r.call('f', 8, 10)],
];

test('parallel efficiency is load balance times communication efficiency', () => {
  expect(efficiencyOf(imbalanced)).toMatchObject({
    ...close({ loadBalance: 0.875, communication: 0.8 * 0.83333, parallel: 0.58333 }),
    serialisation: null,
    transfer: null,
    hybrid: null,
    useful: { mean: 7, most: 8, busiest: 1 },
  });
});

test('a range and a choice of ranks are exact, and time outside the run does not count', () => {
  expect(efficiencyOf(imbalanced, { range: { from: 1, to: 5 } })).toMatchObject(
    close({ loadBalance: 0.625, communication: 1 }),
  );
  expect(efficiencyOf(imbalanced, { range: { from: -50, to: 50 }, ranks: [0] }).parallel).toBe(0.5);
  expect(efficiencyOf(imbalanced, { range: { from: 6, to: 8 } })).toMatchObject({ parallel: 0, loadBalance: null });
});

test('time between MPI calls is useful, and start-up and shut-down are left out', () => {
  const rank = (arrival) => (r) => [
    r.call('MPI_Init', 0, 100),
    r.collective('allreduce', arrival, 108),
    r.call('MPI_Finalize', 110, 500),
  ];
  expect(efficiencyOf([rank(102), rank(106)])).toMatchObject({
    ...close({ loadBalance: 0.75, communication: 0.8 }),
    range: { from: 100, to: 110 },
  });
});

test('hybrid efficiency is that of the processes times that of their threads', () => {
  const region = (r, work, end) => r.call('!$omp parallel', 0, end, () => r.call('!$omp implicit barrier', work, end));
  const main = (end) => (r) => [region(r, end, end), r.collective('barrier', end, 10)];
  const result = efficiencyOf([
    [main(8), (r) => region(r, 6, 8)],
    [main(6), (r) => region(r, 2, 6)],
  ]);
  expect(result.parallel).toBeCloseTo(0.55);
  expect(result.hybrid).toMatchObject({
    process: close({ parallel: 0.7 }),
    ...close({ thread: 0.7857, region: 0.7857, serial: 1 }),
  });
});

test('an OpenMP worker is idle outside parallel regions, even inside a call that spans its life', () => {
  const { hybrid } = efficiencyOf([
    [
      (r) => r.call('main', 0, 10, () => r.call('!$omp parallel', 6, 10)),
      (r) => r.call('thread', 0, 10, () => r.call('!$omp parallel', 6, 10)),
    ],
  ]);
  expect(hybrid).toMatchObject(close({ thread: 0.7, region: 1, serial: 0.7 }));
});

test('a serial run and an empty one have no efficiency, and say why', () => {
  expect(efficiencyOf([(r) => r.call('f', 0, 5)])).toMatchObject({
    parallel: null,
    unavailable: expect.stringMatching(/one thread/),
  });
  expect(efficiencyOf([() => {}])).toMatchObject({
    parallel: null,
    unavailable: expect.stringMatching(/No CPU thread/),
  });
});

test('a run whose functions are not defined has no efficiency', () => {
  const rank = (r) => r.call('(undefined)', 0, 9);
  expect(efficiencyOf([rank, rank])).toMatchObject({
    parallel: null,
    unavailable: expect.stringMatching(/not define/),
  });
});
