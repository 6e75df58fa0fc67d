import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { bin, isolatedEnvironment } from '../../test/support/command';
import { sharedFolder } from '../../test/support/shared-files';

const RUNS = Number(process.env.BENCH_RUNS ?? 3);

export function quantile(values, share) {
  return [...values].sort((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/** Runs a measurement several times, and gives the median of each number in its result. */
export async function medians(measure) {
  const results = [];
  for (let run = 0; run < RUNS; run++) results.push(await measure());
  return Object.fromEntries(
    Object.keys(results[0]).map((key) => [
      key,
      quantile(
        results.map((result) => result[key]),
        0.5,
      ),
    ]),
  );
}

/** A process may end at any moment, and other systems than Linux have no such files. */
function fromProc(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

const kibibytes = (path, field) =>
  Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(fromProc(path))?.[1] ?? 0) * 1024;

/** The bytes that a process and all its descendants hold, with shared pages counted once. */
export function memoryOfTree(pid) {
  const parents = readdirSync('/proc')
    .filter(Number)
    .map((other) => [Number(other), Number(/\) \S (\d+)/.exec(fromProc(`${other}/stat`))?.[1])]);
  const sum = (root) =>
    parents.reduce(
      (total, [child, parent]) => total + (parent === root ? sum(child) : 0),
      kibibytes(`${root}/smaps_rollup`, 'Pss'),
    );
  return sum(pid);
}

/** Gives the wall time in seconds, the peak memory in bytes, the output, and what it logged. */
export async function timeProgram(program, words, env = process.env) {
  const start = performance.now();
  const child = spawn(program, words, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const chunks = [];
  let [memory, log] = [0, ''];
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log += text;
  });
  child.stdout.on('data', (chunk) => chunks.push(chunk));
  const watch = setInterval(() => {
    memory = Math.max(memory, kibibytes(`${child.pid}/status`, 'VmHWM'));
  }, 25);
  const [status] = await once(child, 'close');
  clearInterval(watch);
  if (status !== 0) throw new Error(`${program} ${words.join(' ')} ended with status ${status}: ${log}`);
  return { seconds: (performance.now() - start) / 1000, memory, log, output: Buffer.concat(chunks).toString() };
}

/** Runs the built command, with its cache in `folder`. */
export const timeCommand = (words, folder, variables = {}) =>
  timeProgram(process.execPath, [bin, ...words], { ...isolatedEnvironment(folder), ...variables });

/** R: the seconds that the reference C library takes to read every event and keep nothing. */
export async function timeReference(anchor) {
  return (await timeProgram(join(sharedFolder, 'tools/read-otf2'), [anchor])).seconds;
}

export function bytesIn(folder) {
  return readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
}
