import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, chownSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isolatedEnvironment, served, watched } from '../support/command';
import { example, expect, test } from '../window/fixtures';
import { electronIsMissing, electronPath } from '../window/runtimes';
import { DEBUGGING, expectAnalysedWindow } from './started-app';

test.skip(electronIsMissing || process.platform !== 'linux', 'Needs Electron on Linux');

const output = (command, words, options) => execFileSync(command, words, { encoding: 'utf8', ...options }).trim();

/** Chromium then does as on Ubuntu 24.04, where it may not use them. */
const WITHOUT_NAMESPACES = '--disable-namespace-sandbox';
const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;

/** Options for `spawn`. Root never gets a sandbox, and so would hide its faults. */
function asOrdinaryUser(folder, display, environment = {}) {
  const home = join(folder, 'home');
  mkdirSync(home);
  chmodSync(folder, 0o755);
  if (isRoot) chownSync(home, NOBODY, NOBODY);
  const env = { PATH: process.env.PATH, HOME: home, DISPLAY: display, ...environment };
  return { cwd: home, env, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
}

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

  await test.step('without user namespaces, it names the cause and a remedy that works', async () => {
    const runtime = join(folder, "it's Electron");
    cpSync(dirname(electronPath), runtime, { recursive: true });
    cpSync(process.execPath, join(folder, 'node'));
    const user = asOrdinaryUser(folder, display, { ELECTRON_OVERRIDE_DIST_PATH: runtime });
    const start = (...switches) =>
      spawn(join(folder, 'node'), [idlewave, ...switches.map((word) => `--electron=${word}`)], user);
    const { stderr } = await (await served(watched(start(WITHOUT_NAMESPACES)))).stop();
    expect(stderr).toMatch(/Ubuntu.*\n.*sandbox cannot start, so open this address in a browser/);
    if (!isRoot) return;
    output('sh', ['-c', /run once: (.*)/.exec(stderr)[1].replaceAll('sudo ', '')]);
    await expectAnalysedWindow(start(WITHOUT_NAMESPACES, DEBUGGING));
  });
});

test('the deb installs, and its app starts in its sandbox without user namespaces', async ({ folder, display }) => {
  const runtime = dirname(electronPath);
  const version = readFileSync(join(runtime, 'version'), 'utf8').trim();
  const settings = [
    `electronDist=${runtime}`,
    `electronVersion=${version}`,
    `directories.output=${folder}`,
    'compression=store',
  ];
  output('npm', ['run', '--silent', 'package', '--', ...settings.map((setting) => `--config.${setting}`)], {
    env: { ...process.env, NO_UPDATE_NOTIFIER: '1' },
  });
  const deb = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.deb')),
  );
  expect(output('apt-get', ['install', '--simulate', deb])).toContain('Inst idlewave');

  // Into a folder, which leaves the system as it is. That knows of no other package, but apt has found them above.
  const root = join(folder, 'root');
  mkdirSync(join(root, 'var/lib/dpkg/updates'), { recursive: true });
  const dpkg = (...words) =>
    output('dpkg', [`--root=${root}`, `--log=${folder}/dpkg.log`, '--force-depends,not-root,bad-path', ...words], {
      stdio: 'pipe',
    });
  dpkg('--install', deb);
  expect(readFileSync(join(root, 'usr/share/mime/packages/idlewave.xml'), 'utf8')).toContain('*.otf2');

  // Only root can install the sandbox's helper as it must be.
  const words = isRoot ? [DEBUGGING, WITHOUT_NAMESPACES] : [DEBUGGING];
  await expectAnalysedWindow(spawn(join(root, 'usr/bin/idlewave'), words, asOrdinaryUser(folder, display)));
  dpkg('--purge', 'idlewave');
  expect(existsSync(join(root, 'opt/idlewave'))).toBe(false);
});
