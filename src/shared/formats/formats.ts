import { InputError } from '../input-error';
import { type Candidate, type Files, type Format, readHead, type Source } from './format';
import { otf2 } from './otf2';

/** In the order in which they are asked. A new format is one folder, and one name here. */
export const formats: Format[] = [otf2];

const HEAD_BYTES = 1 << 16;

export function recognise(path: string, files: Files): { format: Format; source: Source } {
  const status = files.status(path);
  if (!status) throw new InputError(`${path} does not exist; check the path.`);
  if (!status.isFolder && status.size === 0)
    throw new InputError(`${path} is empty; check that the run finished and that the copy is complete.`);
  const candidate: Candidate = status.isFolder
    ? { path, entries: files.list(path), head: new Uint8Array(0) }
    : { path, entries: null, head: readHead(files, path, HEAD_BYTES) };
  for (const format of formats) {
    const source = format.recognise(candidate, files);
    if (source) return { format, source };
  }
  const known = formats.map(({ name }) => name).join(', ');
  throw new InputError(
    `${path} ${status.isFolder ? 'holds no' : 'is not a'} trace in a known format; open one of these: ${known}.`,
  );
}
