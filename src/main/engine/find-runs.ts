import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { recognise } from '../../shared/formats/formats';
import { InputError } from '../../shared/input-error';
import { diskFiles } from './disk-files';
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

/** The runs in a folder that holds one in each subfolder or file. Any other path is taken for one run. */
export function findRuns(path: string): string[] {
  if (!diskFiles.status(path)?.isFolder || isIndexFolder(path)) return [traceAt(path) ?? path];
  const entries = readdirSync(path)
    .filter((name) => !name.startsWith('.'))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => join(path, name));
  const tracesAmong = (paths: string[]) => [...new Set(paths.flatMap((entry) => traceAt(entry) ?? []))];
  const inFolders = tracesAmong(entries.filter((entry) => diskFiles.status(entry)?.isFolder));
  if (inFolders.length > 1) return inFolders;
  const own = traceAt(path);
  const all = own ? [own] : tracesAmong(entries);
  return all.length > 0 ? all : [path];
}
