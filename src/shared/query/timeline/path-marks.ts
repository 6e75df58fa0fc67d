import { criticalPathLayer } from '../../analysis/critical-path/critical-path-layer';
import { defineQuery } from '../../analysis/layer';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { LocationIndex, Ticks, TimeRange } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';

const stretchSchema = { location: 'i32', start: 'time', end: 'time', share: 'f64' } as const;

export interface PathMarks {
  /** `share` is how much of the stretch the path spends on its location. */
  stretches: Table<typeof stretchSchema>;
  /** Each stretch is one stay of the path, and they follow each other. */
  isExact: boolean;
}

/** Less could not be seen, and leaving it out bounds the answer however many ranks there are. */
const LEAST_SHARE = 0.002;

/**
 * The critical path across a range. If it changes locations more than `mostHops` times, stays that are shorter than a
 * `grain` of time are summed for each grain and location.
 */
export const criticalPathIn = defineQuery({
  needs: { path: criticalPathLayer },
  run({ path }, { range, grain, mostHops }: { range: TimeRange; grain: number; mostHops: number }): PathMarks {
    // One piece beyond each edge, so that the hops to them are drawn.
    const first = Math.max(0, firstAtLeast(path.end, range.from, 0, path.length) - 1);
    const end = Math.min(path.length, firstAbove(path.start, range.to, first, path.length) + 1);
    let hops = 0;
    for (let piece = first + 1; piece < end && hops <= mostHops; piece++)
      if (path.location[piece] !== path.location[piece - 1]) hops++;
    const isExact = hops <= mostHops;

    const stretches = new GrowingTable(stretchSchema);
    const add = (location: LocationIndex, start: Ticks, stop: Ticks, share: number) => {
      const row = stretches.add();
      const { rows } = stretches;
      [rows.location[row], rows.start[row], rows.end[row], rows.share[row]] = [location, start, stop, share];
    };
    const sums = new Map<LocationIndex, Ticks>();
    let [sumsFrom, sumsTo] = [0, 0];
    const addSums = () => {
      for (const [location, ticks] of sums)
        if (ticks > LEAST_SHARE * (sumsTo - sumsFrom)) add(location, sumsFrom, sumsTo, ticks / (sumsTo - sumsFrom));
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
      if (isExact || stop - start >= grain) {
        addSums();
        add(location, start, stop, 1);
      } else sum(location, start, stop);
    }
    addSums();
    return { stretches: stretches.finish(), isExact };
  },
});
