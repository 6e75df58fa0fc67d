import { maxOf } from '../../base/lists';
import { meanOf } from '../../base/statistics';
import type { Trace } from '../../index/trace';
import type { LocationIndex, TimeRange } from '../../trace/definitions';
import { isRuntime, UNDEFINED_REGION } from '../../trace/regions';
import { onlyDrivesDevices } from '../devices/host-threads';
import { defineLayer } from '../layer';
import { ratedTimeLayer, type ThreadTime, type TimeSpent } from './useful-time';

/** Shares from 0 to 1, with `parallel = loadBalance × communication`. */
export interface Factors {
  parallel: number | null;
  loadBalance: number | null;
  communication: number | null;
}

/** The POP metrics, over all CPU threads. */
export interface Efficiency extends Factors {
  /** `communication = serialisation × transfer`. Only a replay on an ideal network gives them. */
  serialisation: number | null;
  transfer: number | null;
  /** Why that replay could not give them. */
  noReplay?: string | null;
  /** Null with one thread to a process. `parallel = process.parallel × thread`, and `thread = region × serial`. */
  hybrid: { process: Factors; thread: number | null; region: number | null; serial: number | null } | null;
  /** Why all are null, or null. */
  unavailable: string | null;
  range: TimeRange;
  seconds: number;
  threads: number;
  /** Seconds of useful time, and the location that has most. */
  useful: { mean: number; most: number; busiest: LocationIndex } | null;
}

const most = (values: number[]) => maxOf(values, 0);
/** Durations are as recorded and ranges on corrected clocks, so a share could pass 1 by the drift. */
const share = (part: number, whole: number) => (whole > 0 ? Math.min(1, part / whole) : null);

function factorsOf(useful: number[], elapsed: number): Factors {
  return {
    parallel: share(meanOf(useful), elapsed),
    loadBalance: share(meanOf(useful), most(useful)),
    communication: share(most(useful), elapsed),
  };
}

function hybridOf(threads: ThreadTime[], elapsed: number): Efficiency['hybrid'] {
  const mains = threads.filter(({ isMain }) => isMain);
  if (mains.length === threads.length) return null;
  const outsideMpi = mains.map((main) => main.outsideMpi);
  const useful = meanOf(threads.map((thread) => thread.useful));
  const inRegions = meanOf(mains.map((main) => main.outsideMpiInParallel));
  // What the main threads would take if parallel regions lost nothing.
  const balanced = meanOf(outsideMpi) - inRegions + meanOf(threads.map((thread) => thread.usefulInParallel));
  return {
    process: factorsOf(outsideMpi, elapsed),
    thread: share(useful, meanOf(outsideMpi)),
    region: inRegions > 0 ? share(balanced, meanOf(outsideMpi)) : null,
    serial: inRegions > 0 ? share(useful, balanced) : null,
  };
}

function whyUnavailable(trace: Trace, threads: ThreadTime[], elapsed: number): string | null {
  const { callTree, definitions } = trace;
  if (threads.length === 0) return 'No CPU thread has any calls.';
  if (elapsed <= 0) return 'The range has no length.';
  if (onlyDrivesDevices(trace))
    return 'The threads of this run drive GPUs or wait outside any call, so their time does not show how efficient it is.';
  const usesRuntime = callTree.region.some((region) => region >= 0 && isRuntime(definitions.regions[region]));
  if (!usesRuntime && callTree.region.some((region) => definitions.regions[region]?.name === UNDEFINED_REGION))
    return 'The trace does not define its functions, so computation cannot be distinguished from communication.';
  if (!usesRuntime && threads.length === 1) return 'The run has one thread and no calls into a parallel runtime.';
  return null;
}

export function efficiencyOf(trace: Trace, { range, threads }: TimeSpent): Efficiency {
  const elapsed = range.to - range.from;
  const unavailable = whyUnavailable(trace, threads, elapsed);
  const blank: Efficiency = {
    parallel: null,
    loadBalance: null,
    communication: null,
    serialisation: null,
    transfer: null,
    hybrid: null,
    unavailable,
    range,
    seconds: trace.seconds(Math.max(0, elapsed)),
    threads: threads.length,
    useful: null,
  };
  if (unavailable) return blank;

  const useful = threads.map((thread) => thread.useful);
  return {
    ...blank,
    ...factorsOf(useful, elapsed),
    hybrid: hybridOf(threads, elapsed),
    useful: {
      mean: trace.seconds(meanOf(useful)),
      most: trace.seconds(most(useful)),
      busiest: threads[useful.indexOf(most(useful))].location,
    },
  };
}

/** Over `Phases.rated`, which is usually the time between MPI_Init and MPI_Finalize. */
export const efficiencyLayer = defineLayer({
  name: 'efficiency',
  needs: { spent: ratedTimeLayer },
  stored: true,
  compute: ({ trace, spent }) => efficiencyOf(trace, spent),
});
