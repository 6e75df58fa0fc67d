import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { writeTrace } from '../../src/main/engine/export-target';
import { RunStore } from '../../src/main/engine/run-store';
import { example, run } from '../support/command';
import { scratchFolder } from '../support/scratch';

const test = base.extend({ folder: scratchFolder });
const json = async (words, folder) => JSON.parse((await run([...words, '--json'], folder)).stdout);

test('a simulated run is a trace, whose findings say what they cost', async ({ folder }) => {
  const out = join(folder, 'run');
  const words = [
    'simulate',
    ...'halo --ranks 64 --iterations 40 --work 10ms --distance 2 --delay 5:4:50ms -o'.split(' '),
    out,
  ];
  expect((await json(words, folder)).seconds).toBeCloseTo(0.45, 3);
  const { waves, findings, efficiency } = await json(['analyze', out, '--replay'], folder);
  expect(waves[0].ranksPerSecond).toBeCloseTo(200, 0);
  expect(findings[0].saving.seconds).toBeCloseTo(0.05, 4);
  expect(efficiency.serialisation * efficiency.transfer).toBeCloseTo(efficiency.communication, 9);
  expect(await run(words, folder)).toMatchObject({ status: 1, stderr: expect.stringContaining('add --force') });
});

test('a replay writes its run, and sweeps a parameter', async ({ folder }) => {
  const out = join(folder, 'gone.otf2');
  const { seconds, measuredSeconds, sweep } = await json(
    ['replay', example, '--scale', 'injected_delay=0', '--sweep', 'noise=0,10%', '-o', out],
    folder,
  );
  expect(measuredSeconds - seconds).toBeCloseTo(0.05, 3);
  expect(sweep[0].seconds).toBe(seconds);
  expect(sweep[1].seconds).toBeGreaterThan(1.1 * seconds);
  expect((await json(['replay', out], folder)).measuredSeconds).toBeCloseTo(seconds, 6);
});

test('a sweep shows that noise helps a memory-bound run with long messages', async ({ folder }) => {
  const words =
    'simulate triad --ranks 40 --iterations 300 --periodic --message 5MB --bandwidth 3GB/s --sweep noise=0,20%';
  const { seconds, sweep } = await json(words.split(' '), folder);
  expect(sweep[0].seconds).toBe(seconds);
  expect(sweep[1].seconds).toBeLessThan(0.99 * seconds);
});

test('a module may be TypeScript and import its neighbours, and its mistakes have a line', async ({ folder }) => {
  const [path, out] = [join(folder, 'own.ts'), join(folder, 'out')];
  writeFileSync(join(folder, 'time.ts'), 'export const timeOf = (text: string): number => Number(text);');
  writeFileSync(
    path,
    `import type { Mpi } from 'idlewave';
import { timeOf } from './time';
export default (mpi: Mpi) =>
  mpi.compute(timeOf(mpi.parameters.time));`,
  );
  expect((await json(['simulate', path, '--set', 'time=3'], folder)).seconds).toBe(3);
  expect(await run(['simulate', path, '-o', out], folder)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/own\.ts:4: .* rank 0\. The time to compute/),
  });
  expect(existsSync(out)).toBe(false);
});

test.for(['overlap.ts', 'rows.js'])('the example %s runs', async (name, { folder }) => {
  const words = ['simulate', `examples/skeletons/${name}`, '--machine', 'examples/machines/cluster.yml'];
  expect(await json(words, folder)).toMatchObject({ ranks: 16, warnings: [] });
});

test.for([
  [2, 'simulate halo --delay 5:50ms', 'RANK:ITERATION:TIME'],
  [2, 'simulate halo --noise 5', 'per cent'],
  [2, 'simulate cg --work 1ms', '--work means nothing to cg'],
  [1, 'simulate hallo', 'nor one of halo'],
  [1, `replay ${example} --scale missing=2`, 'no function named "missing"'],
])('status %i for %s', async ([status, words, message], { folder }) => {
  expect(await run(words.split(' '), folder)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test("the window's runs are bounded in number, but an open one stays", async ({ folder }) => {
  const store = new RunStore(folder);
  const paths = [];
  for (let count = 0; count < 40; count++) {
    const target = store.newTarget({ request: { skeleton: '../halo', settings: {} } }, paths.slice(0, 1));
    await writeTrace(target, async (staging) => writeFileSync(join(staging, 'traces.otf2'), ''));
    paths.push(target.path);
  }
  expect(readdirSync(join(folder, 'simulated-runs'))).toHaveLength(31);
  expect([paths[0], paths[1], paths[39]].map(existsSync)).toEqual([true, false, true]);
  await expect(store.pack(example)).rejects.toThrow('not a simulated run');
});
