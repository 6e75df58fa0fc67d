import { readFileSync, statSync } from 'node:fs';
import { formatBytes } from '../../shared/format';
import { InputError } from '../../shared/input-error';

/** UTF-8, or UTF-16 with its byte order mark, as Windows tools write it. */
export function readText(path: string, mostBytes: number): string {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new InputError(`${path} is a folder; name a file.`);
  if (stats.size > mostBytes)
    throw new InputError(`${path} is larger than ${formatBytes(mostBytes)}, which is the limit.`);
  const bytes = readFileSync(path);
  return new TextDecoder({ 255: 'utf-16le', 254: 'utf-16be' }[bytes[0]]).decode(bytes);
}
