import { defineQuery } from '../../../analysis/layer';
import type { Trace } from '../../../index/trace';
import type { Rank } from '../../../trace/definitions';
import { locationsIn, type Scope } from '../../scope';
import { forEachStretch } from '../../timeline/counter-shares';
import { type Buckets, binsOf, bucketsOver, rangeOfBuckets, ranksIn, spread } from '../buckets';

export interface CounterChoice {
  counter: number;
  /** A second counter to divide by. */
  per?: number;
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

/** By bucket, the mean over the time that samples cover. The rates of a rank's threads add up; levels are averaged. */
function meansOfRank(trace: Trace, rank: Rank, counter: number, buckets: Buckets): Float64Array {
  const sums = new Float64Array(buckets.count);
  const threads = new Float64Array(buckets.count);
  for (const location of locationsIn(trace.definitions, { ranks: [rank] })) {
    const area = new Float64Array(buckets.count);
    const covered = new Float64Array(buckets.count);
    const range = rangeOfBuckets(buckets);
    forEachStretch(trace, location, range, (own, from, to, level) => {
      if (own !== counter || to <= range.from) return;
      spread(buckets, from, to, level, area);
      spread(buckets, from, to, 1, covered);
    });
    for (const [bucket, ticks] of covered.entries()) {
      if (ticks === 0) continue;
      sums[bucket] += area[bucket] / ticks;
      threads[bucket]++;
    }
  }
  const { accumulated } = trace.definitions.counters[counter];
  return sums.map((sum, bucket) => (threads[bucket] === 0 ? Number.NaN : accumulated ? sum : sum / threads[bucket]));
}

/** A counter, or the ratio of two, by rank and time. Single precision keeps rounding errors from showing as colours. */
export const counterMap = defineQuery({
  needs: {},
  run({ trace }, { counter, per, ...scope }: Scope & CounterChoice & { buckets: number }): CounterMap {
    const buckets = bucketsOver(scope.range ?? trace.extent.whole, scope.buckets);
    const sampled = ranksIn(trace.definitions, scope).flatMap((rank) => {
      const means = meansOfRank(trace, rank, counter, buckets);
      const divisors = per === undefined ? null : meansOfRank(trace, rank, per, buckets);
      const values = Float32Array.from(means, (mean, bucket) => (divisors ? mean / divisors[bucket] : mean));
      return values.some(Number.isFinite) ? [{ rank, values }] : [];
    });

    const rows = binsOf(sampled, MOST_ROWS);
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
