import type { Both } from '../../analysis/compare/names';
import { sumOf } from '../../base/lists';
import type { RankNumber } from '../../trace/definitions';
import type { Divergence } from './divergence';

export type CauseKind =
  /** A function of the program takes more or less time. */
  | 'computation'
  /** It takes about as much time in total, but others wait more or less for it. */
  | 'imbalance'
  /** The GPU kernels that a function launches take more or less time. */
  | 'kernels'
  /** One call differs. */
  | 'delay'
  /** A call of MPI or another runtime takes more or less time, apart from waiting. */
  | 'communication'
  /** The calls are as long as before, but wait for each other in another way. */
  | 'waiting'
  | 'iterations'
  /** Noise, and the changes that are too small to list. */
  | 'rest';

/** One reason why B's runtime differs from A's. */
export interface Cause {
  kind: CauseKind;
  /** The function, by its name in A if it has one there. Null for the time between calls, and where none applies. */
  region: string | null;
  /** Its name in A and in B. Null in a run that does not record it. */
  names: Both<string | null>;
  /** Whether only one run calls it, and the other has nothing in its place. */
  isInOneRun: boolean;
  /** The ranks on which it changed. Null if those are all, or if the runs do not show which. */
  ranks: RankNumber[] | null;
  /** What it adds to B's runtime. */
  seconds: number;
  /** Where it shows best. */
  place: Divergence | null;
}

const MOST_CAUSES = 8;
/** A cause is listed from this share of all changes together, and from this share of the runtime. */
export const LEAST_OF_CHANGES = 0.02;
export const LEAST_OF_RUNTIME = 0.001;

/** Those worth a line of their own, largest first. */
export function largestChanges<Change extends { seconds: number }>(
  changes: Change[],
  runtimes: Both<number>,
): Change[] {
  const size = ({ seconds }: Change) => Math.abs(seconds);
  const sorted = [...changes].sort((a, b) => size(b) - size(a)).slice(0, MOST_CAUSES);
  const least = Math.max(LEAST_OF_CHANGES * sumOf(sorted, size), LEAST_OF_RUNTIME * Math.min(...runtimes));
  return sorted.filter((change) => size(change) > least);
}

export const plainCause = (kind: CauseKind, seconds: number, names: Cause['names'] = [null, null]): Cause => ({
  kind,
  region: names[0] ?? names[1],
  names,
  isInOneRun: (names[0] === null) !== (names[1] === null),
  ranks: null,
  seconds,
  place: null,
});

/** Less than this share of the runtime is the rounding of sums. */
const ROUNDING = 1e-12;

/** Adds the line that makes the causes add up to the difference of the runtimes. */
export function withRest(causes: Cause[], [a, b]: Both<number>): Cause[] {
  const rest = b - a - sumOf(causes, ({ seconds }) => seconds);
  return Math.abs(rest) > ROUNDING * a ? [...causes, plainCause('rest', rest)] : causes;
}
