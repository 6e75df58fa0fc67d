import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { electronInstallerFile, packageFolder } from '../../backend/installation';
import { defaultCacheFolder } from '../../engine/cache';
import { tell } from '../output';
import type { Obstacle } from './start-failure';

/** A machine that cannot reach the download mostly stays so, and each try delays the start. */
const RETRY_MILLISECONDS = 24 * 3600 * 1000;

const failureSchema = z.object({ settings: z.string(), time: z.number(), reason: z.string() });
const failureFile = () => join(defaultCacheFolder(), 'electron-download.json');

/** The installer uses a proxy only if asked to, and does not know the one that npm is set to. */
function downloadEnvironment(): NodeJS.ProcessEnv {
  const { env } = process;
  const fromShell = env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY;
  const fromNpm = env.npm_config_https_proxy || env.npm_config_proxy;
  if (fromShell) return { ...env, ELECTRON_GET_USE_PROXY: '1' };
  return fromNpm ? { ...env, ELECTRON_GET_USE_PROXY: '1', https_proxy: fromNpm, http_proxy: fromNpm } : env;
}

/** A digest, since a proxy's address may hold a password. */
function settingsOf(folder: string, env: NodeJS.ProcessEnv): string {
  const relevant = Object.entries(env).filter(([name]) => /proxy|electron|ca_certs/i.test(name));
  return createHash('sha256')
    .update(JSON.stringify([folder, process.version, relevant.sort()]))
    .digest('hex');
}

async function recentFailure(settings: string): Promise<string | null> {
  try {
    const failure = failureSchema.parse(JSON.parse(await readFile(failureFile(), 'utf8')));
    return failure.settings === settings && Date.now() - failure.time < RETRY_MILLISECONDS ? failure.reason : null;
  } catch {
    return null;
  }
}

/** Gives the reason if it fails. */
async function download(folder: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  if (process.stderr.isTTY) tell('Downloading Electron, once…');
  try {
    await promisify(execFile)(process.execPath, [electronInstallerFile, join(folder, 'install.js')], { env });
    return null;
  } catch (error) {
    const { stderr = '', message } = error as Error & { stderr?: string };
    // The installer prints a stack trace.
    return (/^\w*Error\b[^:\n]*: (.+)$/m.exec(stderr)?.[1] ?? message.split('\n')[0]).replace(/\.$/, '');
  }
}

/** The electron package comes without its binary. Gives null once that is there. */
async function fetchBinary(folder: string, isForced: boolean): Promise<Obstacle | null> {
  const env = downloadEnvironment();
  const settings = settingsOf(folder, env);
  const earlier = isForced ? null : await recentFailure(settings);
  const reason = earlier ?? (await download(folder, env));
  if (reason === null) return null;
  if (earlier === null)
    await mkdir(dirname(failureFile()), { recursive: true, mode: 0o700 })
      .then(() => writeFile(failureFile(), JSON.stringify({ settings, time: Date.now(), reason })))
      // Then the next start tries again.
      .catch(() => {});
  return {
    cause: "Electron's binary is missing",
    advice:
      `The ${earlier ? 'last ' : ''}download of Electron failed: ${reason}. ` +
      'If you need a proxy, set HTTPS_PROXY; for a mirror, set ELECTRON_MIRROR. ' +
      'It is tried again when these change, after a day, or with --download-electron.',
  };
}

/** The path of Electron's executable, which is downloaded on first use. */
export async function findElectron(forcesDownload: boolean): Promise<string | Obstacle> {
  const load = createRequire(join(packageFolder, 'package.json'));
  let folder: string;
  try {
    folder = dirname(load.resolve('electron'));
  } catch {
    return { cause: 'The electron package is not installed' };
  }
  // The installer writes path.txt last.
  const isInstalled = ['dist', 'path.txt'].every((name) => existsSync(join(folder, name)));
  const obstacle =
    isInstalled || process.env.ELECTRON_OVERRIDE_DIST_PATH ? null : await fetchBinary(folder, forcesDownload);
  if (obstacle) return obstacle;
  const executable: string = load('electron');
  return existsSync(executable) ? executable : { cause: "Electron's binary is missing" };
}
