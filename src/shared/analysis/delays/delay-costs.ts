import type { Table } from '../../trace/table';

/**
 * The waiting that a location's excess time in a shared path caused: at once (`shortTerm`), and through the waits that
 * those caused in turn (`longTerm`). `wait` is the row of `waits` through which it cost most, `ticksOfWait` how much.
 * Apart from those, `idleThreads` is how long it left workers idle: by being serial code, or by making their master wait.
 * A row with only that has no `wait`.
 */
export const causeSchema = {
  location: 'i32',
  path: 'i32',
  shortTerm: 'f64',
  longTerm: 'f64',
  idleThreads: 'f64',
  wait: 'i32',
  ticksOfWait: 'f64',
} as const;

/** Durations are ticks, summed over locations. All short and long terms and `unattributed` add up to `explained`. */
export interface DelayCosts {
  /** All waiting except that in MPI_Finalize, which is `shutdown`. */
  explained: number;
  unattributed: number;
  shutdown: number;
  causes: Table<typeof causeSchema>;
  /** By row of `waits`: the share that its cause's own waiting explains, the share that it passed on, and all the waiting that followed from it. */
  indirectShare: Float32Array;
  propagatingShare: Float32Array;
  caused: Float32Array;
}
