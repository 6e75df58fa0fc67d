import type { Table } from '../../trace/table';
import { waitPatterns } from '../waits/waits';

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

/**
 * Ticks by pattern of waiting: all, the part that the causes' own waiting explains, the part that was passed on, and
 * the cost for which the trace shows no reason.
 */
export type WaitingTotals = Record<'all' | 'indirect' | 'propagating' | 'unattributed', Float64Array>;

export function emptyTotals(): WaitingTotals {
  const [all, indirect, propagating, unattributed] = [0, 1, 2, 3].map(() => new Float64Array(waitPatterns.length));
  return { all, indirect, propagating, unattributed };
}

/** All short and long terms and the unattributed costs add up to all waiting except that in MPI_Finalize. */
export interface DelayCosts {
  totals: WaitingTotals;
  causes: Table<typeof causeSchema>;
}
