import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../../../shared/base/input-error';
import { isServerAddress } from '../../backend/addresses';
import { packageFolder } from '../../backend/installation';
import { splitPath } from '../../engine/split-path';
import { tell } from '../output';

/** An Electron that fails sooner than this never showed a window: a library or its sandbox is missing. */
const START_MILLISECONDS = 5000;
const DOWNLOAD_MILLISECONDS = 300_000;

interface WindowOptions {
  userDataDir?: string;
  electron?: string[];
}

/** Opens the desktop window or, where there can be none, serves the same app to a browser. */
export async function openWindow(targets: string[], { userDataDir, electron = [] }: WindowOptions): Promise<void> {
  const missing = targets.find((target) => !isServerAddress(target) && !existsSync(splitPath(target).path));
  if (missing !== undefined)
    throw new InputError(`${missing} is neither a file, a folder nor a command: "idlewave --help" lists the commands.`);

  const obstacle = await runElectron([
    packageFolder,
    // Chromium logs harmless things, such as a missing GPU or D-Bus, as errors.
    ...(process.env.IDLEWAVE_DEBUG ? [] : ['--log-level=3']),
    ...electron,
    ...(userDataDir ? [`--user-data-dir=${resolve(userDataDir)}`] : []),
    // Chromium refuses to start its sandbox as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...targets.map((target) => (isServerAddress(target) ? target : resolve(target))),
  ]);
  if (!obstacle) return;
  if (targets.some(isServerAddress)) throw new InputError(`${obstacle}, so open that address in a browser.`);
  tell(`${obstacle}, so open this address in a browser:`);
  await (await import('../commands/serve')).serve(targets, {});
}

/** Runs until the app quits. Gives the reason if it cannot start. */
async function runElectron(words: string[]): Promise<string | null> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'There is no display';
  const executable = await findElectron().catch(() => null);
  if (!executable || !existsSync(executable)) return "Electron's binary is missing";

  const start = Date.now();
  // Terminals inside editors that are built on Electron may set this, which would start a plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const electron = spawn(executable, words, { stdio: 'inherit', env });
  const passOn = (signal: NodeJS.Signals) => electron.kill(signal);
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  const [status] = await once(electron, 'exit').catch(() => [1]);
  process.off('SIGINT', passOn).off('SIGTERM', passOn);
  if (status === 0 || electron.killed) return null;
  if (Date.now() - start < START_MILLISECONDS) return 'Electron cannot start here';
  throw new Error('The window ended unexpectedly.');
}

/** The electron package downloads its binary on first use. That is done here, where a failure prints no stack trace. */
async function findElectron(): Promise<string> {
  const load = createRequire(join(packageFolder, 'package.json'));
  const folder = dirname(load.resolve('electron'));
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !existsSync(join(folder, 'dist'))) {
    if (process.stderr.isTTY) tell('Downloading Electron, once…');
    await promisify(execFile)(process.execPath, [join(folder, 'install.js')], { timeout: DOWNLOAD_MILLISECONDS });
  }
  return load('electron');
}
