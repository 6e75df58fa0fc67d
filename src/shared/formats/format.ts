import type { LocationReader } from '../trace/builder';
import type { Definitions } from '../trace/definitions';
import type { Defects } from '../trace/health';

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

/** All that formats know of a file system. They join paths with "/", which every system accepts. */
export interface Files {
  /** `status` and `open` give null if nothing is there. */
  status(path: string): FileStatus | null;
  list(folder: string): string[];
  open(path: string): OpenFile | null;
}

/** What the user pointed at, as formats see it when they decide whether it is theirs. */
export interface Candidate {
  path: string;
  /** The names in it, if it is a folder. */
  entries: string[] | null;
  /** Its first bytes, if it is a file. */
  head: Uint8Array;
}

export interface Source {
  /** The same whichever of a trace's files or folders the user pointed at. */
  path: string;
  /** Every file that the trace is read from. If one changes, the trace is indexed again. */
  files: string[];
}

export interface PreparedTrace<Plan> {
  definitions: Definitions;
  defects: Defects;
  /** By location: roughly the bytes that reading it takes, to share out the work. */
  sourceBytes: ArrayLike<number>;
  /** Plain data for `reader`, which runs on other threads. */
  plan: Plan;
}

export interface Preparation {
  files: Files;
  /** An empty folder for what does not fit in memory. It lasts until all locations are read. */
  scratch: string;
  /** From 0 to 1. */
  progress(fraction: number): void;
}

/** Bytes in, builder calls out. All three steps throw an `InputError` for input that they cannot use. */
export interface Format<Plan = unknown> {
  name: string;
  /** Null if it is of another format. Decides by content, and quickly. */
  recognise(candidate: Candidate, files: Files): Source | null;
  /** Runs once. */
  prepare(source: Source, preparation: Preparation): PreparedTrace<Plan> | Promise<PreparedTrace<Plan>>;
  /** Runs once on each thread that indexes. */
  reader(definitions: Definitions, plan: Plan, files: Files): LocationReader;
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
