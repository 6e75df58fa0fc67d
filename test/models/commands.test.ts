import { cpSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test as base, expect } from 'vitest';
import { example, run } from '../support/command';
import { scratchFolder } from '../support/scratch';
import { recorded, sharedIsMissing } from '../support/shared-files';
import { writeCounterTrace } from './counter-trace';

const test = base.extend({ folder: scratchFolder });
const slow = { timeout: 60_000 };

async function json(words, folder) {
  const { status, stdout, stderr } = await run([...words, '--json'], folder);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test.skipIf(sharedIsMissing)('model and series take a folder of runs', slow, async ({ folder }) => {
  const { models } = await json(['model', recorded('scaling'), '--predict', 'p=64'], folder);
  const linear = models.find(({ region, metric }) => region === 'linear_work' && metric === 'time');
  expect(linear.prediction).toBeCloseTo(0.256, 2);
  const paths = ['p4.r1', 'p2.r1'].map((name) => recorded(`scaling/${name}`));
  const { runs } = await json(['series', ...paths, '--set', 'n=40,20'], folder);
  expect(runs.map(({ parameters }) => parameters)).toEqual([
    { p: 2, n: 20 },
    { p: 4, n: 40 },
  ]);
});

test('series finds runs of one name inside the folders of their jobs', slow, async ({ folder }) => {
  for (const job of ['n10', 'n20']) cpSync(dirname(example), join(folder, 'jobs', job, 'run'), { recursive: true });
  expect((await json(['series', join(folder, 'jobs')], folder)).runs).toMatchObject([
    { name: 'n10/run', parameters: { n: 10 } },
    { name: 'n20/run', parameters: { n: 20 } },
  ]);
});

test('model warns of too few points in a spreadsheet', slow, async ({ folder }) => {
  const path = join(folder, 'runs.csv');
  writeFileSync(path, '\ufeffRanks;Time (ms)\r\n2;52,5\r\n4;27,5\r\n8;15\r\n');
  const { status, stdout, stderr } = await run(['model', path, '--predict', 'Ranks=100'], folder);
  expect(status).toBe(0);
  expect(stderr).toMatch(/Too few points: Ranks has only 3 values/);
  expect(stdout).toMatch(/0\.0025 \+ 0\.1 \* Ranks\^\(-1\) +3\.5 ms/);
});

test('roofline, top-down and bounds read counters, or say which to record', slow, async ({ folder }) => {
  const trace = writeCounterTrace(folder);
  const machine = ['--machine', 'examples/machines/cluster.yml'];
  const { regions } = await json(['roofline', trace, ...machine], folder);
  expect(regions.map(({ limit }) => limit)).toEqual(['memory', 'compute', 'memory']);
  expect((await run(['top-down', trace], folder)).stdout).toMatch(/25% +1% +4% +70% +triad/);
  const { levels } = await json(['bounds', trace, ...machine, '--issue-width', '4'], folder);
  expect(levels[2]).toMatchObject({ level: 'MAC', status: 'measured', seconds: expect.closeTo(2.9 / 4 / 2.2) });
  expect(await run(['roofline', example], folder)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/PAPI_DP_OPS/),
  });
});

test('oscillate runs alone or beside a trace', slow, async ({ folder }) => {
  const { model } = await json(['oscillate', '--ranks', '2', '--displacement', '1', '--iterations', '1'], folder);
  expect(model.finalGap).toBeCloseTo(0.419885, 6);
  expect((await run(['oscillate', example], folder)).stdout).toMatch(/16 oscillators, a period of 10\.2 ms.*Measured/s);
  expect((await run(['oscillate', example, '--ranks', '4'], folder)).status).toBe(2);
});
