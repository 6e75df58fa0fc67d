import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import type { Source } from '../../shared/formats/format';
import { recognise } from '../../shared/formats/registry/formats';
import { INDEX_VERSION } from '../../shared/index/manifest';
import type { TraceIdentity } from '../../shared/rpc/protocol';
import { titleOf } from '../../shared/text/trace-title';
import { diskFiles, hasCode } from '../disk/disk-files';
import { isIndexFolder, manifestPath } from './index-folder';

export interface Located {
  identity: TraceIdentity;
  /** The format's name, or null for a folder that `idlewave index` wrote. */
  format: string | null;
  source: Source;
  /** A digest of the names, sizes and times of the source's files. */
  stamp: string;
  bytes: number;
}

function realPathOf(given: string): string {
  if (!diskFiles.status(given)) return resolve(given);
  const stats = statSync(given);
  if (stats.isFile() || stats.isDirectory()) return realpathSync(given);
  throw new InputError(`${given} is a pipe or a device, which can be read only once; save the trace to a file first.`);
}

function findSource(path: string): Pick<Located, 'format' | 'source'> {
  if (isIndexFolder(path)) return { format: null, source: { path, files: [manifestPath(path)] } };
  const { format, source } = recognise(path, diskFiles);
  return { format: format.name, source };
}

function stampOf(source: Source): Pick<Located, 'stamp' | 'bytes'> {
  const hash = createHash('sha1');
  let bytes = 0;
  for (const file of [...source.files, ...(source.unreadable ?? [])]) {
    const status = diskFiles.status(file);
    hash.update(`\0${file}\0${status?.size} ${status?.modified}`);
    bytes += status?.size ?? 0;
  }
  return { stamp: hash.digest('hex'), bytes };
}

export function isUnchanged({ source, stamp }: Located): boolean {
  return stampOf(source).stamp === stamp;
}

/** Finds out what a path holds, without parsing it. */
export function locate(given: string, buildId: string): Located {
  try {
    const { format, source } = findSource(realPathOf(given));
    const { stamp, bytes } = stampOf(source);
    const id = createHash('sha1').update(`${INDEX_VERSION} ${buildId} ${stamp}`).digest('hex').slice(0, 32);
    const identity = { id, path: resolve(source.path), name: titleOf(source.path) };
    return { identity, format, source, stamp, bytes };
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
    throw new InputError(
      `You may not read ${(error as NodeJS.ErrnoException).path ?? given}; ask its owner for permission.`,
    );
  }
}
