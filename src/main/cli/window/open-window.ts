import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { InputError } from '../../../shared/base/input-error';
import { ADDRESSES_VARIABLE, hideCommandLine, isServerAddress } from '../../backend/addresses';
import { packageFolder } from '../../backend/installation';
import { splitPath } from '../../engine/split-path';
import { tell } from '../output';
import { findElectron } from './find-electron';
import { explainStartFailure, type Obstacle } from './start-failure';

/** An Electron that fails sooner than this never showed a window. */
const START_MILLISECONDS = 5000;
/** The reason for a failed start is among the last things that Electron writes. */
const KEPT_CHARACTERS = 8192;
const LAST_WORDS_MILLISECONDS = 500;

interface WindowOptions {
  userDataDir?: string;
  electron?: string[];
  downloadElectron?: boolean;
}

/** Opens the desktop window or, where there can be none, serves the same app to a browser. */
export async function openWindow(targets: string[], options: WindowOptions): Promise<void> {
  const addresses = targets.filter(isServerAddress);
  const paths = targets.filter((target) => !isServerAddress(target));
  if (addresses.length > 0) hideCommandLine();
  const missing = paths.find((path) => !existsSync(splitPath(path).path));
  if (missing !== undefined)
    throw new InputError(`${missing} is neither a file, a folder nor a command: "idlewave --help" lists the commands.`);

  const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  const found = hasDisplay ? await findElectron(options.downloadElectron ?? false) : { cause: 'There is no display' };
  const obstacle = typeof found === 'string' ? await runElectron(found, wordsFor(paths, options), addresses) : found;
  if (!obstacle) return;
  if (obstacle.advice) tell(obstacle.advice);
  if (addresses.length > 0) throw new InputError(`${obstacle.cause}, so open that address in a browser.`);
  tell(`${obstacle.cause}, so open this address in a browser:`);
  await (await import('../serving')).serve(targets, {});
}

function wordsFor(paths: string[], { userDataDir, electron = [] }: WindowOptions): string[] {
  return [
    packageFolder,
    // Chromium logs harmless things, such as a missing GPU or D-Bus, as errors.
    ...(process.env.IDLEWAVE_DEBUG ? [] : ['--log-level=3']),
    ...electron,
    ...(userDataDir ? [`--user-data-dir=${resolve(userDataDir)}`] : []),
    // Chromium refuses to start its sandbox as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    // Without this, Electron on Windows ends if any word follows one that looks like an address.
    '--',
    ...paths.map((path) => resolve(path)),
  ];
}

/** Runs until the app quits. Gives the reason if it cannot start. */
async function runElectron(executable: string, words: string[], addresses: string[]): Promise<Obstacle | null> {
  const start = Date.now();
  const env = {
    ...process.env,
    // Terminals inside editors that are built on Electron may set this, which would start a plain Node.
    ELECTRON_RUN_AS_NODE: undefined,
    [ADDRESSES_VARIABLE]: addresses.join('\n'),
  };
  const electron = spawn(executable, words, { stdio: ['inherit', 'inherit', 'pipe'], env });
  let stderr = '';
  electron.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-KEPT_CHARACTERS);
    process.stderr.write(text);
  });
  const drained = new Promise((done) => electron.stderr.once('close', done));
  const passOn = (signal: NodeJS.Signals) => electron.kill(signal);
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  const [status] = await once(electron, 'exit').catch(() => [1]);
  process.off('SIGINT', passOn).off('SIGTERM', passOn);
  // A process that Electron has started may hold the pipe open.
  await Promise.race([drained, setTimeout(LAST_WORDS_MILLISECONDS, null, { ref: false })]);
  electron.stderr.destroy();
  if (status === 0 || electron.killed) return null;
  const obstacle = explainStartFailure(stderr, executable);
  if (obstacle || Date.now() - start < START_MILLISECONDS) return obstacle ?? { cause: 'Electron cannot start here' };
  throw new Error('The window ended unexpectedly.');
}
