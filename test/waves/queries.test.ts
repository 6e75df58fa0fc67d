import { expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waveQueries } from '../../src/shared/query/waves';
import { chain, halo, torus } from './halo';

const { ranksByHop, waveReport, waveShape } = waveQueries;
const delays = [[5, 2, 50]];
const firstWave = (run, options = {}) =>
  new Analysis(halo({ delays, iterations: 12, ...run }), options).query(waveReport, {}).waves[0];
const layoutOf = (run) => new Analysis(halo({ delays, iterations: 12, ...run })).query(waveShape, { wave: 0 }).layout;

test('the prediction follows the pattern and σ', () => {
  expect(firstWave({})).toMatchObject({
    start: 0.019,
    onset: 0.029,
    amplitude: 0.05,
    predictedRanksPerSecond: 100,
    hopsPerIteration: 1,
  });
  expect(firstWave({}, { waveSigma: 2 }).predictedRanksPerSecond).toBe(200);
  expect(firstWave({ ranks: 32, pattern: chain(1, 2, 3) }).predictedRanksPerSecond).toBe(300);
  expect(firstWave({ ranks: 48, pattern: [1, 2, 3].flatMap((d) => chain(d)) }).predictedRanksPerSecond).toBeCloseTo(
    600,
    0,
  );
  expect(firstWave({ ranks: 32, pattern: chain(3) })).toMatchObject({ kappa: 3, predictedHopsPerSecond: 100 });
  expect(firstWave({ pattern: torus(4) })).toMatchObject({
    predictedRanksPerSecond: null,
    predictedHopsPerSecond: 100,
  });
});

test('ranks are ordered by hop, also those that the wave did not reach', () => {
  const analysis = new Analysis(
    halo({ ranks: 36, pattern: torus(6), delays: [[0, 2, 50]], reducesAfter: (index) => index === 3 }),
  );
  const ranks = analysis.query(ranksByHop, { wave: 0 });
  const around = (steps) => Math.min(steps, 6 - steps);
  const hops = ranks.map((rank) => around(rank % 6) + around(Math.floor(rank / 6)));
  expect(hops).toHaveLength(36);
  expect(hops).toEqual(hops.toSorted());
  expect(analysis.query(ranksByHop, { wave: 1 })).toBeNull();
});

test('a grid is recognised from its messages, in two or three dimensions', () => {
  expect(layoutOf({ ranks: 24, pattern: torus(6) })).toMatchObject({ kind: 'grid', sizes: [4, 6], columns: 6 });
  const box = (rank) =>
    [
      [1, 4],
      [4, 3],
      [12, 2],
    ].flatMap(([stride, size]) => {
      const at = Math.floor(rank / stride) % size;
      return [...(at > 0 ? [rank - stride] : []), ...(at < size - 1 ? [rank + stride] : [])];
    });
  const { sizes, columns, cells } = layoutOf({ ranks: 24, pattern: [box] });
  expect(sizes).toEqual([2, 3, 4]);
  expect([...cells.subarray(0, columns)]).toEqual([0, 1, 2, 3, -1, 12, 13, 14, 15]);
});

test('a grid two ranks wide is no line', () => {
  const ladder = (rank, ranks) => [rank ^ 1, rank - 2, rank + 2].filter((peer) => peer >= 0 && peer < ranks);
  expect(firstWave({ pattern: [ladder] }).ranksPerSecond).toBeNull();
});

test('a declared grid is used as it is, and a mesh is laid out by hops', () => {
  const coordinatesByRank = Array.from({ length: 16 }, (_, rank) => [rank % 2, rank >> 1]);
  const define = ({ grids }) =>
    grids.push({ name: 'grid', sizes: [2, 8], periodic: [false, false], coordinatesByRank });
  expect([...layoutOf({ define }).cells.subarray(0, 3)]).toEqual([0, 2, 4]);
  const tree = (rank, ranks) =>
    [(rank - 1) >> 1, 2 * rank + 1, 2 * rank + 2].filter((peer) => peer >= 0 && peer < ranks);
  const { kind, cells } = layoutOf({ pattern: [tree] });
  expect([kind, cells[0], cells.filter((rank) => rank >= 0).length]).toEqual(['hops', 5, 16]);
});
