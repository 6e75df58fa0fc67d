import { defineQuery } from '../../analysis/layer';
import type { Rank } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';
import { groupOf, groups } from '../../view/palette';
import { ranksIn } from '../buckets';
import { clusterRows } from './clusters';
import { forEachTime, type ProfileScope } from './path-values';
import { chooseSeries, type Series } from './series';

export interface RankSummary {
  series: Series[];
  ranks: Rank[];
  /** A row for each of `ranks` and a column for each series: exclusive seconds, summed over the rank's locations. */
  seconds: Float64Array;
  /** Rows that are alike, largest cluster first. */
  clusters: number[][];
}

export const rankSummary = defineQuery({
  needs: {},
  run({ trace }, scope: ProfileScope & { clusters: number }): RankSummary {
    const { regions, locations } = trace.definitions;
    const ranks = ranksIn(trace.definitions, scope);
    const times = new GrowingTable({ rank: 'i32', region: 'i32', ticks: 'f64' } as const);
    // By its peak rather than its sum, a function that delays one rank among thousands still gets a name.
    const peaks = new Float64Array(regions.length);
    forEachTime(trace, scope, (location, region, ticks) => {
      const row = times.add();
      times.rows.rank[row] = locations[location].rank;
      times.rows.region[row] = region;
      times.rows.ticks[row] = ticks;
      peaks[region] = Math.max(peaks[region], ticks);
    });

    const { series, ofRegion } = chooseSeries(regions, peaks);
    const rowOfRank = new Map(ranks.map((rank, row) => [rank, row]));
    const sums = new Float64Array(ranks.length * series.length);
    const { length, rank, region, ticks } = times.view();
    for (let row = 0; row < length; row++)
      sums[(rowOfRank.get(rank[row]) ?? 0) * series.length + ofRegion[region[row]]] += ticks[row];
    return {
      series,
      ranks,
      seconds: sums.map((sum) => trace.seconds(sum)),
      clusters: clusterRows(sums, ranks.length, scope.clusters).sort((a, b) => b.length - a.length || a[0] - b[0]),
    };
  },
});

/** Exclusive seconds, with a row for each location of the trace and a column for each of `groups`. */
export const groupTimes = defineQuery({
  needs: {},
  run({ trace }, scope: ProfileScope): Float64Array {
    const { regions, locations } = trace.definitions;
    const columns = regions.map((region) => groups.indexOf(groupOf(region)));
    const sums = new Float64Array(locations.length * groups.length);
    forEachTime(trace, scope, (location, region, ticks) => {
      sums[location * groups.length + columns[region]] += ticks;
    });
    return sums.map((sum) => trace.seconds(sum));
  },
});
