import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { test as base, expect, vi } from 'vitest';
import { commands } from '../../src/main/cli/commands';
import { example, run, served, start } from '../support/command';
import { writeOtf2 } from '../support/open-trace';
import { scratchFolder } from '../support/scratch';
import { sharedIsMissing } from '../support/shared-files';

const test = base.extend({ folder: scratchFolder });

async function profile(folder, ...words) {
  const { status, stdout, stderr } = await run(['profile', ...words, '--json'], folder);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout).regions;
}
const totalOf = (regions) => regions.reduce((sum, { exclusive }) => sum + exclusive, 0);

test('every command has help', async ({ folder }) => {
  const overview = await run(['--help'], folder);
  for (const { name } of commands) {
    expect(overview.stdout).toContain(name);
    const help = await run([name, '--help'], folder);
    expect(help).toMatchObject({ status: 0, stdout: expect.stringContaining(`Usage: idlewave ${name}`) });
  }
});

test('the profiles of two parts add up to the whole', async ({ folder }) => {
  const whole = await profile(folder, example);
  expect(whole.find(({ name }) => name === 'injected_delay')).toMatchObject({ calls: 1 });
  const [early, late] = [
    await profile(folder, example, '--to', '700ms'),
    await profile(folder, example, '--from', '0.7'),
  ];
  expect(totalOf(late)).toBeGreaterThan(0);
  expect(totalOf(early) + totalOf(late)).toBeCloseTo(totalOf(whole), 9);
  expect((await run(['profile', example, '--ranks', '5'], folder)).stdout).toMatch(/ms +1 {2}injected_delay\n/);
});

test('a written index stands in for its trace', async ({ folder }) => {
  const [copy, index] = [join(folder, 'my run'), join(folder, 'größe')];
  cpSync(dirname(example), copy, { recursive: true });
  expect((await run(['index', copy, '-o', index], folder)).status).toBe(0);
  rmSync(copy, { recursive: true });
  expect(await profile(folder, index)).toEqual(await profile(folder, example));
});

test('bad input gives status 1 and bad usage 2, with a line that says why', async ({ folder }) => {
  const junk = join(folder, 'junk.otf2');
  writeFileSync(junk, 'not a trace');
  for (const [status, reason, ...words] of [
    [1, 'no-such-trace', 'profile', 'no-such-trace'],
    [1, 'junk.otf2', 'profile', junk],
    [1, 'no rank 16', 'profile', example, '--ranks', '16'],
    [1, 'after the end', 'profile', example, '--from', '1h'],
    [1, 'no such file', 'serve', 'no-such-trace'],
    [1, 'nor a command', 'anlyze'],
    [2, 'TRACE', 'profile'],
    [2, 'unknown option', 'profile', example, '--jsno'],
    [2, 'Give a time', 'profile', example, '--from', 'soon'],
    [2, 'later than', 'profile', example, '--from', '2', '--to', '1'],
    [2, 'too many', example, example, example],
  ]) {
    const result = await run(words, folder);
    expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(reason) });
    expect(result.stderr).toMatch(/^idlewave: .*\n(Add --help.*\n)?$/);
  }
});

test.skipIf(sharedIsMissing)('Ctrl+C leaves no partial index', async ({ folder }) => {
  const [trace, results] = [join(folder, 'trace'), join(folder, 'results')];
  writeOtf2(trace, '--ranks 128 --iterations 2000');
  mkdirSync(results);
  const { child, finished } = start(['index', trace, '-o', join(results, 'index')], folder);
  await vi.waitUntil(() => readdirSync(results).length > 0, { interval: 2, timeout: 30_000 });
  child.kill('SIGINT');
  expect(await finished).toEqual({ status: 130, stdout: '', stderr: '' });
  expect(readdirSync(results)).toEqual([]);
});

test('a closed pipe ends a command quietly', async ({ folder }) => {
  const { child, finished } = start(['profile', example], folder);
  await once(child.stdout.destroy(), 'close');
  expect(await finished).toMatchObject({ status: 0, stderr: '' });
});

for (const [obstacle, environment] of [
  ['There is no display', { DISPLAY: '', WAYLAND_DISPLAY: '' }],
  ["Electron's binary is missing", { DISPLAY: ':0', ELECTRON_OVERRIDE_DIST_PATH: dirname(example) }],
  ['Electron cannot start here', { DISPLAY: ':0', ELECTRON_OVERRIDE_DIST_PATH: resolve('test/cli/failing-runtime') }],
])
  test.skipIf(process.platform !== 'linux')(`${obstacle}: the window is served`, async ({ folder }) => {
    const server = await served(start([example], folder, { ...environment, SSH_CONNECTION: '' }));
    expect(await (await fetch(server.address)).text()).toContain('id="root"');
    expect((await server.stop()).stderr).toBe(`idlewave: ${obstacle}, so open this address in a browser:\n`);
  });
