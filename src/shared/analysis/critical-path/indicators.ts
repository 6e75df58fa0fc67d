import { sumOf } from '../../base/lists';
import type { RowStorage, StoredRows } from '../../index/stored-rows';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import type { TimeRange } from '../../trace/definitions';
import { allocateTable } from '../../trace/table';
import { BusyTimes } from '../delays/busy-times';
import { PathSums } from '../delays/path-sums';
import { sharedPaths } from '../delays/shared-paths';
import { helperLocations } from '../devices/host-threads';
import { pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import type { Part } from '../parts';
import { StepPages } from '../step-pages';
import type { Waits } from '../waits/waits';
import { addUpSums, storeSums } from './stored-sums';

/**
 * Ticks by shared path, from the end of MPI_Init to that of the path: ranks start at arbitrary times, which would
 * distort their idle time. All but `imbalance` are summed over the locations that run code.
 */
export interface Indicators {
  /** Time without waiting. */
  busy: Float64Array;
  /** How much longer it is on the critical path than on the average location. */
  imbalance: Float64Array;
  /** The idle time that it forces on other locations: all of it, and the part on those that never run it. */
  imbalanceImpact: Float64Array;
  interPartition: Float64Array;
}

/** The critical path after MPI_Init, with its ticks by shared path. */
export type AfterStartup = TimeRange & { onPath: Float64Array };

const sumsSchema = { busy: 'f64', imbalanceImpact: 'f64', interPartition: 'f64' } as const;

/**
 * A location spreads its idle time over all paths that it never runs in proportion to `onPath`. Charging that to
 * every path at the end, and taking it back from those that it does run, keeps the work to the paths it runs.
 */
interface PartIndicators {
  sums: StoredRows;
  impactOnAll: number;
  interOnAll: number;
  count: number;
}

export function indicatorsOfPart(
  input: { trace: Trace; communication: Communication; waits: Waits; storage: RowStorage },
  { from, to, onPath }: AfterStartup,
  part: Part,
): PartIndicators {
  const { trace, communication, waits, storage } = input;
  const length = to - from;
  const { locations, processes } = trace.definitions;
  const times = new BusyTimes(new StepPages(trace), communication.calls, waits);
  const shared = sharedPaths(trace);
  const idle = pathsWithRole(trace, 'idle');
  const table = allocateTable(sumsSchema, onPath.length);
  const { busy, imbalanceImpact, interPartition } = table;
  let [impactOnAll, interOnAll, count] = [0, 0, 0];
  const isHelper = helperLocations(trace);
  const sums = new PathSums(onPath.length);
  for (let location = part.firstLocation; location < part.endLocation; location++) {
    const { kind, rank } = locations[location];
    if ((kind !== 'thread' && kind !== 'stream') || isHelper[location] || !trace.rangeOf(location)) continue;
    count++;
    sums.clear();
    times.lanes.visit(location);
    times.add(location, from, to, 1, sums);
    times.pages.release();
    sums.moveTo(shared);
    if (location !== processes[rank].firstLocation) sums.ticks[ROOT] = 0;
    const { paths, ticks } = sums;
    let [headroom, neverRun, behind] = [length, length, 0];
    for (let index = 0; index < sums.count; index++) {
      const path = paths[index];
      if (ticks[path] <= 0 || idle[path]) continue;
      headroom -= ticks[path];
      neverRun -= onPath[path];
      behind += Math.max(0, onPath[path] - ticks[path]);
    }
    const impact = headroom > 0 && behind + neverRun > 0 ? headroom / (behind + neverRun) : 0;
    const inter = headroom > behind && neverRun > 0 ? (headroom - behind) / neverRun : 0;
    impactOnAll += impact;
    interOnAll += inter;
    for (let index = 0; index < sums.count; index++) {
      const path = paths[index];
      if (ticks[path] <= 0 || idle[path]) continue;
      busy[path] += ticks[path];
      imbalanceImpact[path] -= impact * Math.min(onPath[path], ticks[path]);
      interPartition[path] -= inter * onPath[path];
    }
  }
  return { sums: storeSums(sumsSchema, table, storage), impactOnAll, interOnAll, count };
}

export function joinIndicators(parts: PartIndicators[], { onPath }: AfterStartup, storage: RowStorage): Indicators {
  const { busy, imbalanceImpact, interPartition } = addUpSums(
    sumsSchema,
    parts.map((part) => part.sums),
    storage,
  );
  const [impactOnAll, interOnAll, count] = (['impactOnAll', 'interOnAll', 'count'] as const).map((name) =>
    sumOf(parts, (part) => part[name]),
  );
  return {
    busy,
    imbalance: onPath.map((ticks, path) => Math.max(0, ticks - busy[path] / Math.max(1, count))),
    imbalanceImpact: onPath.map((ticks, path) => Math.max(0, imbalanceImpact[path] + impactOnAll * ticks)),
    interPartition: onPath.map((ticks, path) => Math.max(0, interPartition[path] + interOnAll * ticks)),
  };
}
