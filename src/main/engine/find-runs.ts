import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { SeveralTraces } from '../../shared/formats/format';
import { nameRankFolders, patternOf } from '../../shared/formats/numbered-names';
import { recognise, UnknownFormat, wasWrittenByIdlewave } from '../../shared/formats/registry/formats';
import type { FoundRuns } from '../../shared/rpc/services';
import { diskFiles } from '../disk/disk-files';
import { isIndexFolder } from './index-folder';

/** The file that stands for the trace at a path, or else why there is no one trace. */
function lookAt(path: string): string | InputError {
  try {
    return isIndexFolder(path) ? path : recognise(path, diskFiles).source.path;
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

export function traceAt(path: string): string | null {
  const found = lookAt(path);
  return typeof found === 'string' ? found : null;
}

const isFolder = (path: string) => diskFiles.status(path)?.isFolder === true;

function entriesOf(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => join(folder, name));
}

/** An entry of a series' folder, with its runs. `faults` say why it, or a part of it, holds none. */
interface Entry {
  path: string;
  runs: string[];
  faults: InputError[];
}

/** A job's folder may hold several repetitions, and tracers make a folder of their own inside it. */
function entryAt(path: string, mayDescend = true): Entry {
  const found = lookAt(path);
  if (typeof found === 'string') return { path, runs: [found], faults: [] };
  const holdsMore = found instanceof SeveralTraces || (mayDescend && found instanceof UnknownFormat && isFolder(path));
  if (!holdsMore) return { path, runs: [], faults: [found] };
  const inside = entriesOf(path).map((inner) => entryAt(inner, false));
  const runs = [...new Set(inside.flatMap((entry) => entry.runs))];
  const faults = faultsAmong(inside);
  return { path, runs, faults: runs.length + faults.length > 0 ? faults : [found] };
}

/** Those of broken traces, and of entries that are named like the runs but hold none. Logs and plots are no fault. */
function faultsAmong(entries: Entry[]): InputError[] {
  const patternAt = ({ path }: Entry) => patternOf(basename(path));
  const ofRuns = new Set(entries.filter(({ runs }) => runs.length > 0).map(patternAt));
  const faults = entries.flatMap((entry) =>
    entry.faults.filter((fault) => !(fault instanceof UnknownFormat) || ofRuns.has(patternAt(entry))),
  );
  return [...new Map(faults.map((fault) => [fault.message, fault])).values()];
}

/** The runs in a folder that holds one in each subfolder or file. Any other path is taken for one run. */
export function findRuns(path: string): FoundRuns {
  const own = traceAt(path);
  if (!isFolder(path) || isIndexFolder(path)) return { runs: [own ?? path], warnings: [] };
  const paths = entriesOf(path);
  const isRecorded = (run: string) => !wasWrittenByIdlewave(run, diskFiles);
  if (own) {
    const folders = paths.filter((inner) => isFolder(inner) && !isIndexFolder(inner));
    const inFolders = folders.flatMap((folder) => entryAt(folder).runs).filter((run) => run !== own);
    const isSeries = inFolders.filter((run) => isRecorded(run) || !isRecorded(own)).length > 1;
    if (!isSeries || nameRankFolders(folders.map((folder) => basename(folder)))) return { runs: [own], warnings: [] };
  }
  const entries = paths.map((inner) => entryAt(inner));
  const inFolders = entries.filter((entry) => isFolder(entry.path));
  const counted = inFolders.flatMap(({ runs }) => runs.filter(isRecorded)).length > 1 ? inFolders : entries;
  const all = [...new Set(counted.flatMap(({ runs }) => runs))];
  const runs = all.some(isRecorded) ? all.filter(isRecorded) : all;
  const warnings = [
    ...faultsAmong(counted).map(({ message }) => `A run is left out. ${message}`),
    ...all
      .filter((run) => !runs.includes(run))
      .map(
        (run) =>
          `${run} is left out, since idlewave wrote it and the other runs are recorded. To include it, give its own path.`,
      ),
  ];
  return { runs: runs.length > 0 ? runs : [path], warnings };
}
