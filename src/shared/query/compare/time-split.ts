import type { Run } from '../../analysis/compare/run';
import { markPaths } from '../../analysis/matching/call-roles';
import { sumOf } from '../../base/lists';
import { addPathTotals, emptyTotals } from '../../index/path-totals';
import { isRuntime } from '../../trace/regions';

/**
 * The seconds of the main phase on the mean rank's main thread. `transfer` is all time in a parallel runtime that is
 * not waiting. The three add up to the phase, whatever the number of ranks.
 */
export function timeSplit({ trace, waits, phases: { main } }: Run) {
  const { processes } = trace.definitions;
  const totals = emptyTotals(trace.callTree);
  let waiting = 0;
  for (const { firstLocation, locationCount } of processes) {
    if (locationCount === 0) continue;
    addPathTotals(trace, firstLocation, main, totals);
    for (let wait = waits.first[firstLocation]; wait < waits.first[firstLocation + 1]; wait++)
      waiting += Math.max(0, Math.min(waits.end.get(wait), main.to) - Math.max(waits.start.get(wait), main.from));
  }
  const inRuntime = markPaths(trace, isRuntime);
  const recorded = sumOf(totals.exclusive, (ticks, path) => ticks * inRuntime[path]);
  // Waits are on corrected clocks, which may have stretched the calls that hold them.
  const runtime = Math.max(recorded, waiting);
  const mean = (ticks: number) => trace.seconds(ticks) / Math.max(1, processes.length);
  return {
    computation: trace.seconds(main.to - main.from) - mean(runtime),
    transfer: mean(runtime - waiting),
    waiting: mean(waiting),
  };
}
