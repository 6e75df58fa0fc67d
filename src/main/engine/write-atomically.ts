import { closeSync, mkdirSync, mkdtempSync, openSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Output } from '../../shared/convert/output';
import { remove } from './cache';

export function outputTo(folder: string): Output {
  const folders = new Set<string>();
  return (name) => {
    const path = join(folder, name);
    if (!folders.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    folders.add(dirname(path));
    const descriptor = openSync(path, 'wx');
    return { append: (bytes) => writeFileSync(descriptor, bytes), close: () => closeSync(descriptor) };
  };
}

/**
 * Lets `fill` write into a hidden folder, then moves what it wrote into `folder`, with `last` last. What was there
 * under the same names is replaced only then, so a failure leaves everything as it was.
 */
export async function writeAtomically(
  folder: string,
  last: string,
  fill: (staging: string) => Promise<void> | void,
): Promise<void> {
  const created = mkdirSync(folder, { recursive: true });
  const hidden = mkdtempSync(join(folder, '.idlewave-'));
  try {
    const staging = join(hidden, 'new');
    mkdirSync(staging);
    await fill(staging);
    const names = [...readdirSync(staging).filter((name) => name !== last), last];
    const present = new Set(readdirSync(folder));
    for (const name of [...names].reverse())
      if (present.has(name)) renameSync(join(folder, name), join(hidden, `old-${name}`));
    for (const name of names) renameSync(join(staging, name), join(folder, name));
  } catch (error) {
    if (created) remove(created);
    throw error;
  } finally {
    remove(hidden);
  }
}
