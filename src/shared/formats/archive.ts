import { InputError } from '../base/input-error';
import { addDefect } from '../trace/health';
import { baseName, type Files, type Format, recogniseByHead, type Source, textOf } from './format';

interface ArchivePlan {
  format: string;
  plan: unknown;
}

export const isTar = (head: Uint8Array): boolean => textOf(head.subarray(257, 262)) === 'ustar';
const isZip = (head: Uint8Array) => textOf(head.subarray(0, 4)) === 'PK\x03\x04';

/** macOS adds entries of its own to an archive. */
const visibleIn = (files: Files, folder: string) => files.list(folder).filter((name) => !/^(\.|__MACOSX$)/.test(name));

/** A tar or zip archive that holds a trace in one of the other formats. */
export function archiveOf(
  formatNamed: (name: string) => Format,
  recognise: (path: string, files: Files) => { format: Format; source: Source },
): Format<ArchivePlan> {
  const archive: Format<ArchivePlan> = {
    name: 'tar or zip archive',
    recognise: recogniseByHead((head) => isTar(head) || isZip(head)),

    async prepare({ path }, preparation) {
      const { files, scratch, progress } = preparation;
      const folder = `${scratch}/unpacked`;
      const kind = isZip(files.head(path, 1024)) ? 'zip' : 'tar';
      const isWhole = await files.unpack(path, kind, folder, (fraction) => progress(fraction / 2));
      let top = folder;
      for (let names = visibleIn(files, top); names.length === 1; names = visibleIn(files, top)) {
        if (!files.status(`${top}/${names[0]}`)?.isFolder) break;
        top = `${top}/${names[0]}`;
      }
      try {
        const { format, source } = recognise(top, files);
        if (format === archive) throw new InputError(`${path} holds another archive; unpack it first.`);
        const prepared = await format.prepare(source, {
          ...preparation,
          progress: (fraction) => progress(0.5 + fraction / 2),
        });
        if (!isWhole) addDefect(prepared.defects, 'truncatedFile', baseName(path));
        return { ...prepared, plan: { format: format.name, plan: prepared.plan } };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (!isWhole)
          throw new InputError(`${path} is cut short or damaged, and too little of its trace is left; copy it again.`);
        throw new InputError(error.message.replaceAll(folder, path));
      }
    },

    reader: (definitions, { format, plan }, files) => formatNamed(format).reader(definitions, plan, files),
  };
  return archive;
}
