import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { diskFiles } from '../disk/disk-files';

export interface ExportTarget {
  format: 'otf2' | 'json';
  folder: string;
  /** The file's name, or the archive's without its ending. */
  name: string;
  /** What opens the result. */
  path: string;
}

const LOCATION_FILE = /^\d+\.(evt|def|snap)$/;

/**
 * Where a trace is to be written: "NAME.json", "NAME.otf2", or a folder that gets "traces.otf2". It refuses to
 * overwrite without `force`, and even then to replace a folder that is more than an archive's events.
 */
export function exportTarget(given: string, force: boolean): ExportTarget {
  if (given === '-') throw new InputError('Traces cannot be written to standard output; name a file.');
  const ending = /\.([a-z]\w*)$/i.exec(basename(given))?.[1].toLowerCase();
  if (ending && ending !== 'json' && ending !== 'otf2' && !diskFiles.status(given)?.isFolder) {
    throw new InputError(`Traces cannot be written as .${ending}; end the name in .otf2 or .json.`);
  }
  const path = ending === 'json' || ending === 'otf2' ? resolve(given) : resolve(given, 'traces.otf2');
  const format = ending === 'json' ? 'json' : 'otf2';
  const base = format === 'json' ? path : path.slice(0, -'.otf2'.length);
  const paths = format === 'json' ? [path] : [`${base}.otf2`, `${base}.def`, `${base}.marker`, base];
  for (const taken of paths) {
    const status = diskFiles.status(taken);
    const isEvents = () =>
      format === 'otf2' && taken === base && diskFiles.list(taken).every((name) => LOCATION_FILE.test(name));
    if (status && (status.isFolder ? !isEvents() : format === 'otf2' && taken === base))
      throw new InputError(`${taken} is in the way, and is no part of a trace; choose another name.`);
    if (status && !force) throw new InputError(`${taken} exists; choose another name, or add --force to replace it.`);
  }
  return {
    format,
    folder: dirname(path),
    name: basename(base),
    path: format === 'json' ? path : join(dirname(path), `${basename(base)}.otf2`),
  };
}
