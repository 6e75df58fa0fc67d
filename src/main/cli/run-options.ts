import { Option } from 'commander';
import { InputError } from '../../shared/base/input-error';
import { type ExportTarget, exportTarget } from '../engine/export-target';
import type { Permission } from '../engine/inputs';
import { UsageError } from './exit';
import { optionParser } from './options';

export interface RunOptions {
  output?: string;
  force?: boolean;
  json?: boolean;
}

export const outputOption = () =>
  new Option('-o, --output <OUT>', 'write the run as a trace: NAME.otf2, or a folder for traces.otf2');
export const forceOption = () => new Option('--force', 'replace a trace of that name');

export function targetOf({ output, force }: RunOptions, inputs: Permission['inputs']): ExportTarget | null {
  if (output === undefined) return null;
  if (/\.json$/i.test(output))
    throw new UsageError('A run is written as OTF2; "idlewave convert" turns that into JSON.');
  return exportTarget(output, { force, inputs });
}

/** For an option that may be given several times. */
export function repeatable<Value>(parse: (text: string) => Value): (text: string, before?: Value[]) => Value[] {
  return (text, before = []) => [...before, optionParser(parse)(text)];
}

/** Names may hold "=" themselves, as C++ operators do. */
export function splitAssignment(text: string, example: string, at = text.lastIndexOf('=')): [string, string] {
  if (at < 1) throw new InputError(`Give a name and a value, such as ${example}.`);
  return [text.slice(0, at).trim(), text.slice(at + 1)];
}
