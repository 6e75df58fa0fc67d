import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { wavesLayer } from '../../src/shared/analysis/waves/waves-layer';
import { simulationTasks } from '../../src/shared/query/simulation';
import { shortestSupersequence } from '../../src/shared/simulation/fitting/common-calls';
import { simulateRequest } from '../../src/shared/simulation/skeleton/request';
import { parseSkeleton } from '../../src/shared/simulation/skeleton/skeleton-file';
import { example, run } from '../support/command';
import { makeOtf2, openTrace } from '../support/open-trace';
import { scratchFolder } from '../support/scratch';
import { recorded, sharedIsMissing } from '../support/shared-files';
import { analysisOf, secondsOf, simulate } from './simulated';

const { needs, run: fitSkeleton } = simulationTasks.fitSkeleton;
const fitOf = (analysis) => analysis.query({ needs, run: (input) => fitSkeleton([input], {}) }, {});
const fitOfRun = (skeleton, settings) => fitOf(analysisOf(simulate(skeleton, settings).toTrace()));
const simulateFit = ({ files }, settings = {}) => simulateRequest({ ...files, settings });
const offBy = (value, expected) => Math.abs(value / expected - 1);
const loopOf = ({ files }) => parseSkeleton(files.skeleton).loop;

const oddEven = (mpi) =>
  mpi.iterate(() => {
    mpi.compute(0.004, 'relax');
    for (const peer of mpi.rank % 2 ? [mpi.rank - 1, mpi.rank + 1] : [mpi.rank + 1, mpi.rank - 1]) {
      if (peer < 0 || peer >= mpi.size) continue;
      if (mpi.rank % 2) mpi.recv(peer);
      mpi.send(peer, 4e6);
      if (mpi.rank % 2 === 0) mpi.recv(peer);
    }
  });

const overlapped = (mpi) =>
  mpi.iterate((iteration) => {
    const [next, previous] = [(mpi.rank + 1) % mpi.size, (mpi.rank + mpi.size - 1) % mpi.size];
    const [receive, send] = [mpi.irecv(previous), mpi.isend(next, 1e6)];
    mpi.compute(0.005, 'interior');
    mpi.wait(receive);
    mpi.sendrecv(previous, 64, next);
    mpi.wait(send);
    mpi.compute(mpi.rank % 4 === 1 ? 0.003 : 0.001, 'edges');
    if (iteration % 8 === 7) mpi.compute(0.05, 'checkpoint');
  });

describe('a skeleton that is fitted to a simulated run predicts a larger run of the same program', () => {
  test.each([
    ['a chain at distance 2', 'halo', { ranks: 12, distance: 2, delay: '3:5:40ms' }, 48, 'a chain of 12 ranks'],
    [
      'a noisy torus',
      'halo',
      { ranks: 36, dimensions: 2, periodic: 'on', noise: '10%', allreduce: 5 },
      324,
      'a grid of 6 × 6 ranks with joined edges',
    ],
    [
      'a cube with a wait for each direction',
      'halo',
      { ranks: 27, dimensions: 3, waits: 'direction', message: '2MB' },
      125,
      'a grid of 3 × 3 × 3 ranks with open edges',
    ],
    [
      'a solver that starts with its exchange',
      'cg',
      { ranks: 9, cells: 1000, latency: '20us', bandwidth: '8GB/s' },
      9,
      'a grid of 3 × 3 ranks with open edges',
    ],
    ['a pipeline', 'wavefront', { ranks: 16, blocks: 3, iterations: 8 }, 64, 'a grid of 4 × 4 ranks with open edges'],
    ['blocking calls in turns', oddEven, { ranks: 8, bandwidth: '2GB/s' }, 32, 'a chain of 8 ranks'],
    ['overlap, imbalance and checkpoints', overlapped, { ranks: 8, iterations: 32 }, 32, 'a ring of 8 ranks'],
  ])('%s', async (_, skeleton, settings, ranks, pattern) => {
    const fit = await fitOfRun(skeleton, settings);
    expect(fit).toMatchObject({ pattern, iterations: settings.iterations ?? 30 });
    expect(offBy((await simulateFit(fit)).report.seconds, secondsOf(skeleton, settings))).toBeLessThan(0.01);
    const larger = await simulateFit(fit, { ranks: String(ranks) });
    expect(offBy(larger.report.seconds, secondsOf(skeleton, { ...settings, ranks }))).toBeLessThan(0.02);
  });
});

test('the file says what the program does', async () => {
  const loop = loopOf(await fitOfRun(overlapped, { ranks: 8, iterations: 32 }));
  expect(loop.map((step) => step.functions?.[0] ?? step.do).join(' ')).toBe(
    'irecv isend interior waitall sendrecv edges checkpoint',
  );
  expect(loop[1]).toMatchObject({ to: [1], size: 1e6, skipWaits: 1 });
  expect(loop.at(-1)).toMatchObject({ every: 8, first: 7, time: [expect.closeTo(0.05, 3)] });
  expect(loop.at(-2).time.slice(0, 2)).toEqual([expect.closeTo(0.001, 4), expect.closeTo(0.003, 4)]);
});

test('under strong scaling, more ranks share the work', async () => {
  const { files } = await fitOfRun('halo', { ranks: 8, latency: 0 });
  const skeleton = { name: 'strong.yml', text: files.skeleton.text.replace('scaling: weak', 'scaling: strong') };
  const { report } = await simulateFit({ files: { ...files, skeleton } }, { ranks: '32' });
  expect(report.seconds).toBeCloseTo(0.3 / 4, 3);
});

test.each([
  [
    'do not form a chain, a ring or a grid',
    (mpi) =>
      mpi.iterate(() => {
        mpi.compute(0.01);
        if (mpi.rank > 0) mpi.send(0, 8);
        else for (let rank = 1; rank < mpi.size; rank++) mpi.recv(rank);
      }),
  ],
  [
    'collectives among only some of the ranks',
    (mpi) => {
      const half = mpi.split((rank) => rank % 2);
      mpi.iterate(() => [mpi.compute(0.01), half.allreduce(8)]);
    },
  ],
  [
    'does not repeat one sequence',
    (mpi) => {
      for (let step = 1; step < mpi.size; step++)
        mpi.sendrecv((mpi.rank + step) % mpi.size, 8, (mpi.rank + mpi.size - step) % mpi.size);
    },
  ],
])('an irregular run is refused with its reason: %s', async (reason, skeleton) => {
  await expect(fitOfRun(skeleton, { ranks: 7 })).rejects.toThrow(new RegExp(`too irregular.*${reason}`));
});

test.each([
  ['- {do: isend, to: 1}', '"loop 1 size" is missing'],
  ['- {do: irecv, from: [1, 0]}', '"loop 1 from" must have 1 value, not 2'],
  ['- {do: compute, time: 10}', 'Give a time with its unit'],
  ['- {do: compute, time: 1 ms, noice: 1 us}', '"loop 1 noice" is unknown'],
  ['- {do: alreduce}', 'Choose from compute'],
])('a fault in a skeleton file is named: %s', (line, message) => {
  expect(() => parseSkeleton({ name: 'a.yml', text: `grid: 4\niterations: 3\nloop:\n  ${line}` })).toThrow(message);
});

test('a common sequence holds both, and is as short as any', () => {
  const holds = (whole, part) => whole.reduce((next, token) => next + Number(token === part[next]), 0) === part.length;
  const shortest = (a, b) =>
    a.length === 0 || b.length === 0
      ? a.length + b.length
      : 1 +
        (a[0] === b[0] ? shortest(a.slice(1), b.slice(1)) : Math.min(shortest(a.slice(1), b), shortest(a, b.slice(1))));
  const tokens = fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 7 });
  const property = fc.property(tokens, tokens, (a, b) => {
    const common = shortestSupersequence(a, b);
    return holds(common, a) && holds(common, b) && common.length === shortest(a, b);
  });
  fc.assert(property, { seed: 1 });
});

test.extend({ folder: scratchFolder })(
  'the command writes files that simulate, and keeps edited ones',
  async ({ folder }) => {
    const output = join(folder, 'fitted');
    const fit = JSON.parse((await run(['fit', example, '-o', output, '--json'], folder)).stdout);
    const again = JSON.parse((await run(['simulate', fit.skeleton, '--json'], folder)).stdout);
    expect(offBy(again.seconds, fit.seconds)).toBeLessThan(1e-4);

    writeFileSync(fit.machine, 'network: { latency: 5 ms, bandwidth: 1 GB/s }');
    const slower = JSON.parse((await run(['simulate', fit.skeleton, '--ranks', '64', '--json'], folder)).stdout);
    expect(slower).toMatchObject({ ranks: 64, seconds: expect.closeTo(fit.seconds + 30 * 0.005, 1) });
    expect((await run(['fit', example, '-o', output], folder)).stderr).toMatch('skeleton.yml exists');
    expect(readFileSync(fit.machine, 'utf8')).toMatch('5 ms');
  },
);

describe.skipIf(sharedIsMissing)('reference traces', () => {
  test.each(['a-chain-eager', 'b-ring-rendezvous', 'd-distance2', 'g-stencil2d'])(
    "the fit to %s gives the runtime within 2% and the wave's speed within 5%",
    async (name) => {
      const measured = new Analysis(await openTrace(recorded(`scorep-${name}`)));
      const fit = await fitOf(measured);
      const simulation = await simulateFit(fit);
      const [real, simulated] = [measured, analysisOf(simulation.toTrace())].map(
        (each) => each.layer(wavesLayer).waves[0],
      );
      expect(offBy(simulation.report.seconds, fit.measuredSeconds)).toBeLessThan(0.02);
      expect(offBy(simulated.hopsPerSecond, real.hopsPerSecond)).toBeLessThan(0.05);
    },
  );

  test.each(['--noise 0.002', '--noise 0.1 --allreduce 5 --delay 9:7:8000000'])(
    'the fit to a torus of 64 ranks predicts one of 1,024 within 2%, with %s',
    async (options) => {
      const [small, large] = await Promise.all(
        [8, 32].map((side) => makeOtf2(`--ranks ${side ** 2} --torus ${side} ${options}`)),
      );
      const [fit, ofLarge] = await Promise.all([small, large].map(({ trace }) => fitOf(new Analysis(trace))));
      const { report } = await simulateFit(fit, { ranks: '1024' });
      expect(offBy(report.seconds, ofLarge.measuredSeconds)).toBeLessThan(0.02);
    },
  );
});
