import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Manifest } from '../../shared/index/manifest';
import { InputError } from '../../shared/input-error';
import { remove } from './cache';
import { diskFiles } from './disk-files';
import { encodeManifest, isIndexFile, writeManifest } from './index-folder';
import { indexSource } from './indexing';
import { isSmall, type TraceListener } from './loaded-trace';
import type { Located } from './locate';
import type { Threads } from './threads';

/** Only an empty folder, or one that holds an index and nothing else, is ever replaced. */
function checkTarget(target: string): void {
  const status = diskFiles.status(target);
  if (status && !(status.isFolder && diskFiles.list(target).every(isIndexFile))) {
    throw new InputError(`${target} exists and holds something other than an index; choose a new folder.`);
  }
}

/** Writes an index to a folder of the user's choice, which appears whole or not at all. */
export async function writeIndex(
  threads: Threads,
  located: Located,
  folder: string,
  emit: TraceListener,
  signal: AbortSignal,
): Promise<Manifest> {
  const { format } = located;
  if (format === null) throw new InputError(`${located.identity.path} is an index already; copy the folder instead.`);
  const target = resolve(folder);
  checkTarget(target);
  mkdirSync(dirname(target), { recursive: true });
  const path = `${target}.${process.pid}.part`;
  mkdirSync(path);
  try {
    const indexing = {
      located: { ...located, format },
      folder: { path, trusted: true, held: {} },
      mayHold: false,
      emit,
    };
    const manifest = await indexSource(threads, { ...indexing, inline: isSmall(located), signal });
    writeManifest(path, encodeManifest(manifest));
    checkTarget(target);
    rmSync(target, { recursive: true, force: true });
    renameSync(path, target);
    return manifest;
  } finally {
    remove(path);
  }
}
