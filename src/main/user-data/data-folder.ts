import { randomUUID } from 'node:crypto';
import { chmodSync, readdirSync, statSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Notes and the paths of traces are nobody else's business, also on a cluster where folders are open to a group. */
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

const OWN_NAME = /^(traces|(workspace|names)\.json(\.damaged-\d+)?)$/;

/** Closes what release 0.1.0 left open. The folder itself may hold other things, and stays as its owner made it. */
export function makePrivate(folder: string): void {
  try {
    for (const name of readdirSync(folder).filter((name) => OWN_NAME.test(name))) {
      const { mode } = statSync(join(folder, name));
      if (mode & ~PRIVATE_FOLDER & 0o777) chmodSync(join(folder, name), mode & PRIVATE_FOLDER);
    }
  } catch {
    // There is none yet, or it is not ours to change.
  }
}

export async function folderId(folder: string): Promise<string | null> {
  const file = join(folder, 'folder-id');
  await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER })
    .then(() => writeFile(file, randomUUID(), { flag: 'wx', mode: PRIVATE_FILE }))
    // Mostly, it is there already.
    .catch(() => {});
  return (await readFile(file, 'utf8').catch(() => '')) || null;
}
