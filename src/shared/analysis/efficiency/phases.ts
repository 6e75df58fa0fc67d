import type { TimeRange } from '../../trace/definitions';
import { defineLayer } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { firstCallsWithRole } from '../waits/finalize-waits';

/** Unlike `Trace.extent`, these are on the corrected clocks. */
export interface Phases {
  whole: TimeRange;
  /** From the last exit of MPI_Init to the last entry into MPI_Finalize. Start-up lies before it, shut-down after. */
  main: TimeRange;
}

function latest(times: number[], otherwise: number): number {
  return times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) : otherwise;
}

export const phasesLayer = defineLayer({
  name: 'phases',
  needs: { communication: communicationLayer },
  stored: true,
  compute({ trace, communication: { calls } }): Phases {
    const { locations, processes } = trace.definitions;
    const ends = locations.flatMap((_, location) => trace.rangeOf(location)?.to ?? []);
    const whole = { from: trace.extent.whole.from, to: latest([...ends, trace.extent.whole.to], 0) };
    // A tracer that starts each process's clock by itself starts it where the process leaves MPI_Init.
    const starts = trace.clock
      ? processes.flatMap(({ firstLocation }) => trace.rangeOf(firstLocation)?.from ?? [])
      : [];
    const initExits = firstCallsWithRole(trace, calls, 'init').map((call) => calls.leave[call]);
    const finalizeEntries = firstCallsWithRole(trace, calls, 'finalize').map((call) => calls.enter[call]);
    const main = { from: latest(initExits, latest(starts, whole.from)), to: latest(finalizeEntries, whole.to) };
    return { whole, main: main.from < main.to ? main : whole };
  },
});
