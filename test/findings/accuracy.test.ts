import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { median } from '../../src/shared/base/statistics';
import { findingNeeds } from '../../src/shared/findings/context';
import { findingsOf } from '../../src/shared/findings/diagnosis/findings-layer';
import { analysisOf, simulate } from '../simulation/simulated';
import { drawProgram, faults, judge, withOnlyMpi } from './drawn-programs';

/** docs/findings.md states the accuracy with DRAWS=40. */
const DRAWS = Number(process.env.DRAWS ?? 4);
const seeds = Array.from({ length: DRAWS }, (_, index) => 1000 + 7 * index);
/** Such as SIZE=30x5, for so many times the ranks and the iterations. */
const [ranks, steps] = (process.env.SIZE ?? '1x1').split('x').map(Number);
const draw = (fault, seed) => drawProgram(fault, seed, { size: { ranks, steps } });
const isHealthy = (fault) => fault.startsWith('healthy');
const names = Object.keys(faults);

test('the first finding names a drawn fault, and the gain of its fix', { timeout: DRAWS * 30_000 }, () => {
  const results = names
    .filter((fault) => !isHealthy(fault))
    .flatMap((fault) => seeds.map((seed) => ({ fault, seed, ...judge(draw(fault, seed)) })));
  const wrong = results.filter(({ isRight }) => !isRight).map(({ fault, seed }) => `${fault} ${seed}`);
  const errors = results.map(({ error }) => error);
  if (process.env.DRAWS)
    console.log({
      programs: results.length,
      wrong,
      median: median(errors),
      within5: errors.filter((error) => error <= 0.05).length,
    });
  expect(wrong.length, wrong.join(', ')).toBeLessThanOrEqual(0.05 * results.length);
  expect(median(errors)).toBeLessThanOrEqual(0.02);
  for (const { findings } of results) {
    const gains = findings.flatMap(({ saving }) => saving?.share ?? []);
    expect(gains).toEqual([...gains].sort((a, b) => b - a));
  }
});

test.each(names.filter(isHealthy))('%s programs get no finding', { timeout: DRAWS * 30_000 }, (fault) => {
  for (const seed of seeds.flatMap((seed) => [seed, seed + 1]))
    expect(judge(draw(fault, seed)).findings).toMatchObject([{ kind: 'healthy', saving: null }]);
});

test.each([191, 203, 318, 333])('the unequal blocks of pipeline %i do not pass for contention', (seed) => {
  expect(judge(drawProgram('shortPipeline', seed)).findings).toMatchObject([{ kind: 'pipeline' }]);
});

test.each(['serialSetUp', 'imbalance', 'movingLoad', 'busyMaster', 'needlessBarrier'])(
  '%s is found in a trace of nothing but MPI calls',
  (fault) => {
    const { trace, right, gain } = drawProgram(fault, 1, { tracer: withOnlyMpi });
    const { isRight, error } = judge({ trace, gain, right: { ...right, region: undefined } });
    expect([isRight, error < 0.05]).toEqual([true, true]);
  },
);

describe('a run that is too large to be replayed whole', () => {
  const withLimit = (share) => ({
    name: 'sampled',
    needs: findingNeeds,
    compute: (input) => findingsOf(input, share * input.trace.events),
  });

  test.each(['serialSetUp', 'imbalance', 'movingLoad', 'coarseTasks', 'exchangeOrder'])(
    'shows %s in a sample, and says so',
    (fault) => {
      const { findings, isRight, error } = judge(drawProgram(fault, 2), withLimit(0.6));
      expect([isRight, error < 0.05]).toEqual([true, true]);
      expect(findings[0].saving).toMatchObject({
        isSampled: true,
        basis: expect.stringMatching(/sample of \d+% of the run/),
      });
    },
  );

  test('is sampled in each quarter if its work drifts', () => {
    // As in a factorisation, one rank after another runs out of work.
    const step = (mpi, at) => [mpi.compute(mpi.rank >= at / 20 ? 0.01 : 0.001, 'update'), mpi.allreduce(8)];
    const { trace } = analysisOf(
      simulate((mpi) => mpi.iterate((at) => step(mpi, at)), { ranks: 8, iterations: 140 }).toTrace(),
    );
    const [whole, sampled] = [1, 0.3].map((share) => new Analysis(trace).layer(withLimit(share))[0].saving.share);
    expect(Math.abs(sampled - whole)).toBeLessThan(0.05);
  });

  const gainOfDelays = (trace, share) => {
    const findings = new Analysis(trace).layer(withLimit(share));
    return (findings.find(({ kind }) => kind === 'allFixes') ?? findings[0]).saving?.share;
  };

  test.each([
    ['reaches few ranks before the run ends', '100:10:8ms', {}],
    ['does so in a noisy run', '100:10:8ms', { noise: '3%' }],
    ['hides behind another until both are gone', '40:10:8ms,160:10:8ms', {}],
    ['is followed by a second one from the same rank', '100:10:8ms,100:25:5ms', {}],
    ['reaches all ranks', '10:5:8ms', { ranks: 20 }],
  ])('gains what a replay gains from a wave that %s', (_, delays, settings) => {
    const simulation = simulate('halo', { ranks: 200, iterations: 40, work: '1ms', delay: delays, ...settings });
    const { trace } = analysisOf(simulation.toTrace());
    const [replayed, estimated] = [1, 0.3].map((share) => gainOfDelays(trace, share));
    expect(replayed).toBeGreaterThan(0.1);
    expect(Math.abs(estimated - replayed)).toBeLessThan(0.02);
  });

  test('lets a wait that its sample cuts get shorter too', () => {
    expect(judge(drawProgram('busyMaster', 1021), withLimit(0.25)).error).toBeLessThan(0.03);
  });

  test.each([
    ['noise', 5, 'its ranks drift many iterations apart'],
    ['serialOutput', 5, 'one rank is far behind, and writes in every sixth iteration'],
    ['takingTurns', 5, 'each of its many turns is short'],
  ])('gets the gain of %s (seed %i) on hundreds of ranks, where %s', { timeout: 60_000 }, (fault, seed) => {
    const { isRight, error } = judge(drawProgram(fault, seed, { size: { ranks: 20, steps: 3 } }));
    expect([isRight, error < 0.03]).toEqual([true, true]);
  });

  test('has its calls counted, not estimated', () => {
    const { trace } = drawProgram('amplifiedNoise', 2);
    const [whole, sampled] = [1, 0.3].map((share) => new Analysis(trace).layer(withLimit(share))[0].message);
    const [count] = whole.match(/Each of the \d+ calls/);
    expect(sampled).toContain(count);
  });

  test('begins just above the limit', () => {
    expect(judge(drawProgram('imbalance', 2), withLimit(1)).findings[0].saving).toMatchObject({
      isSampled: false,
      basis: null,
    });
  });
});
