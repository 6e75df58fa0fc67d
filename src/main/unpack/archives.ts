import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { promisify } from 'node:util';
import { extract } from 'tar-stream';
import { type Entry, type Options, open as openZip, type ZipFile } from 'yauzl';
import { InputError } from '../../shared/base/input-error';
import type { Files } from '../../shared/formats/format';
import { checkLimit } from '../../shared/trace/limits';
import { checkUnpackedSize } from './gzip';

interface Member {
  name: string;
  size: number;
  content: AsyncIterable<Uint8Array>;
}

type Progress = (fraction: number) => void;

/** Only plain files are members, so no link can lead a later one out of the folder. */
async function writeMembers(members: AsyncIterable<Member>, archive: string, packed: number, folder: string) {
  let count = 0;
  let bytes = 0;
  mkdirSync(folder, { recursive: true });
  try {
    for await (const { name, size, content } of members) {
      bytes += size;
      checkLimit('files in one archive', ++count);
      checkLimit('bytes when unpacked', bytes);
      checkUnpackedSize(bytes, packed);
      const target = resolve(join(folder, name));
      const inside = relative(folder, target);
      if (inside === '' || inside.split(sep)[0] === '..' || isAbsolute(inside))
        throw new InputError(`${archive} holds a path that leads out of the archive; pack the trace's folder again.`);
      mkdirSync(dirname(target), { recursive: true });
      const descriptor = openSync(target, 'w');
      try {
        for await (const piece of content) writeFileSync(descriptor, piece);
      } finally {
        closeSync(descriptor);
      }
    }
    return true;
  } catch (error) {
    const isDiskFault = ['ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS'].includes((error as NodeJS.ErrnoException).code ?? '');
    if (error instanceof InputError || isDiskFault) throw error;
    if (count > 0) return false;
    throw new InputError(`${archive} cannot be unpacked (${(error as Error).message}); copy or pack it again.`);
  }
}

async function* tarMembers(files: Files, archive: string, progress: Progress): AsyncGenerator<Member> {
  async function* bytes() {
    let isCut = false;
    const onCut = () => {
      isCut = true;
    };
    for await (const piece of files.stream(archive, onCut)) {
      progress(piece.fraction);
      yield Buffer.from(piece.bytes);
    }
    if (isCut) throw new Error('it is cut short');
  }
  const entries = extract();
  // Its errors reach the loop below.
  pipeline(Readable.from(bytes(), { highWaterMark: 1 }), entries, () => {});
  for await (const entry of entries) {
    const { name, size = 0, type } = entry.header;
    if (type === 'file' || type === 'contiguous-file') yield { name, size, content: entry as Member['content'] };
    else entry.resume();
  }
}

async function* zipMembers(archive: string, progress: Progress): AsyncGenerator<Member> {
  const zip = await promisify<string, Options, ZipFile>(openZip)(archive, { lazyEntries: true, autoClose: false });
  const next = () =>
    new Promise<Entry | undefined>((resolve, reject) => {
      zip.removeAllListeners().on('entry', resolve).on('end', resolve).on('error', reject).readEntry();
    });
  try {
    for (let entry = await next(); entry; entry = await next()) {
      progress(zip.entriesRead / zip.entryCount);
      if (entry.fileName.endsWith('/')) continue;
      const content = await promisify<Entry, Readable>(zip.openReadStream).call(zip, entry);
      yield { name: entry.fileName, size: entry.uncompressedSize, content };
    }
  } finally {
    zip.close();
  }
}

const sizeOf = (files: Files, path: string) => files.status(path)?.size ?? 0;

export const unpack = {
  tar: (files: Files, archive: string, folder: string, progress: Progress) =>
    writeMembers(tarMembers(files, archive, progress), archive, sizeOf(files, archive), folder),
  zip: (files: Files, archive: string, folder: string, progress: Progress) =>
    writeMembers(zipMembers(archive, progress), archive, sizeOf(files, archive), folder),
};
