import { defineQuery } from '../../analysis/layer';
import type { Trace } from '../../index/trace';
import type { Rank } from '../../trace/definitions';
import { locationsIn, type Scope } from '../../trace/scope';
import { type Buckets, binsOf, bucketsOver, rangeOfBuckets, ranksIn, spread } from '../buckets';
import { accumulates, type Sampled, sampledLayer, samples } from './sampled-layer';
import { forEachStretch } from './stretches';

export interface CounterChoice {
  counter: number;
  /** A second counter to divide by. */
  per?: number;
  /** Gives the values of counters that accumulate, rather than their rates. */
  asRecorded?: boolean;
}

/** Values are rates per second for a counter that accumulates, and NaN where there are no samples. */
export interface CounterMap {
  buckets: Buckets;
  /** The ranks of each row. Those without any value are left out. */
  rows: Rank[][];
  /** A row for each of `rows` and a column for each bucket. Of several ranks it holds the largest value. */
  values: Float32Array;
  /** By bucket, over ranks. */
  least: Float32Array;
  mean: Float32Array;
  most: Float32Array;
}

const MOST_ROWS = 512;

/** By bucket, the mean over the time that samples cover. What a rank's threads accumulate adds up; levels are averaged. */
function meansOfRank(
  { trace, sampled }: { trace: Trace; sampled: Sampled },
  rank: Rank,
  { counter, asRecorded }: CounterChoice,
  buckets: Buckets,
): Float64Array {
  const accumulated = accumulates(trace, sampled, counter);
  const sums = new Float64Array(buckets.count);
  const threads = new Float64Array(buckets.count);
  for (const location of locationsIn(trace.definitions, { ranks: [rank] })) {
    if (!samples(sampled, location, counter)) continue;
    const area = new Float64Array(buckets.count);
    const covered = new Float64Array(buckets.count);
    const add = (_: number, from: number, to: number, level: number) => {
      spread(buckets, from, to, level, area);
      spread(buckets, from, to, 1, covered);
    };
    forEachStretch(trace, location, rangeOfBuckets(buckets), add, { counter, asRecorded: asRecorded || !accumulated });
    for (const [bucket, ticks] of covered.entries()) {
      if (ticks === 0) continue;
      sums[bucket] += area[bucket] / ticks;
      threads[bucket]++;
    }
  }

  return sums.map((sum, bucket) => (threads[bucket] === 0 ? Number.NaN : accumulated ? sum : sum / threads[bucket]));
}

/** A counter, or the ratio of two, by rank and time. Single precision keeps rounding errors from showing as colours. */
export const counterMap = defineQuery({
  needs: { sampled: sampledLayer },
  run(input, { counter, per, asRecorded, ...scope }: Scope & CounterChoice & { buckets: number }): CounterMap {
    const { trace } = input;
    const buckets = bucketsOver(scope.range ?? trace.extent.whole, scope.buckets);
    const measured = ranksIn(trace.definitions, scope).flatMap((rank) => {
      const means = meansOfRank(input, rank, { counter, asRecorded }, buckets);
      const divisors = per === undefined ? null : meansOfRank(input, rank, { counter: per, asRecorded }, buckets);
      const values = Float32Array.from(means, (mean, bucket) => (divisors ? mean / divisors[bucket] : mean));
      return values.some(Number.isFinite) ? [{ rank, values }] : [];
    });

    const rows = binsOf(measured, MOST_ROWS);
    const blank = (length: number) => new Float32Array(length).fill(Number.NaN);
    const [values, least, most] = [blank(rows.length * buckets.count), blank(buckets.count), blank(buckets.count)];
    const [sums, counts] = [new Float64Array(buckets.count), new Float64Array(buckets.count)];
    for (const [row, ranks] of rows.entries())
      for (const own of ranks)
        for (let bucket = 0, cell = row * buckets.count; bucket < buckets.count; bucket++, cell++) {
          const value = own.values[bucket];
          if (!Number.isFinite(value)) continue;
          if (!(values[cell] >= value)) values[cell] = value;
          if (!(most[bucket] >= value)) most[bucket] = value;
          if (!(least[bucket] <= value)) least[bucket] = value;
          sums[bucket] += value;
          counts[bucket]++;
        }
    const mean = Float32Array.from(sums, (sum, bucket) => sum / counts[bucket]);
    return { buckets, rows: rows.map((ranks) => ranks.map(({ rank }) => rank)), values, least, mean, most };
  },
});
