import type { DoubleColumn, IntColumn } from '../../trace/paged-column';
import type { LocatedTable, Table } from '../../trace/table';

/** Anything seen this often is part of the program's pattern. */
export const LEAST_REPEATS = 5;

/** `usualWait` is the lower quartile of the waiting in a site's calls, or 0 if it does not recur. */
export const siteSchema = { recurs: 'u8', usualWait: 'f64' } as const;

/**
 * A location's intervals between the same two sites. `site` is the second, and `path` its call path. Groups with the same
 * two call paths are of one `kind`, across all locations. `computing` is the part of `total` outside MPI. `spread` is the
 * upper quartile less the median. A group that `opens` the loop also has the interval after MPI_Init, which is not
 * in its `count`, `total` and `computing`.
 */
export const groupSchema = {
  kind: 'i32',
  site: 'i32',
  path: 'i32',
  count: 'i32',
  total: 'f64',
  computing: 'f64',
  median: 'f64',
  spread: 'f64',
  longest: 'f64',
  opens: 'u8',
} as const;

/**
 * What each location does again and again. An interval runs from the end of the waiting in one MPI call to the entry
 * of the next, so a stall inside MPI is part of it:
 *
 *     MPI_Waitall          compute, posts      MPI_Waitall
 *     ░░░░░░░░░░░▓▓▓▓██████████████████████████░░░▓▓▓▓
 *       waiting  ├───────── interval ─────────┤
 */
export interface CallIntervals {
  /** NONE for calls that are not MPI's. */
  siteOfCall: IntColumn;
  sites: Table<typeof siteSchema>;
  /**
   * Of the interval that each call ends. The group is NONE around a flush, and next to MPI_Init and MPI_Finalize unless
   * the program's loop begins there.
   */
  groupOfCall: IntColumn;
  lengthOfCall: DoubleColumn;
  groups: LocatedTable<typeof groupSchema>;
  kindCount: number;
}
