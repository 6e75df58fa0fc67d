import type { Rank, Ticks, TimeRange } from '../../trace/definitions';

/** A stretch of time in equal buckets. It reaches beyond the view and stays put while that pans, so its answers last. */
export interface Buckets {
  range: TimeRange;
  buckets: number;
}

/** The part of a trace around what the timeline shows. Each bucket is drawn in full or bundled. */
export interface Window extends Buckets {
  /** The ranks that can be seen, from the top. Null is all, in rank order. */
  visible: Rank[] | null;
  /** The most that a bucket draws one by one. */
  limit: number;
}

export function bucketOf({ range, buckets }: Buckets, time: Ticks): number {
  return Math.max(0, Math.min(buckets - 1, Math.floor(((time - range.from) / (range.to - range.from)) * buckets)));
}

export function startOfBucket({ range, buckets }: Buckets, bucket: number): Ticks {
  return range.from + ((range.to - range.from) * bucket) / buckets;
}

/** The first and the last bucket that a range touches. */
export function bucketsIn(window: Buckets, { from, to }: TimeRange): [first: number, last: number] {
  const [first, last] = [bucketOf(window, from), bucketOf(window, to)];
  return [first, last > first && startOfBucket(window, last) === to ? last - 1 : last];
}
