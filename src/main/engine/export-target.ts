import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { diskFiles } from '../disk/disk-files';
import { writeAtomically } from '../disk/write-atomically';
import { type Permission, refuseToReplaceInputs } from './inputs';

export interface ExportTarget {
  format: 'otf2' | 'json';
  folder: string;
  /** The file's name, or the archive's without its ending. */
  name: string;
  /** What opens the result. */
  path: string;
  /** Whether it may replace a trace of that name. */
  force: boolean;
}

const LOCATION_FILE = /^\d+\.(evt|def|snap)$/;

/** All that belongs to the trace, with the file that opens it last. Old markers would be taken for the new trace's. */
function namesOf({ format, name }: ExportTarget): string[] {
  return format === 'json' ? [name] : [name, `${name}.def`, `${name}.marker`, `${name}.otf2`];
}

/** A message names the first that is at fault, and people know a trace by the file that opens it. */
const pathsOf = (target: ExportTarget) =>
  namesOf(target)
    .map((name) => join(target.folder, name))
    .reverse();

/** Even with `force`, only a trace is replaced: `app.def` without `app.otf2` is somebody's own file. */
function checkRoom(target: ExportTarget): void {
  const hasTrace = diskFiles.status(target.path) !== null;
  for (const path of pathsOf(target)) {
    const status = diskFiles.status(path);
    if (!status) continue;
    const isEventFolder = target.format === 'otf2' && basename(path) === target.name;
    const holdsEvents = () => diskFiles.list(path).every((name) => LOCATION_FILE.test(name));
    if (isEventFolder ? !status.isFolder || !holdsEvents() : status.isFolder || !hasTrace)
      throw new InputError(
        `${path} already exists and is not part of a trace, so it is not replaced; choose another name.`,
      );
    if (!target.force) throw new InputError(`${path} exists; choose another name, or add --force to replace it.`);
  }
}

/** Where a trace is to be written: "NAME.json", "NAME.otf2", or a folder that gets "traces.otf2". */
export function exportTarget(given: string, { force = false, inputs }: Permission): ExportTarget {
  if (given === '-') throw new InputError('Traces cannot be written to standard output; name a file.');
  const ending = /\.([a-z]\w*)$/i.exec(basename(given))?.[1].toLowerCase();
  if (ending && ending !== 'json' && ending !== 'otf2' && !diskFiles.status(given)?.isFolder) {
    throw new InputError(`Traces cannot be written as .${ending}; end the name in .otf2 or .json.`);
  }
  const file = ending === 'json' || ending === 'otf2' ? resolve(given) : resolve(given, 'traces.otf2');
  const folder = dirname(file);
  const name = ending === 'json' ? basename(file) : basename(file).slice(0, -'.otf2'.length);
  const target: ExportTarget =
    ending === 'json'
      ? { format: 'json', folder, name, path: file, force }
      : { format: 'otf2', folder, name, path: join(folder, `${name}.otf2`), force };
  refuseToReplaceInputs(pathsOf(target), inputs);
  checkRoom(target);
  return target;
}

/** Lets `fill` write the trace into a staging folder, and puts it in place once it is whole. */
export async function writeTrace<Result>(
  target: ExportTarget,
  fill: (folder: string) => Promise<Result>,
): Promise<Result> {
  let result!: Result;
  await writeAtomically(target.folder, namesOf(target), async (staging) => {
    result = await fill(staging);
    // That may have taken minutes.
    checkRoom(target);
  });
  return result;
}
