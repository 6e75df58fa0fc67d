import { boundariesOf, iterationsLayer } from '../../analysis/iterations/iterations-layer';
import { defineQuery } from '../../analysis/layer';
import { addPathTotals, emptyTotals, sumByRegion } from '../../index/path-totals';
import { ROOT } from '../../trace/call-tree';
import { NONE, type Rank, type RegionIndex, type Ticks } from '../../trace/definitions';

export interface IterationGrowth {
  seconds: number;
  /** The function whose exclusive time exceeds its mean in the rank's other iterations most. NONE is between calls. */
  region: RegionIndex;
  excess: number;
}

/** Where the main thread of a rank lost time in one iteration. Null if it has no such, or no other. */
export const iterationGrowth = defineQuery({
  needs: { iterations: iterationsLayer },
  run({ trace, iterations }, { rank, iteration }: { rank: Rank; iteration: number }): IterationGrowth | null {
    const boundaries = boundariesOf(iterations, rank);
    const count = boundaries.length - 1;
    if (count < 2 || !(iteration >= 0 && iteration < count)) return null;
    const timesIn = (from: Ticks, to: Ticks) => {
      const totals = emptyTotals(trace.callTree);
      addPathTotals(trace, iterations.locationOfRank[rank], { from, to }, totals);
      const { exclusive } = sumByRegion(trace.callTree, trace.definitions.regions.length, totals.exclusive);
      return (region: RegionIndex) => (region === NONE ? totals.exclusive[ROOT] : exclusive[region]);
    };
    const [from, to] = boundaries.subarray(iteration, iteration + 2);
    const [own, all] = [timesIn(from, to), timesIn(boundaries[0], boundaries[count])];
    const excessOf = (region: RegionIndex) => own(region) - (all(region) - own(region)) / (count - 1);
    let most = NONE;
    for (let region = 0; region < trace.definitions.regions.length; region++)
      if (excessOf(region) > excessOf(most)) most = region;
    return { seconds: trace.seconds(to - from), region: most, excess: trace.seconds(excessOf(most)) };
  },
});
