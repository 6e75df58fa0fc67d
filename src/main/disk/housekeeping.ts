import { lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, isRefusedWrite } from './disk-files';

/** Other processes use the same folders, which may be full or read-only. None of that may stop the real work. */
export function orElse<T>(fallback: T, attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    if (isRefusedWrite(error) || hasCode(error, 'EISDIR', 'ENOTEMPTY', 'EEXIST', 'EBUSY')) return fallback;
    throw error;
  }
}

export const namesIn = (folder: string) => orElse([], () => readdirSync(folder));

/** What removing the path would free, so links are not followed. */
export function sizeOf(path: string): number {
  const stats = orElse(null, () => lstatSync(path));
  return stats?.isDirectory()
    ? namesIn(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0)
    : (stats?.size ?? 0);
}

/** Only for a path that idlewave has provably made, with all that is in it. */
export function remove(path: string): void {
  orElse(undefined, () => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
}

export function removeIfEmpty(folder: string): void {
  orElse(undefined, () => rmdirSync(folder));
}
