import { sumOf } from '../base/lists';
import { clamp } from '../base/numbers';
import { CELLS_PER_BUCKET, type Unlisted } from '../query/timeline/tally';
import { type Buckets, bucketOf, bucketsIn, startOfBucket } from '../query/timeline/window';
import type { TimeRange } from '../trace/definitions';

/** In CSS pixels. They are less than twice as wide. */
export const NARROWEST_BUCKET = 128;

/** Buckets around a view that is so many pixels wide. They are the same for a pan of up to half its width. */
export function bucketsAround({ from, to }: TimeRange, width: number): Buckets & { bucketPixels: number } {
  const powerOfTwo = (least: number) => 2 ** Math.ceil(Math.log2(least));
  const ticksPerPixel = (to - from) / width;
  const ticks = powerOfTwo(NARROWEST_BUCKET * ticksPerPixel);
  const stride = Math.max(ticks, powerOfTwo(to - from) / 2);
  const first = Math.floor(from / stride) * stride;
  return {
    range: { from: first, to: first + 3 * stride },
    buckets: (3 * stride) / ticks,
    bucketPixels: ticks / ticksPerPixel,
  };
}

/** So many things in a stretch of time are too dense to draw. */
export interface Bundle extends TimeRange {
  count: number;
}

/** The most that a bucket draws, given the counts of all. Beside dense buckets only sparse ones are, or it looks patchy; and none, if most are dense. */
function limitAmong(counts: number[], limit: number): number {
  const dense = counts.filter((count) => count > limit).length;
  return dense === 0 ? limit : 2 * dense >= counts.filter(Boolean).length && dense > 1 ? 0 : limit / 4;
}

/** By bucket: how many cross a view, to the pixel. What began before the view counts for its first bucket. */
function unlistedIn(unlisted: Unlisted, view: TimeRange): number[] {
  const { range, buckets, starts, ends } = unlisted;
  const cellOf = (time: number) => Math.floor(((time - range.from) / (range.to - range.from)) * starts.length);
  const [first, end] = [cellOf(view.from), cellOf(view.to) + 1].map((cell) => clamp(cell, 0, starts.length));
  const counts: number[] = Array(buckets).fill(0);
  if (first === end) return counts;
  for (let cell = 0; cell < end; cell++) counts[Math.floor(Math.max(cell, first) / CELLS_PER_BUCKET)] += starts[cell];
  counts[Math.floor(first / CELLS_PER_BUCKET)] -= sumOf(ends.subarray(0, first));
  return counts;
}

/** Of the spans that an answer lists, the places of those to draw in a view. All else that crosses the view is bundled. */
export function sortOut(
  listed: TimeRange[],
  unlisted: Unlisted,
  view: TimeRange,
  limit: number,
): { drawn: number[]; bundles: Bundle[] } {
  const inView = [...listed.keys()].filter((at) => listed[at].to >= view.from && listed[at].from <= view.to);
  const [first] = bucketsIn(unlisted, view);
  const bucketAt = (at: number) => Math.max(first, bucketOf(unlisted, listed[at].from));
  const hidden = unlistedIn(unlisted, view);
  const counts = [...hidden];
  for (const at of inView) counts[bucketAt(at)]++;
  const most = limitAmong(counts, limit);
  const bundles = counts.map((count, bucket) => ({
    from: startOfBucket(unlisted, bucket),
    to: startOfBucket(unlisted, bucket + 1),
    count: count > most ? count : hidden[bucket],
  }));
  return {
    drawn: inView.filter((at) => counts[bucketAt(at)] <= most),
    bundles: bundles.filter(({ count }) => count > 0),
  };
}
