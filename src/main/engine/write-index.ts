import { mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import type { TraceListener } from '../../shared/rpc/protocol';
import { diskFiles } from '../disk/disk-files';
import { writeAtomically } from '../disk/write-atomically';
import { encodeManifest, isIndexFile, isIndexFolder, writeManifest } from './index-folder';
import { builderOf, type Origin } from './origin';

/** Only an empty folder, or one that holds an index and nothing else, is ever replaced. */
export function checkIndexTarget(target: string): void {
  const status = diskFiles.status(target);
  if (!status) return;
  const names = status.isFolder ? diskFiles.list(target) : null;
  if (!names || (names.length > 0 && !(isIndexFolder(target) && names.every(isIndexFile))))
    throw new InputError(`${target} exists and holds something other than an index; choose a new folder.`);
}

/** Writes an index to a folder of the user's choice, which appears whole or not at all. */
export async function writeIndex(
  origin: Origin,
  folder: string,
  emit: TraceListener,
  signal: AbortSignal,
): Promise<void> {
  const build = builderOf(origin);
  const target = resolve(folder);
  checkIndexTarget(target);
  await writeAtomically(dirname(target), [basename(target)], async (staging) => {
    const path = join(staging, basename(target));
    mkdirSync(path);
    const manifest = await build({
      folder: { path, trusted: true, held: {} },
      mayHold: false,
      emit,
      inline: origin.isSmall,
      signal,
    });
    writeManifest(path, encodeManifest(manifest));
    checkIndexTarget(target);
  });
}
