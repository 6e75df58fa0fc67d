import { expect, it } from 'vitest';
import { seededRandom } from '../support/random';
import { ALL_REDUCE, analysisOf, findingsOf, RankFile, replayed } from './kineto';
import { faults, healthyJob, simulateJob } from './simulated-job';

/** `IDLEWAVE_SEEDS=100` gives the figures of docs/gpu.md. */
const seeds = Array.from({ length: Number(process.env.IDLEWAVE_SEEDS ?? 4) }, (_, seed) => seed + 1);

it.each(Object.keys(faults))(
  'names a planted fault, and predicts what its fix gains: %s',
  { timeout: 600_000 },
  async (name) => {
    const errors = [];
    for (const seed of seeds) {
      const { job, fault, kind, region } = faults[name](seededRandom(seed));
      const [before, after] = [{ ...job, ...fault }, job].map((version) => simulateJob(version, seed));
      const analysis = await analysisOf(...before.files);
      const [top] = findingsOf(analysis);
      const context = `seed ${seed}: ${top.title}`;
      expect.soft(replayed(analysis), context).toBeCloseTo(before.runtime / 1000, 2);
      expect.soft(top.kind, context).toMatch(kind);
      if (region) expect.soft(top.subject.region, context).toMatch(region);
      expect.soft(top.subject.ranks, context).toEqual(fault.slowRank === undefined ? null : [fault.slowRank]);
      errors.push(100 * Math.abs(top.saving.share - (1 - after.runtime / before.runtime)));
    }
    errors.sort((one, other) => one - other);
    if (process.env.IDLEWAVE_SEEDS)
      console.log(name, 'median error', errors[errors.length >> 1], 'largest', errors.at(-1));
    expect(errors.at(-1)).toBeLessThan(5);
  },
);

it('finds only the kernels in a healthy job', { timeout: 600_000 }, async () => {
  for (const seed of seeds) {
    const findings = findingsOf(await analysisOf(...simulateJob(healthyJob(seededRandom(seed)), seed).files));
    expect
      .soft(
        findings.map(({ kind }) => kind),
        `seed ${seed}`,
      )
      .toEqual(['kernels']);
    expect(findings[0].subject.region).toBe('gemm_backward');
  }
});

it('does not take the forward pass of a short recording for a delay', async () => {
  const { job, fault } = faults.slowLoader(seededRandom(23));
  const findings = findingsOf(await analysisOf(...simulateJob({ ...job, ...fault }, 23).files));
  expect(findings.map(({ kind }) => kind)).not.toContain('delay');
});

it.each([true, false])('names a slow GPU without launches or syncs, with a traced host: %s', async (hasHost) => {
  const ranks = [300, 700].map((work) => {
    const file = new RankFile();
    if (hasHost) file.range('train_step', 0, 3000);
    for (const start of [0, 1000, 2000]) {
      file.activity('fusion', start, start + work, undefined);
      file.activity(ALL_REDUCE, start + work, start + 900, undefined);
    }
    return file;
  });
  const [top] = findingsOf(await analysisOf(...ranks));
  expect([top.kind, top.subject.ranks]).toEqual(['slowRank', [1]]);
  expect(top.saving.seconds).toBeCloseTo(1.2e-3, 5);
});
