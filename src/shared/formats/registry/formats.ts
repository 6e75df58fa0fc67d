import { InputError } from '../../base/input-error';
import { archiveOf } from '../archive';
import { chrome } from '../chrome';
import { cube } from '../cube';
import { discostic } from '../discostic';
import { type Candidate, type Files, type Format, HEAD_BYTES, isGzip, textOf } from '../format';
import { nsight } from '../nsight';
import { howToExport } from '../nsight/other-files';
import { otf2 } from '../otf2';
import { paje } from '../paje';
import { paraver } from '../paraver';
import { perfetto } from '../perfetto';
import { rocprof } from '../rocprof';
import { xplane } from '../xplane';
import { FolderSearch, isOwnOutput, type Recognised } from './folder';

const traceFormats: Format[] = [otf2, paraver, paje, discostic, rocprof, chrome, cube, nsight, xplane, perfetto];
const archive = archiveOf(formatNamed, recognise);

/** In the order in which they are asked. A new format is one folder, and one name here. */
const formats: Format[] = [...traceFormats, archive];

/** The path holds nothing that looks like a trace, not even a damaged one. */
export class UnknownFormat extends InputError {}

export function formatNamed(name: string): Format {
  return formats.find((format) => format.name === name) as Format;
}

function ask(candidate: Candidate, files: Files): Recognised | null {
  for (const format of formats) {
    const source = format.recognise(candidate, files);
    if (source) return { format, source };
  }
  return null;
}

function whyUnknown({ path, entries, head }: Candidate): string {
  if (isGzip(head)) return `${path} is a damaged gzip file; copy it again.`;
  if (head[0] + head[1] === 0xff + 0xfe) return `${path} is saved as UTF-16; save it as UTF-8.`;
  if (/^[#%][^\n]*\r[^\n]+$/.test(textOf(head)))
    return `${path} ends its lines with carriage returns alone; save it with Unix or Windows line ends.`;
  if (/^\s*\[[\s,]*\]?\s*$/.test(textOf(head)))
    return `${path} holds no events to show; check that the run finished and that the copy is complete.`;
  const known = traceFormats.map(({ name }) => name).join(', ');
  return `${path} ${entries ? 'holds no' : 'is not a'} trace in a known format; open one of these: ${known}.`;
}

export function recognise(path: string, files: Files): Recognised {
  const status = files.status(path);
  if (!status) throw new InputError(`${path} does not exist; check the path.`);
  const candidate: Candidate = status.isFolder
    ? { path, entries: files.list(path), head: new Uint8Array(0) }
    : { path, entries: null, head: status.size === 0 ? new Uint8Array(0) : files.head(path, HEAD_BYTES) };
  if (!status.isFolder && candidate.head.length === 0)
    throw new UnknownFormat(`${path} is empty; check that the run finished and that the copy is complete.`);
  const search = new FolderSearch(files, formats, [cube, archive], (inside) => ask(inside, files));
  const found = status.isFolder ? search.find(path) : ask(candidate, files);
  if (!found) throw new UnknownFormat(howToExport(candidate) ?? whyUnknown(candidate));
  return found;
}

export const wasWrittenByIdlewave = (path: string, files: Files): boolean => isOwnOutput(path, formats, files);
