import { cpSync, rmSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { example } from './command';

/** Copies the example with one event file missing and one cut short, and gives the copy's folder. */
export function writeDamagedExample(folder) {
  const damaged = join(folder, 'damaged');
  cpSync(dirname(example), damaged, { recursive: true });
  rmSync(join(damaged, 'traces/3.evt'));
  const cutShort = join(damaged, 'traces/9.evt');
  truncateSync(cutShort, statSync(cutShort).size >> 1);
  return damaged;
}
