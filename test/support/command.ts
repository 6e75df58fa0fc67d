import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

/** The built command, so `npm run build` comes first. `npm test` sees to that. */
export const bin = resolve('bin/idlewave.js');
export const example = resolve('examples/halo-chain/traces.otf2');

/** Keeps all that the product stores inside a folder. */
export function isolatedEnvironment(folder) {
  return { ...process.env, IDLEWAVE_CACHE: join(folder, 'cache'), IDLEWAVE_DATA: join(folder, 'data') };
}

/** Starts `idlewave`. `finished` gives `{ status, stdout, stderr }`. */
export function start(words, folder, environment = {}) {
  return watched(spawn(process.execPath, [bin, ...words], { env: { ...isolatedEnvironment(folder), ...environment } }));
}

export function watched(child) {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  const finished = once(child, 'close').then(([status]) => ({ status, ...output }));
  return { child, finished };
}

export const run = (words, folder, environment) => start(words, folder, environment).finished;

/** Runs `idlewave simulate`, and gives the path of its trace. */
export async function simulate(folder, name, words) {
  const path = join(folder, name);
  const { status, stderr } = await run(['simulate', ...words.split(' '), '-o', path], folder);
  if (status !== 0) throw new Error(stderr);
  return path;
}

/** Waits for the address that a started command prints. */
export async function served({ child, finished }) {
  const failed = finished.then(({ stderr }) => Promise.reject(new Error(`The server ended: ${stderr}`)));
  const [address] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);
  const stop = () => {
    child.kill();
    return finished;
  };
  return { address, stop };
}

export const serve = (words, folder) => served(start(['serve', '--port', '0', ...words], folder));
