import { describe, expect, test } from 'vitest';
import { boundariesOf, iterationCountOf, iterationsLayer } from '../../src/shared/analysis/iterations/iterations-layer';
import { withMissedIterations } from '../../src/shared/analysis/iterations/missed-iterations';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { analysisOf, callsOf, simulate } from '../simulation/simulated';
import { openTrace } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { inPairs, sharedIsMissing } from '../support/shared-files';

/** A loop of computation and exchange in either order, with a set-up, and a reduction anywhere in some of its steps. */
function randomLoop(random) {
  const [ranks, steps, period, exchanges] = [
    2 + random.below(5),
    20 + random.below(30),
    3 + random.below(8),
    1 + random.below(3),
  ];
  const [phase, place, exchangesFirst] = [random.below(period), random.below(4), random() < 0.5];
  const setUp = random.below(3);
  const program = (mpi) => {
    const neighbour = (offset) => (mpi.rank + ranks + offset) % ranks;
    const exchange = () => {
      for (let nth = 0; nth < exchanges; nth++)
        mpi.sendrecv(neighbour(nth % 2 ? 1 : -1), 64, neighbour(nth % 2 ? -1 : 1));
    };
    const work = () => mpi.compute(0.005 * (0.95 + 0.1 * mpi.random()), 'work');
    const body = exchangesFirst ? [exchange, work, work] : [work, work, exchange];
    mpi.bcast(8);
    if (setUp > 0 && mpi.rank === 0) mpi.compute(0.04, 'read');
    if (setUp > 1) mpi.bcast(8);
    for (let step = 0; step < steps; step++)
      for (const part of step % period === phase ? body.toSpliced(place, 0, () => mpi.allreduce(8)) : body) part();
    mpi.reduce(8);
  };
  return { program, ranks, steps };
}

test.each(Array.from({ length: 120 }, (_, seed) => seed))('each iteration of random loop %i is one step', (seed) => {
  const { program, ranks, steps } = randomLoop(seededRandom(seed));
  const analysis = analysisOf(simulate(program, { ranks }).toTrace());
  const { trace } = analysis;
  for (const [rank, works] of callsOf(trace, 'work').entries()) {
    const boundaries = [...boundariesOf(analysis.layer(iterationsLayer), rank)].map((time) => trace.seconds(time));
    const iterationOfWork = works.map(({ from, to }) => boundaries.findLastIndex((time) => time < (from + to) / 2));
    expect(boundaries).toHaveLength(steps + 1);
    expect(iterationOfWork).toEqual(works.map((_, index) => index >> 1));
  }
});

describe('after twenty iterations with a work of 100', () => {
  const [INIT, EXCHANGE, REDUCE, FINALIZE] = [1, 2, 3, 4];
  /** Each call is its path and the work before it. */
  const loopOf = (before, after) => {
    const all = [[INIT, 0], ...before, ...Array(20).fill([EXCHANGE, 100]), ...after];
    const [path, lengthOfCall] = [0, 1].map((column) => all.map((call) => call[column]));
    const calls = { count: all.length, path, siteOfCall: path, lengthOfCall, isPoll: [] };
    const found = Array.from({ length: 20 }, (_, nth) => 1 + before.length + nth);
    return withMissedIterations(calls, found, false);
  };

  test('another exchange is an iteration if it has half of that work', () => {
    expect([50, 49].map((work) => loopOf([], [[EXCHANGE, work]]).firstCalls.length)).toEqual([21, 20]);
  });

  test('work up to twice that ends a loop that began with an exchange, and no other loop', () => {
    const endsWithWork = (before, work) => loopOf(before, [[FINALIZE, work]]).endsWithWork;
    expect([49, 50, 200, 201].map((work) => endsWithWork([[EXCHANGE, 0]], work))).toEqual([false, true, true, false]);
    expect(endsWithWork([], 100)).toBe(false);
  });

  test('an exchange before a call that the loop never makes is no iteration', () => {
    const setUp = [
      [EXCHANGE, 100],
      [REDUCE, 100],
    ];
    expect(loopOf(setUp, []).firstCalls).toHaveLength(20);
  });
});

describe.skipIf(sharedIsMissing)('every rank of a recorded program has as many iterations as its source says', () => {
  test.each([
    ['serial-setup/before', 40],
    ['serial-setup/after', 40],
    ['control-overlap/before', 45],
    ['polling-imbalance/before', 40],
    ['polling-imbalance/after', 40],
    ['tiny-messages/before', 30],
    ['gather-output/before', 30],
    ['neighbour-imbalance/before', 45],
  ])('%s', async (name, count) => {
    const trace = await openTrace(inPairs(name));
    const iterations = new Analysis(trace).layer(iterationsLayer);
    const counts = trace.definitions.processes.map((_, rank) => iterationCountOf(iterations, rank));
    expect(counts).toEqual(counts.map(() => count));
  });
});
