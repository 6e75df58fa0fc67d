import { criticalPathLayer } from '../../analysis/critical-path/critical-path-layer';
import { defineQuery } from '../../analysis/layer';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import { stretchSchema } from './mark-schemas';
import { type Buckets, bucketOf } from './window';

export type Stretches = Table<typeof stretchSchema>;

export interface PathMarks extends Buckets {
  /** By bucket: how often the path changes locations. */
  hops: Int32Array;
  /** In order: each stay in a bucket with no more than `mostHops`, and those before and after them. */
  stays: Stretches;
  /** Everywhere: the stays, of which those shorter than a `grain` of time are summed for each grain and location. */
  shares: Stretches;
}

/** Less could not be seen, and leaving it out bounds the answer however many ranks there are. */
const LEAST_SHARE = 0.002;

function addTo(
  table: GrowingTable<typeof stretchSchema>,
  location: LocationIndex,
  start: Ticks,
  end: Ticks,
  share = 1,
) {
  const row = table.add();
  const { rows } = table;
  [rows.location[row], rows.start[row], rows.end[row], rows.share[row]] = [location, start, end, share];
}

/** The critical path across some buckets, in both of the forms that a view of them may show. */
export const criticalPathIn = defineQuery({
  needs: { path: criticalPathLayer },
  run({ path }, { grain, mostHops, ...window }: Buckets & { grain: number; mostHops: number }): PathMarks {
    const { range } = window;
    // One piece beyond each edge, so that the hops to them are drawn.
    const first = Math.max(0, firstAtLeast(path.end, range.from, 0, path.length) - 1);
    const end = Math.min(path.length, firstAbove(path.start, range.to, first, path.length) + 1);
    const hops = new Int32Array(window.buckets);
    for (let piece = first + 1; piece < end; piece++)
      if (path.location[piece] !== path.location[piece - 1]) hops[bucketOf(window, path.start[piece])]++;
    const touchesCalm = (from: Ticks, to: Ticks) => {
      for (let bucket = bucketOf(window, from); bucket <= bucketOf(window, to); bucket++)
        if (hops[bucket] <= mostHops) return true;
      return false;
    };

    const [stays, shares] = [new GrowingTable(stretchSchema), new GrowingTable(stretchSchema)];
    const sums = new Map<LocationIndex, Ticks>();
    let [sumsFrom, sumsTo] = [0, 0];
    const addSums = () => {
      for (const [location, ticks] of sums)
        if (ticks > LEAST_SHARE * (sumsTo - sumsFrom))
          addTo(shares, location, sumsFrom, sumsTo, ticks / (sumsTo - sumsFrom));
      sums.clear();
    };
    const sum = (location: LocationIndex, start: Ticks, stop: Ticks) => {
      if (sums.size > 0 && Math.floor(start / grain) !== Math.floor(sumsFrom / grain)) addSums();
      if (sums.size === 0) sumsFrom = start;
      sumsTo = stop;
      sums.set(location, (sums.get(location) ?? 0) + stop - start);
    };
    for (let piece = first, last = first; piece < end; piece = ++last) {
      const location = path.location[piece];
      while (last + 1 < end && path.location[last + 1] === location) last++;
      const [start, stop] = [path.start[piece], path.end[last]];
      const before = piece > first ? path.end[piece - 1] : start;
      if (touchesCalm(before, last + 1 < end ? path.start[last + 1] : stop)) addTo(stays, location, start, stop);
      if (stop - start >= grain) {
        addSums();
        addTo(shares, location, start, stop);
      } else sum(location, start, stop);
    }
    addSums();
    return { ...window, hops, stays: stays.finish(), shares: shares.finish() };
  },
});
