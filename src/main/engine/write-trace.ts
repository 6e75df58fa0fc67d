import { basename, join } from 'node:path';
import { diskFiles } from '../disk/disk-files';
import { remove } from './cache';
import type { ExportTarget } from './export-target';
import { writeAtomically } from './write-atomically';

/** Lets `fill` write the trace into a staging folder, and puts it in place once it is whole. */
export async function writeTrace<Result>(
  target: ExportTarget,
  fill: (folder: string) => Promise<Result>,
): Promise<Result> {
  let result!: Result;
  let hasMarkers = false;
  await writeAtomically(target.folder, basename(target.path), async (staging) => {
    result = await fill(staging);
    hasMarkers = diskFiles.status(join(staging, `${target.name}.marker`)) !== null;
  });
  // The markers of a replaced archive would be taken for the new one's.
  if (target.format === 'otf2' && !hasMarkers) remove(join(target.folder, `${target.name}.marker`));
  return result;
}
