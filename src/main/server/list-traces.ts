import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { TraceList } from '../../shared/rpc/services';
import { orElse } from '../disk/housekeeping';
import { traceAt } from '../engine/find-runs';
import { isIndexFolder } from '../engine/index-folder';

const TRACE_NAME = /\.(otf2|prv|paje|trace|pftrace|perfetto-trace|cubex|xplane\.pb|nsys-rep)(\.gz)?$/i;
/** Most such files beside a run are no traces, so they are looked into. */
const DOUBTFUL_NAME = /\.(json|sqlite)(\.gz)?$/i;
/** A scratch folder may hold millions of files, and the dialog should not wait for them. */
const LIMITS = { depth: 4, paths: 5000 };

const byName = new Intl.Collator('en', { numeric: true }).compare;
const isTrace = (path: string) => orElse(null, () => traceAt(path)) === path;

/** Level by level, so that the limit leaves out the deepest. */
export async function listTracesIn(folders: string[], limits = LIMITS): Promise<TraceList> {
  const paths: string[] = [];
  let level = folders;
  for (let depth = 0; depth <= limits.depth; depth++) {
    const below: string[] = [];
    for (const folder of level) {
      if (paths.length > limits.paths) break;
      if (isIndexFolder(folder)) {
        paths.push(folder);
        continue;
      }
      // A folder that cannot be read holds nothing that could be opened.
      const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
      const names = new Set(entries.map(({ name }) => name.toLowerCase()));
      const files: string[] = [];
      for (const entry of entries.sort((a, b) => byName(a.name, b.name))) {
        const { name } = entry;
        const path = join(folder, name);
        const holdsEventFiles = names.has(`${name.toLowerCase()}.otf2`);
        if (name.startsWith('.') || holdsEventFiles) continue;
        if (entry.isDirectory()) below.push(path);
        else if (
          entry.isFile() &&
          files.length <= limits.paths &&
          (TRACE_NAME.test(name) || (DOUBTFUL_NAME.test(name) && isTrace(path)))
        )
          files.push(path);
      }
      const holdsRanks = files.length > 1 && isTrace(folder);
      paths.push(...(holdsRanks ? [folder] : []), ...files);
    }
    level = below;
  }
  return { paths: paths.slice(0, limits.paths), isComplete: paths.length <= limits.paths && level.length === 0 };
}
