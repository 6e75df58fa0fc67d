import { sumOf } from '../../base/lists';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import type { TimeRange } from '../../trace/definitions';
import { reorderedTable } from '../../trace/table';
import { BusyTimes } from '../delays/busy-times';
import { intervalNeeds } from '../delays/intervals';
import { PathSums } from '../delays/path-sums';
import { sharedPaths } from '../delays/shared-paths';
import { helperLocations } from '../devices/host-threads';
import { defineLayer, type Input } from '../layer';
import { pathsWithRole } from '../matching/call-roles';
import { StepPages } from '../step-pages';
import { type CriticalPath, pathSegmentSchema } from './critical-path';
import { criticalPathLayer } from './critical-path-layer';
import { type PathTimes, timesOnPath } from './path-times';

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

export type PathProfile = Omit<PathTimes, 'byPath'> & Indicators & { ticks: number };

function indicators(trace: Trace, times: BusyTimes, byPath: Float64Array, { from, to }: TimeRange): Indicators {
  const length = to - from;
  const { locations, processes } = trace.definitions;
  const shared = sharedPaths(trace);
  const idle = pathsWithRole(trace, 'idle');
  const column = () => new Float64Array(byPath.length);
  const [onPath, busy, imbalanceImpact, interPartition] = [column(), column(), column(), column()];
  for (let path = 0; path < byPath.length; path++) onPath[shared[path]] += byPath[path];

  // A location spreads its idle time over all paths that it never runs in proportion to `onPath`. Charging that to
  // every path at the end, and taking it back from those that it does run, keeps the work to the paths it runs.
  let [impactOnAll, interOnAll, count] = [0, 0, 0];
  const isHelper = helperLocations(trace);
  const sums = new PathSums(byPath.length);
  for (const [location, { kind, rank }] of locations.entries()) {
    if ((kind !== 'thread' && kind !== 'stream') || isHelper[location] || !trace.rangeOf(location)) continue;
    count++;
    sums.clear();
    times.add(location, from, to, 1, sums);
    sums.moveTo(shared);
    if (location !== processes[rank].firstLocation) sums.ticks[ROOT] = 0;
    const own = sums.paths.subarray(0, sums.count).filter((path) => sums.ticks[path] > 0 && !idle[path]);
    let [headroom, neverRun, behind] = [length, length, 0];
    for (const path of own) {
      headroom -= sums.ticks[path];
      neverRun -= onPath[path];
      behind += Math.max(0, onPath[path] - sums.ticks[path]);
    }
    const impact = headroom > 0 && behind + neverRun > 0 ? headroom / (behind + neverRun) : 0;
    const inter = headroom > behind && neverRun > 0 ? (headroom - behind) / neverRun : 0;
    impactOnAll += impact;
    interOnAll += inter;
    for (const path of own) {
      busy[path] += sums.ticks[path];
      imbalanceImpact[path] -= impact * Math.min(onPath[path], sums.ticks[path]);
      interPartition[path] -= inter * onPath[path];
    }
  }
  return {
    busy,
    imbalance: onPath.map((ticks, path) => Math.max(0, ticks - busy[path] / Math.max(1, count))),
    imbalanceImpact: onPath.map((ticks, path) => Math.max(0, imbalanceImpact[path] + impactOnAll * ticks)),
    interPartition: onPath.map((ticks, path) => Math.max(0, interPartition[path] + interOnAll * ticks)),
  };
}

export const pathProfileNeeds = { ...intervalNeeds, path: criticalPathLayer };

function partOf(path: CriticalPath, { from, to }: TimeRange): CriticalPath {
  const first = firstAbove(path.end, from, 0, path.length);
  const pieces = Array.from(
    { length: firstAtLeast(path.start, to, first, path.length) - first },
    (_, at) => first + at,
  );
  const part = reorderedTable(pathSegmentSchema, path, pieces);
  return {
    ...part,
    start: part.start.map((time) => Math.max(time, from)),
    end: part.end.map((time) => Math.min(time, to)),
  };
}

/** The profile of the whole path, or of its part in a range. */
export function profileOfPath(input: Input<typeof pathProfileNeeds>, range?: TimeRange): PathProfile {
  const { trace, communication, waits, dependencies } = input;
  const path = range ? partOf(input.path, range) : input.path;
  const busy = new BusyTimes(new StepPages(trace), communication.calls, waits);
  const { byPath, ...times } = timesOnPath(path, dependencies, busy.pages);
  const ticks = sumOf(times.byLocation);
  const to = path.end[path.length - 1] ?? 0;
  const from = Math.min(to, Math.max(path.start[0] ?? 0, input.meetings.startupEnd));
  const startup = timesOnPath(path, dependencies, busy.pages, from).byPath;
  const afterStartup = byPath.map((own, node) => own - startup[node]);
  return { ticks, ...times, ...indicators(trace, busy, afterStartup, { from, to }) };
}

export const pathProfileLayer = defineLayer({
  name: 'pathProfile',
  needs: pathProfileNeeds,
  stored: true,
  compute: (input) => profileOfPath(input),
});
