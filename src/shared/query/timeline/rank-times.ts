import { defineQuery } from '../../analysis/layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { addPathTotals, emptyTotals } from '../../index/path-totals';
import type { TimeRange } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';

/** `runtime` is all time in MPI, OpenMP and the like, waiting included. */
export type RankMetric = 'computation' | 'runtime' | 'waiting';

/** By rank: the seconds that its locations spent so, to sort rows by. */
export const rankTimes = defineQuery({
  needs: { waits: waitsLayer },
  run({ trace, waits }, { metric, range }: { metric: RankMetric; range: TimeRange }): Float64Array {
    const { locations, processes, regions } = trace.definitions;
    const tree = trace.callTree;
    const totals = emptyTotals(tree);
    const counts = regions.map((region) => isRuntime(region) === (metric === 'runtime'));
    const timeInFunctions = (location: number) => {
      totals.exclusive.fill(0);
      addPathTotals(trace, location, range, totals);
      let ticks = 0;
      for (let path = 1; path < tree.length; path++) if (counts[tree.region[path]]) ticks += totals.exclusive[path];
      return ticks;
    };
    const timeWaiting = (location: number) => {
      const end = waits.first[location + 1];
      let ticks = 0;
      for (
        let row = waits.end.firstAbove(range.from, waits.first[location], end);
        row < end && waits.start.get(row) < range.to;
        row++
      )
        ticks += Math.min(waits.end.get(row), range.to) - Math.max(waits.start.get(row), range.from);
      return ticks;
    };
    const seconds = new Float64Array(processes.length);
    for (const [location, { rank }] of locations.entries())
      seconds[rank] += trace.seconds(metric === 'waiting' ? timeWaiting(location) : timeInFunctions(location));
    return seconds;
  },
});
