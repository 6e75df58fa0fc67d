import { groupBy } from '../../base/lists';
import { type Candidate, type Files, type Format, HEAD_BYTES, readHead, SeveralTraces, type Source } from '../format';
import { nameRankFolders, nameSeparateRuns, patternOf, ranksInNames } from '../numbered-names';

export interface Recognised {
  format: Format;
  source: Source;
}

/** In a folder with more entries than this, only files with the endings of ranks are looked into. */
const MOST_ENTRIES = 200;
/** idlewave signs its files within these. */
const SIGNED_BYTES = 4096;

/** Unpacking a file leaves both, and file managers name copies "rank0 (1).json" or "rank0 copy.json". */
const originalOf = (name: string) => name.replace(/\.gz$/i, '').replace(/( \(\d+\)|( -)? copy( \d+)?)(?=\.)/i, '');

export function isOwnOutput(path: string, formats: Format[], files: Files): boolean {
  if (!/\.(json|otf2)$/i.test(path) || files.status(path)?.isFolder !== false) return false;
  const head = readHead(files, path, SIGNED_BYTES);
  return formats.some((format) => format.isOwnOutput?.(head));
}

/** Finds the one trace in a folder, among logs, copies and exports. */
export class FolderSearch {
  constructor(
    private readonly files: Files,
    private readonly formats: Format[],
    /** Profiles and archives, which usually repeat a trace that lies beside them. */
    private readonly secondary: Format[],
    private readonly ask: (candidate: Candidate) => Recognised | null,
  ) {}

  find(folder: string): Recognised | null {
    const entries = this.files.list(folder).filter((name) => !name.startsWith('.'));
    const own = entries.filter((name) => isOwnOutput(`${folder}/${name}`, this.formats, this.files));
    const recorded = withoutOutputs(entries, own);
    const found = this.ask({ path: folder, entries: recorded, head: new Uint8Array(0) });
    return found ?? this.inFiles(folder, recorded) ?? this.inRankFolders(folder, recorded) ?? this.inOwn(folder, own);
  }

  /** A folder that idlewave was told to write has "traces.otf2". Other outputs came there later. */
  private inOwn(folder: string, own: string[]): Recognised | null {
    const archives = own.filter((name) => /\.otf2$/i.test(name));
    const names = own.includes('traces.otf2') ? ['traces.otf2'] : archives.length > 0 ? archives : own;
    return onlyOne(folder, this.tracesAmong(folder, names));
  }

  private inFiles(folder: string, names: string[]): Recognised | null {
    const traces = this.tracesAmong(folder, names);
    // "rank0.json.bak" is no rank, and a few bytes of a log may look like Perfetto's packets.
    const main = traces.filter(
      ({ format, source }) => !this.secondary.includes(format) && (format.rankFiles?.ending.test(source.path) ?? true),
    );
    return this.ofRanks(folder, names, main) ?? onlyOne(folder, main.length > 0 ? main : traces);
  }

  private inRankFolders(folder: string, entries: string[]): Recognised | null {
    const folders = entries.filter((name) => this.files.status(`${folder}/${name}`)?.isFolder);
    const ofRanks = groupBy(folders, patternOf).filter(nameRankFolders).flat();
    const inside = ofRanks.map((own) => this.files.list(`${folder}/${own}`).map((name) => `${own}/${name}`));
    const names = inside.flat().filter((name) => !isOwnOutput(`${folder}/${name}`, this.formats, this.files));
    const found = this.ofRanks(folder, names, this.tracesAmong(folder, names));
    const empty = ofRanks.filter((_, at) => inside[at].length === 0).map((own) => `${folder}/${own}`);
    found?.source.unreadable?.push(...empty);
    return found;
  }

  /** One trace of all the files, if they are the ranks of a run. */
  private ofRanks(folder: string, entries: string[], traces: Recognised[]): Recognised | null {
    const format = traces[0]?.format;
    if (!format?.rankFiles || traces.some((trace) => trace.format !== format)) return null;
    const { ending, needRankNames } = format.rankFiles;
    const found = new Set(traces.map(({ source }) => source.path.slice(folder.length + 1)));
    const names = [...found].filter((name) => ending.test(name));
    const patterns = new Set(names.map(patternOf));
    const read = new Set(names.map(originalOf));
    const isEmpty = (name: string) => ending.test(name) && this.files.status(`${folder}/${name}`)?.size === 0;
    const unreadable = entries.filter(
      (name) => !read.has(originalOf(name)) && (patterns.has(patternOf(name)) || isEmpty(name)),
    );
    const all = [...names, ...unreadable];
    if (names.length === 0 || nameSeparateRuns(all)) return null;
    if (needRankNames && (all.length === 1 || !ranksInNames(all))) return null;
    const pathOf = (name: string) => `${folder}/${name}`;
    return { format, source: { path: folder, files: names.map(pathOf), unreadable: unreadable.map(pathOf) } };
  }

  private tracesAmong(folder: string, names: string[]): Recognised[] {
    const { files } = this;
    const isWorthReading = (name: string) =>
      names.length <= MOST_ENTRIES || this.formats.some(({ rankFiles }) => rankFiles?.ending.test(name));
    const found = new Map<string, Recognised>();
    // Shorter names first, so that an original comes before its copies.
    for (const name of names.filter(isWorthReading).sort((one, other) => one.length - other.length)) {
      const path = `${folder}/${name}`;
      if (/(^|\/)\./.test(name) || files.status(path)?.isFolder !== false) continue;
      const trace = this.ask({ path, entries: null, head: files.head(path, HEAD_BYTES) });
      const key = trace && originalOf(trace.source.path.slice(folder.length));
      if (key && !found.has(key)) found.set(key, trace);
    }
    const formats = [...new Set([...found.values()].map(({ format }) => format))];
    const isSideFile = ({ format, source }: Recognised) =>
      formats.some((other) => other !== format && other.sideFiles?.test(source.path));
    return [...found.values()]
      .filter((trace) => !isSideFile(trace))
      .sort((one, other) => (one.source.path < other.source.path ? -1 : 1));
  }
}

/** An OTF2 archive is NAME.otf2, NAME.def, NAME.marker and the folder NAME. */
function withoutOutputs(entries: string[], own: string[]): string[] {
  const archives = own.filter((name) => /\.otf2$/i.test(name)).map((name) => name.slice(0, -'.otf2'.length));
  const parts = new Set([...own, ...archives.flatMap((name) => [name, `${name}.def`, `${name}.marker`])]);
  return entries.filter((name) => !parts.has(name));
}

function onlyOne(folder: string, traces: Recognised[]): Recognised | null {
  if (traces.length <= 1) return traces[0] ?? null;
  throw new SeveralTraces(
    folder,
    traces.map(({ source }) => source.path),
  );
}
