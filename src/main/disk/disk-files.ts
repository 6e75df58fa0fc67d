import { appendFileSync, closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { InputError } from '../../shared/base/input-error';
import { type Files, readHead } from '../../shared/formats/format';
import { inflate, streamFile, unpackedHead } from '../unpack/gzip';

/** Fills `into`, unless the file ends first. */
export function readFully(descriptor: number, into: Uint8Array, position: number): number {
  let filled = 0;
  while (filled < into.length) {
    const count = readSync(descriptor, into, filled, Math.min(into.length - filled, 1 << 30), position + filled);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

function nullIfMissing<T>(attempt: () => T): T | null {
  try {
    return attempt();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null;
    throw error;
  }
}

export const diskFiles: Files = {
  status: (path) =>
    nullIfMissing(() => {
      const stats = statSync(path);
      return { isFolder: stats.isDirectory(), size: stats.size, modified: Math.max(stats.mtimeMs, stats.ctimeMs) };
    }),
  list: (folder) => readdirSync(folder).sort(),
  open: (path) =>
    nullIfMissing(() => {
      const descriptor = openSync(path, 'r');
      return {
        size: fstatSync(descriptor).size,
        read: (into, position) => readFully(descriptor, into, position),
        close: () => closeSync(descriptor),
      };
    }),
  append(path, bytes) {
    try {
      appendFileSync(path, bytes);
    } catch (error) {
      throw explainRefusedWrite(error);
    }
  },
  head: (path, length) => unpackedHead(readHead(diskFiles, path, length), length),
  stream: (path, onCut) => streamFile(diskFiles, path, onCut),
  inflate,
  openDatabase: (path, scratch) =>
    import('./database')
      .then(({ openDatabase }) => openDatabase(diskFiles, path, scratch))
      .catch((error) => Promise.reject(explainRefusedWrite(error))),
  unpack: (archive, kind, folder, progress) =>
    import('../unpack/archives')
      .then(({ unpack }) => unpack[kind](diskFiles, archive, folder, progress))
      .catch((error) => Promise.reject(explainRefusedWrite(error))),
};

function explainRefusedWrite(error: unknown): unknown {
  if (!isRefusedWrite(error)) return error;
  const { path = 'the cache folder', code } = error as NodeJS.ErrnoException;
  return new InputError(
    `Reading this trace needs temporary files, but ${path} cannot be written (${code}); make room there, or set IDLEWAVE_CACHE to another folder.`,
  );
}

/** Whether a write failed because there is no room or no right to it. */
export function isRefusedWrite(error: unknown): boolean {
  return hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS', 'EACCES', 'EPERM', 'ENOENT', 'ENOTDIR');
}
