import type { Definitions, Rank, Ticks, TimeRange } from '../trace/definitions';
import type { Scope } from '../trace/scope';

/** Equal stretches of time: bucket `b` begins at `from + b × width`. */
export interface Buckets {
  from: Ticks;
  width: Ticks;
  count: number;
}

/** At most `most` buckets of whole ticks. The last may reach beyond the range. */
export function bucketsOver({ from, to }: TimeRange, most: number): Buckets {
  const width = Math.max(1, Math.ceil((to - from) / most));
  return { from, width, count: Math.max(1, Math.ceil((to - from) / width)) };
}

export function rangeOfBuckets({ from, width, count }: Buckets, first = 0, end = count): TimeRange {
  return { from: from + first * width, to: from + end * width };
}

/** Adds `weight` for each tick of [from, to) to the bucket that holds it, which is `stride` places after the last. */
export function spread(
  buckets: Buckets,
  from: Ticks,
  to: Ticks,
  weight: number,
  into: Float64Array,
  offset = 0,
  stride = 1,
): void {
  let bucket = Math.max(0, Math.floor((from - buckets.from) / buckets.width));
  for (let start = buckets.from + bucket * buckets.width; start < to && bucket < buckets.count; bucket++) {
    const end = start + buckets.width;
    into[offset + bucket * stride] += (Math.min(to, end) - Math.max(from, start)) * weight;
    start = end;
  }
}

export function ranksIn({ processes }: Definitions, { ranks }: Scope): Rank[] {
  return ranks?.filter((rank) => rank in processes) ?? [...processes.keys()];
}

/** Neighbours share a bin where there are more than `most` items. */
export function binsOf<Item>(items: Item[], most: number): Item[][] {
  const size = Math.ceil(items.length / most);
  return Array.from({ length: Math.ceil(items.length / size) || 0 }, (_, bin) =>
    items.slice(bin * size, (bin + 1) * size),
  );
}
