import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../../shared/decode-text';
import { formatBytes } from '../../shared/format';
import { InputError } from '../../shared/input-error';

export function readText(path: string, mostBytes: number): string {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new InputError(`${path} is a folder; name a file.`);
  if (stats.size > mostBytes)
    throw new InputError(`${path} is larger than ${formatBytes(mostBytes)}, which is the limit.`);
  return decodeText(readFileSync(path));
}
