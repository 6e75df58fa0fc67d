import { defineQuery } from '../../analysis/layer';
import { addPathTotals, EVERYTHING, emptyTotals, type PathTotals, sumByRegion } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import type { RegionIndex } from '../../trace/definitions';
import { locationsIn, type Scope } from '../../trace/scope';

/** Times are seconds, summed over locations. */
export interface RegionProfile {
  region: RegionIndex;
  name: string;
  calls: number;
  inclusive: number;
  exclusive: number;
}

export function totalsIn(trace: Trace, scope: Scope): Required<PathTotals> {
  const totals = { ...emptyTotals(trace.callTree), running: new Float64Array(trace.callTree.length) };
  for (const location of locationsIn(trace.definitions, scope))
    addPathTotals(trace, location, scope.range ?? EVERYTHING, totals);
  return totals;
}

/** The regions that were active in the scope, by exclusive time. */
export const functionProfile = defineQuery({
  needs: {},
  run({ trace }, scope: Scope): RegionProfile[] {
    const { regions } = trace.definitions;
    const totals = totalsIn(trace, scope);
    const { exclusive, inclusive } = sumByRegion(trace.callTree, regions.length, totals.exclusive);
    const calls = sumByRegion(trace.callTree, regions.length, totals.calls).exclusive;
    return regions
      .map(({ name }, region) => ({
        region,
        name,
        calls: calls[region],
        inclusive: trace.seconds(inclusive[region]),
        exclusive: trace.seconds(exclusive[region]),
      }))
      .filter((profile) => profile.calls > 0 || profile.inclusive > 0)
      .sort((a, b) => b.exclusive - a.exclusive);
  },
});
