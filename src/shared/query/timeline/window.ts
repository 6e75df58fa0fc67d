import type { Rank, Ticks, TimeRange } from '../../trace/definitions';

/** The part of a trace that the timeline shows, cut into buckets of time that are each drawn in full or bundled. */
export interface Window {
  range: TimeRange;
  /** The buckets stay put while the view pans, so they reach beyond it. */
  bucketRange: TimeRange;
  buckets: number;
  /** The ranks that can be seen, from the top. Null is all, in rank order. */
  visible: Rank[] | null;
  /** The most that a bucket draws one by one. */
  limit: number;
}

/** What began before the window counts for its first bucket. */
export function bucketOf({ bucketRange: range, buckets }: Window, time: Ticks): number {
  return Math.max(0, Math.min(buckets - 1, Math.floor(((time - range.from) / (range.to - range.from)) * buckets)));
}

/** The most that a bucket draws, given the counts of all. Beside dense buckets only sparse ones are, or it looks patchy; and none, if most are dense. */
export function limitAmong(counts: Int32Array, { limit }: Window): number {
  const dense = counts.filter((count) => count > limit).length;
  return dense === 0 ? limit : 2 * dense >= counts.filter(Boolean).length && dense > 1 ? 0 : limit / 4;
}
