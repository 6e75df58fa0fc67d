import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join, resolve } from 'node:path';
import { _electron } from '@playwright/test';
import { isolatedEnvironment } from '../support/command';
import { sharedFolder } from '../support/shared-files';

function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export const firefoxPath = findProgram('firefox-esr', 'firefox');

/** The system's Chromium or Chrome if there is one, otherwise Playwright's own. */
export function chromiumOptions() {
  return {
    executablePath: process.env.IDLEWAVE_CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome'),
    args: ['--enable-unsafe-swiftshader'],
  };
}

/** The official binary if it is installed, otherwise the older runtime that the reference tools provide. */
function findElectron() {
  const provider = join(sharedFolder, 'tools/electron-runtime');
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !existsSync('node_modules/electron/dist')) {
    if (process.platform !== 'linux' || !existsSync(provider)) return null;
    process.env.ELECTRON_OVERRIDE_DIST_PATH = execFileSync(provider, { encoding: 'utf8' }).trim();
  }
  return createRequire(resolve('package.json'))('electron');
}

export const electronPath = findElectron();
export const electronIsMissing = electronPath === null;
if (electronIsMissing && process.env.CI) throw new Error("Electron's binary is missing.");

/** Lends the name of a virtual display on Linux. Other systems use their own screen. */
export async function startDisplay(use) {
  if (process.platform !== 'linux') return use(undefined);
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(server, 'spawn');
  const [number] = await once(server.stdout, 'data');
  await use(`:${String(number).trim()}`);
  server.kill();
}

export const rootSwitches = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export function launchElectron(traces, folder, display) {
  return _electron.launch({
    executablePath: electronPath,
    args: [resolve('.'), `--user-data-dir=${join(folder, 'profile')}`, ...rootSwitches, ...traces],
    env: { ...isolatedEnvironment(folder), DISPLAY: display },
  });
}

/** Electron 25 keeps a dropped file's path on the file. A preload script of the tests gives it today's `webUtils`. */
export async function bridgeDroppedPaths(app, page, folder) {
  if (await app.evaluate(() => Number.parseInt(process.versions.electron, 10) >= 29)) return;
  const script = join(folder, 'web-utils.js');
  writeFileSync(script, "require('electron').webUtils = { getPathForFile: (file) => file.path };");
  await app.evaluate(({ session }, script) => session.defaultSession.setPreloads([script]), script);
  await page.reload();
}
