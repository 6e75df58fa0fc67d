import { InputError } from '../base/input-error';
import type { LocationReader } from '../trace/builder';
import type { Definitions } from '../trace/definitions';
import type { Defects } from '../trace/health';
import type { KernelPattern } from '../trace/kernel-patterns';

export interface OpenFile {
  size: number;
  /** Fills `into` from `position`, and returns the bytes read: fewer only at the end of the file. */
  read(into: Uint8Array, position: number): number;
  close(): void;
}

export interface FileStatus {
  isFolder: boolean;
  size: number;
  modified: number;
}

export interface Piece {
  /** Valid until the next piece is asked for. */
  bytes: Uint8Array;
  /** How much of the file has been read, from 0 to 1. */
  fraction: number;
}

/** An SQLite file, opened for reading. */
export interface Database {
  /** It is shorter than its header says. */
  isCut: boolean;
  /** `value` is the query's parameter. Throws a `DamagedDatabase` at the first row that cannot be read. */
  rows<Row>(sql: string, value?: number | string): Iterable<Row>;
  close(): void;
}

export class DamagedDatabase extends InputError {}

/** All that formats know of a file system. They join paths with "/", which every system accepts. */
export interface Files {
  /** `status` and `open` give null if nothing is there. */
  status(path: string): FileStatus | null;
  list(folder: string): string[];
  open(path: string): OpenFile | null;
  /** Creates the file if need be. */
  append(path: string, bytes: Uint8Array): void;
  /** `head` and `stream` see through gzip. `onCut` is called if the compressed data breaks off. */
  head(path: string, length: number): Uint8Array;
  stream(path: string, onCut: () => void): AsyncIterable<Piece>;
  /** Unpacks zlib, gzip or zstd data, or gives null if it is damaged. */
  inflate(bytes: Uint8Array): Uint8Array | null;
  /** Sees through gzip, and writes only in `scratch`. */
  openDatabase(path: string, scratch: string): Promise<Database>;
  /** Writes the files of a tar or zip archive into a folder. False if the archive breaks off. */
  unpack(archive: string, kind: 'tar' | 'zip', folder: string, progress: (fraction: number) => void): Promise<boolean>;
}

/** What the user pointed at, as formats see it when they decide whether it is theirs. */
export interface Candidate {
  path: string;
  /** The names in it, if it is a folder. */
  entries: string[] | null;
  /** Its first bytes, if it is a file. Those of a gzipped file are unpacked. */
  head: Uint8Array;
}

export interface Source {
  /** The same whichever of a trace's files or folders the user pointed at. */
  path: string;
  /** Every file that the trace is read from. If one changes, the trace is indexed again. */
  files: string[];
  /** For `Preparation`. The engine adds them. */
  kernelPatterns?: KernelPattern[];
  /** Files that are named like those of its ranks, but hold no trace. */
  unreadable?: string[];
}

export interface PreparedTrace<Plan> {
  definitions: Definitions;
  defects: Defects;
  /** By location: roughly the bytes that reading it takes, to share out the work. */
  sourceBytes: ArrayLike<number>;
  /** Plain data for `reader`, which runs on other threads. */
  plan: Plan;
}

/** Some of a file's bytes, and the numbers that its scan found in them. Both lie in shared memory. */
export interface Batch<Note = unknown> {
  bytes: Uint8Array;
  rows: Int32Array;
  note: Note;
}

/** How many batches may wait to be read. One with more than the usual bytes waits alone. */
export const BATCHES_AHEAD = 8;
export const USUAL_BATCH_BYTES = 1 << 20;

/** A first pass over a source, which needs to know nothing of the trace. Gives the byte at which the file breaks off. */
export type Scan<Note = unknown> = (
  source: Source,
  preparation: Pick<Preparation, 'files' | 'progress'>,
  use: (batch: Batch<Note>) => void | Promise<void>,
) => Promise<number | null>;

export interface Preparation {
  files: Files;
  /** An empty folder for what does not fit in memory. It lasts until all locations are read. */
  scratch: string;
  /** From 0 to 1. */
  progress(fraction: number): void;
  /** The user's additions to the table of communication kernels. */
  kernelPatterns?: KernelPattern[];
  /** Stands in for the format's `scan`, if another thread runs that. */
  receive?(use: (batch: Batch) => void): ReturnType<Scan>;
}

/** Bytes in, builder calls out. All three steps throw an `InputError` for input that they cannot use. */
export interface Format<Plan = unknown> {
  name: string;
  /** Null if it is of another format. Decides by content, and quickly. */
  recognise(candidate: Candidate, files: Files): Source | null;
  /** Whether idlewave wrote the file that begins so. In a folder, such a file gives way to a recording. */
  isOwnOutput?(head: Uint8Array): boolean;
  /** If a run may have a file for each rank: how those end, and whether their names must show that they are ranks. */
  rankFiles?: { ending: RegExp; needRankNames: boolean };
  /** The names of files in other formats that the same tool writes beside its own, with no more than the same events. */
  sideFiles?: RegExp;
  /** If `prepare` takes the source's bytes from this, through `readBatches`, the two can run at the same time. */
  scan?: Scan;
  /** Runs once. */
  prepare(source: Source, preparation: Preparation): PreparedTrace<Plan> | Promise<PreparedTrace<Plan>>;
  /** Runs once on each thread that indexes. */
  reader(definitions: Definitions, plan: Plan, files: Files): LocationReader;
  /** A quicker `reader`, for the first picture: it gives the same times and calls, and may leave out all else. */
  skimmer?(definitions: Definitions, plan: Plan, files: Files): LocationReader;
}

export function readHead(files: Files, path: string, length: number): Uint8Array {
  const file = files.open(path);
  if (!file) return new Uint8Array(0);
  try {
    const head = new Uint8Array(Math.min(length, file.size));
    return head.subarray(0, file.read(head, 0));
  } finally {
    file.close();
  }
}

export const HEAD_BYTES = 1 << 16;

export const baseName = (path: string): string => path.replace(/.*[\\/]/, '');

/** What a source's files are called in messages: "rank0.json", or "rank0/trace.json" in a folder for each rank. */
export const nameWithin = ({ path }: Source, file: string): string =>
  file === path ? baseName(file) : file.slice(path.length + 1);

export const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

/** Without a byte-order mark. */
export const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** For a format whose trace is one file, which is known by its first bytes. */
export function recogniseByHead(matches: (head: Uint8Array) => boolean): Format['recognise'] {
  return ({ path, entries, head }) => (!entries && matches(head) ? { path, files: [path] } : null);
}

const TYPICAL_COMPRESSION = 15;

/** An estimate, for a gzipped file. */
export function unpackedSize(files: Files, path: string): number {
  return (files.status(path)?.size ?? 0) * (isGzip(readHead(files, path, 2)) ? TYPICAL_COMPRESSION : 1);
}

export class SeveralTraces extends InputError {
  constructor(folder: string, paths: string[]) {
    const names = paths.map((path) => path.slice(folder.length + 1));
    const list = names.slice(0, 5).join(', ') + (names.length > 5 ? ', …' : '');
    super(`${folder} holds several traces (${list}); open one of these files.`);
  }
}
