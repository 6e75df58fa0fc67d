import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isolatedEnvironment } from '../support/command';
import { example, expect, test } from '../window/fixtures';
import { electronIsMissing, electronPath, rootSwitches } from '../window/runtimes';
import { DEBUGGING, expectAnalysedWindow } from './started-app';

test.skip(electronIsMissing || process.platform !== 'linux', 'Needs Electron on Linux');

const output = (command, words, options) => execFileSync(command, words, { encoding: 'utf8', ...options }).trim();

const SCRIPT = `
  import { openTrace } from 'idlewave';
  const trace = await openTrace(${JSON.stringify(example)});
  const info = await trace.query('info', {});
  // @ts-expect-error The declarations know each query's answer.
  info.nonsense;
  console.log(String(info.ranks));
  await trace.close();`;

test('the packed file, installed elsewhere, analyses a trace, runs a script and opens its window', async ({
  folder,
  display,
}) => {
  const packed = output('npm', ['pack', '--silent', '--pack-destination', folder]);
  writeFileSync(join(folder, 'package.json'), '{}');
  output('npm', ['install', '--prefer-offline', '--no-audit', '--loglevel=error', `./${packed}`], { cwd: folder });
  const idlewave = join(folder, 'node_modules/.bin/idlewave');
  const options = { cwd: folder, env: { ...isolatedEnvironment(folder), DISPLAY: display } };

  const { waves } = JSON.parse(output(idlewave, ['analyze', example, '--json'], options));
  expect(waves).toMatchObject([{ originRank: 5 }]);

  writeFileSync(join(folder, 'script.mts'), SCRIPT);
  const strictly = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--types', ''];
  output(resolve('node_modules/.bin/tsc'), [...strictly, 'script.mts'], options);
  expect(output(process.execPath, ['script.mjs'], options)).toBe('16');

  const words = [example, '--user-data-dir', 'profile', `--electron=${DEBUGGING}`];
  await expectAnalysedWindow(spawn(idlewave, words, options));
});

test('the unpacked Linux app finds its workers, its page and its example', async ({ folder, display }) => {
  const runtime = dirname(electronPath);
  const version = readFileSync(join(runtime, 'version'), 'utf8').trim();
  const settings = [`electronDist=${runtime}`, `electronVersion=${version}`, `directories.output=${folder}`];
  output(
    'node_modules/.bin/electron-builder',
    ['--linux', 'dir', ...settings.map((setting) => `--config.${setting}`)],
    {
      env: { ...process.env, NO_UPDATE_NOTIFIER: '1' },
    },
  );
  const words = [`--user-data-dir=${join(folder, 'profile')}`, DEBUGGING, ...rootSwitches];
  const env = { ...isolatedEnvironment(folder), DISPLAY: display };
  await expectAnalysedWindow(spawn(join(folder, 'linux-unpacked/idlewave'), words, { cwd: folder, env }));
});
