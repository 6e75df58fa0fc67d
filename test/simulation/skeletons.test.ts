import { describe, expect, it } from 'vitest';
import { queries } from '../../src/shared/query/registry/queries';
import { builtIns } from '../../src/shared/simulation/skeleton/built-in';
import { Grid } from '../../src/shared/simulation/skeleton/grid';
import { analysisOf, instant, secondsOf, simulate } from './simulated';

it.each([
  ...Object.keys(builtIns).map((name) => [name, {}]),
  ['halo', { dimensions: 3, periodic: true, allreduce: 2 }],
])('%s %o gives a healthy trace that replays to its own runtime', (name, settings) => {
  const simulation = simulate(name, { ranks: 24, iterations: 6, noise: '5%', ...settings });
  const analysis = analysisOf(simulation.toTrace());
  const { health, messages, seconds } = analysis.query(queries.analyze, {}).trace;
  expect(health).toEqual([]);
  expect(messages).toBeGreaterThan(0);
  expect(seconds).toBeCloseTo(simulation.report.seconds, 8);
  expect(analysis.query(queries.replay, {}).seconds / seconds).toBeCloseTo(1, 3);
});

it('arranges ranks near to a cube', () => {
  expect(
    [
      [64, 3],
      [12, 2],
      [7, 2],
      [1000, 3],
    ].map(([ranks, axes]) => Grid.cubic(ranks, axes, false).sizes),
  ).toEqual([
    [4, 4, 4],
    [4, 3],
    [7, 1],
    [10, 10, 10],
  ]);
});

it('fills and drains the pipeline of a wavefront', () => {
  // Along a chain the direction turns twice in an iteration, and each turn costs the way through.
  expect(secondsOf('wavefront', { ...instant, ranks: 5, iterations: 1, blocks: 3, work: 12 })).toBeCloseTo(
    12 + 2 * 4,
    6,
  );
});

describe('a deadlock', () => {
  it('names the circle', () => {
    const headToHead = (mpi) => {
      mpi.compute(0.01);
      mpi.send(1 - mpi.rank, 1e6, 3);
      mpi.recv(1 - mpi.rank, 3);
    };
    expect(() => simulate(headToHead, { ranks: 2 })).toThrow(
      'Deadlock of 2 ranks after 10 ms: rank 0 waits in MPI_Send for rank 1 to receive a message with tag 3; rank 1 waits in MPI_Send for rank 0 to receive a message with tag 3.',
    );
    expect(secondsOf(headToHead, { ranks: 2, eagerLimit: '1MB' })).toBeGreaterThan(0.01);
    expect(() => simulate((mpi) => mpi.recv((mpi.rank + 1) % 100), { ranks: 100 })).toThrow('in a circle of 100 ranks');
  });

  it('names the rank that never comes', () => {
    expect(() => simulate((mpi) => mpi.rank !== 2 && mpi.barrier(), { ranks: 4 })).toThrow(
      'rank 0 waits in MPI_Barrier for rank 2 to join; rank 2 has finished.',
    );
  });
});

it.each([
  [(mpi) => mpi.send(mpi.rank + 1, 8), 'rank 3. There is no rank 4'],
  [(mpi) => mpi.compute(Number.NaN), 'must be a number of 0 or more, not NaN'],
  [(mpi) => mpi.compute({ flop: 1 }), 'needs flops, bytes or cacheLines'],
  [(mpi) => (mpi.rank === 1 ? mpi.barrier() : mpi.bcast(8)), 'is barrier here, but bcast with root 0 on rank 0'],
  [(mpi) => mpi.irecv(0), 'open requests'],
  [(mpi) => mpi.wait(5), 'Request 5 is not open'],
  [async () => {}, 'must not be async'],
  [(mpi) => mpi.compute(Math.random()), 'made different calls when it was run again'],
])('explains the mistake in %s', (skeleton, message) => {
  expect(() => simulate(skeleton, { ranks: 4 }).toTrace()).toThrow(message);
});

it('refuses a delay that cannot strike, and warns of lost messages', () => {
  expect(() => simulate('halo', { delay: '16:0:1ms' })).toThrow('no iteration 0 on a rank 16');
  expect(simulate((mpi) => mpi.send(0, 8), { ranks: 3 }).report.warnings).toEqual([
    'No rank ever receives 3 messages.',
  ]);
});
