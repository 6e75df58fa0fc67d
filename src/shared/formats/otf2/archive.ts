import { InputError } from '../../base/input-error';
import { type Candidate, type Files, readHead, SeveralTraces, type Source } from '../format';
import { isAnchor } from './anchor';

// An archive is NAME.otf2 (the anchor), NAME.def, and a folder NAME with an .evt and a .def file for each location.

const ANCHOR_BYTES = 7;
const isLocationFile = (name: string) => /^\d+\.(evt|def)$/.test(name);

/** The anchor's path without its ending. */
export function archiveBase(anchorPath: string): string {
  return anchorPath.replace(/\.otf2$/i, '');
}

function isAnchorFile(files: Files, path: string): boolean {
  return files.status(path)?.isFolder === false && isAnchor(readHead(files, path, ANCHOR_BYTES));
}

function findAnchor({ path, entries, head }: Candidate, files: Files): string | null {
  if (isAnchor(head)) return path;
  const inside = (entries ?? []).filter((name) => /\.otf2$/i.test(name) && isAnchorFile(files, `${path}/${name}`));
  if (inside.length > 1)
    throw new SeveralTraces(
      path,
      inside.map((name) => `${path}/${name}`),
    );
  if (inside.length === 1) return `${path}/${inside[0]}`;
  // People also point at the folder of locations, at a file in it, or at the definitions.
  const beside = `${entries ? path : path.replace(/([\\/]\d+\.(evt|def)|\.def)$/, '')}.otf2`;
  return isAnchorFile(files, beside) ? beside : null;
}

/** A tracer writes its anchor and definitions last, so a killed job leaves only the rest. */
function isKilledJob({ path, entries }: Candidate, files: Files): boolean {
  if (!entries) return false;
  if (entries.some(isLocationFile)) return true;
  if (entries.includes('scorep.cfg') && !entries.some((name) => name.endsWith('.cubex'))) return true;
  const folders = entries.slice(0, 100).filter((name) => files.status(`${path}/${name}`)?.isFolder);
  return folders.some((name) => files.list(`${path}/${name}`).some(isLocationFile));
}

export function recogniseArchive(candidate: Candidate, files: Files): Source | null {
  const anchor = findAnchor(candidate, files);
  if (!anchor) {
    if (!isKilledJob(candidate, files)) return null;
    throw new InputError(
      `${candidate.path} is missing its anchor (.otf2) and definition (.def) files, which the tracer writes when the program ends: ` +
        'the job was probably killed, so record it again and let it finish.',
    );
  }
  const base = archiveBase(anchor);
  const hasFolder = files.status(base)?.isFolder;
  const missing = [
    !files.status(`${base}.def`) && `the definitions ${base}.def`,
    !hasFolder && `the folder of events ${base}`,
  ].filter(Boolean);
  if (missing.length > 0)
    throw new InputError(`This OTF2 archive is missing ${missing.join(' and ')}; copy the whole archive.`);
  const locationFiles = files
    .list(base)
    .filter(isLocationFile)
    .map((name) => `${base}/${name}`);
  const markers = files.status(`${base}.marker`) ? [`${base}.marker`] : [];
  return { path: anchor, files: [anchor, `${base}.def`, ...markers, ...locationFiles] };
}
