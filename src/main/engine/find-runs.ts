import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { recognise } from '../../shared/formats/registry/formats';
import { diskFiles } from '../disk/disk-files';
import { isIndexFolder } from './index-folder';

/** The file that stands for the trace at a path, or null if there is no one trace. */
export function traceAt(path: string): string | null {
  try {
    return isIndexFolder(path) ? path : recognise(path, diskFiles).source.path;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

const isFolder = (path: string) => diskFiles.status(path)?.isFolder === true;
const tracesAmong = (paths: string[]) => [...new Set(paths.flatMap((path) => traceAt(path) ?? []))];

function entriesOf(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => join(folder, name));
}

/** The runs in a folder that holds one in each subfolder or file. Any other path is taken for one run. */
export function findRuns(path: string): string[] {
  if (!isFolder(path) || isIndexFolder(path)) return [traceAt(path) ?? path];
  const entries = entriesOf(path);
  // Tracers make a folder of their own inside that of the job.
  const runsOfJob = (job: string) => traceAt(job) ?? tracesAmong(entriesOf(job).filter(isFolder));
  const inFolders = [...new Set(entries.filter(isFolder).flatMap(runsOfJob))];
  if (inFolders.length > 1) return inFolders;
  const own = traceAt(path);
  const all = own ? [own] : tracesAmong(entries);
  return all.length > 0 ? all : [path];
}
