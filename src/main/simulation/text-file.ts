import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../shared/base/input-error';
import { decodeText, type TextFile } from '../../shared/text/decode-text';
import { formatBytes } from '../../shared/text/format';

export function readText(path: string, mostBytes: number): string {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new InputError(`${path} is a folder; name a file.`);
  if (stats.size > mostBytes)
    throw new InputError(`${path} is larger than ${formatBytes(mostBytes)}, which is the limit.`);
  return decodeText(readFileSync(path));
}

export const readTextFile = (path: string, mostBytes: number): TextFile => ({
  name: basename(path),
  text: readText(path, mostBytes),
});
