import {
  type PathProfile,
  pathProfileLayer,
  pathProfileNeeds,
  profileOfPathIn,
} from '../../analysis/critical-path/path-profile-layer';
import { defineQuery } from '../../analysis/layer';
import type { Support } from '../../analysis/waits/support';
import { waitTotalsLayer } from '../../analysis/waits/totals-layer';
import { sumOf } from '../../base/lists';
import { withoutResidue } from '../../base/numbers';
import { sumByRegion } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { type CallTree, ROOT } from '../../trace/call-tree';
import { NONE, type RankNumber, type RegionIndex, type TimeRange } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';
import { caveatOf } from './caveat';
import { regionName, startupPaths } from './code-names';

/** Times are seconds. The last three are summed over locations. */
export interface CriticalRegion {
  name: string;
  /** NONE for time outside any function. */
  region: RegionIndex;
  /** Whether it is MPI_Init. */
  startup: boolean;
  inclusive: number;
  exclusive: number;
  /** How much longer it is on the path than on the average location. */
  imbalance: number;
  /** The idle time that it forces on locations that run it too, and on those that never do. */
  intraPartition: number;
  interPartition: number;
  /** Its own time on all locations, and both kinds of idle time. */
  impact: number;
}

export interface CriticalPathProfile {
  seconds: number;
  startupSeconds: number;
  /** Why the path may hold waiting, or null. */
  caveat: string | null;
  /** Both by their time on the path. */
  regions: CriticalRegion[];
  ranks: { rank: RankNumber; seconds: number }[];
}

function describeProfile(trace: Trace, profile: PathProfile, totals: Support): CriticalPathProfile {
  const { regions, locations, processes } = trace.definitions;
  const exact = (seconds: number) => withoutResidue(seconds, trace.seconds(profile.ticks) * locations.length);
  const byRegion = (tree: CallTree, byPath: Float64Array, kind: 'exclusive' | 'inclusive' = 'exclusive') => {
    const sums = sumByRegion(tree, regions.length, byPath)[kind];
    return (region: RegionIndex) => exact(trace.seconds(region === NONE ? byPath[ROOT] : sums[region]));
  };
  const exclusive = byRegion(profile.tree, profile.exclusive);
  const inclusive = byRegion(profile.tree, profile.exclusive, 'inclusive');
  const [busy, imbalance, forced, inter] = [
    profile.busy,
    profile.imbalance,
    profile.imbalanceImpact,
    profile.interPartition,
  ].map((byPath) => byRegion(trace.callTree, byPath));

  const byRank = new Float64Array(processes.length);
  for (const [location, { rank }] of locations.entries()) byRank[rank] += profile.byLocation[location];
  const startup = startupPaths(trace, profile.tree);
  return {
    seconds: trace.seconds(profile.ticks),
    startupSeconds: trace.seconds(sumOf(profile.exclusive, (ticks, path) => ticks * startup[path])),
    caveat: caveatOf(trace, totals),
    regions: [NONE, ...regions.keys()]
      .filter((region) => inclusive(region) > 0 || busy(region) > 0)
      .map((region) => ({
        name: regionName(trace, region),
        region,
        startup: regions[region]?.role === 'init',
        inclusive: inclusive(region),
        exclusive: exclusive(region),
        imbalance: imbalance(region),
        intraPartition: Math.max(0, exact(forced(region) - inter(region))),
        interPartition: inter(region),
        impact: busy(region) + forced(region),
      }))
      .sort((a, b) => b.exclusive - a.exclusive || b.impact - a.impact),
    ranks: Array.from(byRank, (ticks, rank) => ({
      rank: rankNumber(trace.definitions, rank),
      seconds: trace.seconds(ticks),
    }))
      .filter(({ seconds }) => seconds > 0)
      .sort((a, b) => b.seconds - a.seconds),
  };
}

export const criticalPathProfile = defineQuery({
  needs: { profile: pathProfileLayer, totals: waitTotalsLayer },
  run: ({ trace, profile, totals }, _: Record<string, never>) => describeProfile(trace, profile, totals),
});

/** The same for the part of the path in a range. It is a query of its own because it needs far more layers. */
export const criticalPathProfileIn = defineQuery({
  needs: { ...pathProfileNeeds, totals: waitTotalsLayer },
  run: (input, { range }: { range: TimeRange }) =>
    describeProfile(input.trace, profileOfPathIn(input, range), input.totals),
});
