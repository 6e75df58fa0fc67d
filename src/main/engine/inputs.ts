import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { namesIn, orElse } from '../disk/housekeeping';
import { isIndexFolder } from './index-folder';
import { locate } from './locate';
import { splitPath } from './split-path';

/** What a command may replace: with `force` what it otherwise would not, but never one of its `inputs`. */
export interface Permission {
  force?: boolean;
  /** Paths as the user gave them: any file, or a trace, which stands for all of its files. */
  inputs: (string | undefined)[];
}

/** The same for all names of a file: through links, other mounts, or another case. Null if there is none. */
function fileIdOf(path: string): string | null {
  const stats = orElse(null, () => statSync(path, { bigint: true }));
  return stats && `${stats.dev}:${stats.ino}`;
}

/** None if the path is no trace. */
function filesOfTrace(path: string): string[] {
  if (isIndexFolder(path)) return namesIn(path).map((name) => join(path, name));
  try {
    return locate(path, '').source.files;
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** An output that is a folder stands for the files in it. */
export function refuseToReplaceInputs(outputs: string[], inputs: Permission['inputs']): void {
  const present = outputs.filter(fileIdOf);
  if (present.length === 0) return;
  const paths = inputs.flatMap((input) => (input ? splitPath(input).path : []));
  const read = new Set([...paths, ...paths.flatMap(filesOfTrace)].flatMap((path) => fileIdOf(path) ?? []));
  const replaced = present
    .flatMap((output) => [output, ...namesIn(output).map((name) => join(output, name))])
    .find((path) => read.has(fileIdOf(path) ?? ''));
  if (replaced)
    throw new InputError(`${replaced} is one of the files that are read, so it is not replaced; choose another name.`);
}

/** For the window, which has many traces open and exports none. */
export function refuseToReplaceTrace(output: string): void {
  const id = fileIdOf(output);
  if (id && [output, dirname(output)].flatMap(filesOfTrace).some((file) => fileIdOf(file) === id))
    throw new InputError(`${output} is part of a trace, so it is not replaced; choose another name.`);
}
