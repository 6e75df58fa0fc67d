import type { LocatedTable } from '../../trace/table';

/**
 * A location's intervals between the same two sites. `site` is the second. Groups with the same two call paths are of
 * one `kind`, across all locations. `computing` is the part of `total` outside MPI. `spread` is the upper quartile less the
 * median.
 */
export const groupSchema = {
  kind: 'i32',
  site: 'i32',
  count: 'i32',
  total: 'f64',
  computing: 'f64',
  median: 'f64',
  spread: 'f64',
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
  siteOfCall: Int32Array;
  /** By site: the lower quartile of its calls' waiting, or 0 if it does not recur. */
  usualWait: Float64Array;
  siteRecurs: Uint8Array;
  /**
   * Of the interval that each call ends. The group is NONE around a flush, and next to MPI_Init and MPI_Finalize unless
   * the program's loop begins there.
   */
  groupOfCall: Int32Array;
  lengthOfCall: Float64Array;
  groups: LocatedTable<typeof groupSchema>;
  kindCount: number;
}
