import type { Table } from '../trace/table';
import { tableNames } from '../trace/tables';

/**
 * Exact sums over a run of whole step pages, a row for each path that was active in it. `calls` counts enters;
 * the extremes are the inclusive durations of the calls that ended in the run (0 and 0 if none did).
 */
export const statisticsSchema = {
  path: 'i32',
  exclusive: 'f64',
  calls: 'f64',
  shortest: 'f64',
  longest: 'f64',
} as const;

export type Statistics = Table<typeof statisticsSchema>;

export const pageKinds = ['steps', 'statistics', ...tableNames] as const;
export type PageKind = (typeof pageKinds)[number];

/**
 * A block's pages, by location, then kind, then time. `start` and `end` are raw times. A page of steps begins in
 * `path` and never rises above `leastDepth`; a page of statistics covers the next `stepPages` pages of steps.
 */
export const pageSchema = {
  slot: 'i32',
  offset: 'f64',
  bytes: 'f64',
  rows: 'i32',
  start: 'f64',
  end: 'f64',
  path: 'i32',
  leastDepth: 'i32',
  stepPages: 'i32',
} as const;

export type Pages = Table<typeof pageSchema>;

/** The sort key of a page. `member` counts locations from the block's first. */
export function slotOf(member: number, kind: PageKind): number {
  return member * pageKinds.length + pageKinds.indexOf(kind);
}

/** A file of an index. Memory stands in for it in tests. */
export interface ReadableStore {
  /** The bytes may change with the next read of any store. */
  read(offset: number, length: number): Uint8Array;
}

export interface WritableStore extends ReadableStore {
  append(bytes: Uint8Array): void;
}
