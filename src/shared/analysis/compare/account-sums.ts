import type { LocationIndex, TimeRange } from '../../trace/definitions';
import type { Both } from './names';

/** One function's time between two matched steps, where at least one of the critical paths passes. */
export interface Entry {
  locations: Both<LocationIndex>;
  ranges: Both<TimeRange>;
  /** Without waiting. */
  seconds: Both<number>;
  /** How much of it lies on each run's critical path, from 0 to 1. */
  onPath: Both<number>;
  /** Whether one run makes more calls here of functions that both have. */
  hasExtraCalls: boolean;
}

/**
 * Where an account's figures lie in its part of an array. With thousands of functions, following objects would miss
 * the cache. The first five are pairs: for A's path and B's, or for the entries that are shorter and longer in B.
 */
export const Sum = {
  count: 0,
  seconds: 2,
  squaredSeconds: 4,
  twinChange: 6,
  squaredChanges: 8,
  entries: 10,
  /** A's location of the latest entry, and the change along both paths there. */
  location: 11,
  changeAtLocation: 12,
  /** An entry that changed by more than this is among the largest. */
  leastKept: 13,
} as const;

export const SUMS = 14;

/** By how much the entry changed, as far as a path passes through it. */
export const sizeOf = ({ seconds, onPath }: Entry) =>
  Math.abs(seconds[1] - seconds[0]) * Math.max(onPath[0], onPath[1]);

export const changeAlongBoth = ({ seconds, onPath }: Entry) => (seconds[1] - seconds[0]) * (onPath[0] + onPath[1]);

/** Whether there is nothing to note of the entry but its sums. */
export const isOrdinary = (sums: Float64Array, at: number, entry: Entry) =>
  sums[at + Sum.location] === entry.locations[0] &&
  sums[at + Sum.entries] > 0 &&
  sizeOf(entry) <= sums[at + Sum.leastKept];

export function addToSums(sums: Float64Array, at: number, entry: Entry, times: number): void {
  const { seconds, onPath } = entry;
  const change = seconds[1] - seconds[0];
  for (let side = 0; side < 2; side++) {
    const weight = times * onPath[side];
    sums[at + Sum.count + side] += weight;
    sums[at + Sum.seconds + side] += weight * seconds[side];
    sums[at + Sum.squaredSeconds + side] += weight * seconds[side] * seconds[side];
    sums[at + Sum.twinChange + side] += weight * change;
  }
  const alongBoth = changeAlongBoth(entry);
  sums[at + Sum.squaredChanges + (change > 0 ? 1 : 0)] += times * alongBoth * alongBoth;
  sums[at + Sum.entries] += times;
  sums[at + Sum.changeAtLocation] += times * alongBoth;
}
