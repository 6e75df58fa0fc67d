import { overflowTicks } from '../../index/overflow-time';
import { addPathTotals, emptyTotals } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import type { LocationIndex, Rank, TimeRange } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import { allocateTable } from '../../trace/table';
import { helperLocations } from '../devices/host-threads';
import { defineLayer, definePartedLayer } from '../layer';
import type { Part } from '../parts';
import { addPollingTime } from '../waits/polling-time';
import type { Waits } from '../waits/waits';
import { waitsLayer } from '../waits/waits-layer';
import { phasesLayer } from './phases';

/** How one thread spent a range, in ticks. */
export interface ThreadTime {
  location: LocationIndex;
  isMain: boolean;
  useful: number;
  usefulInParallel: number;
  outsideMpi: number;
  outsideMpiInParallel: number;
}

/** By call path: exclusive ticks of all threads together, and of the one that has most. */
export interface PathTimes {
  total: Float64Array;
  most: Float64Array;
  mostLocation: Int32Array;
}

export interface TimeSpent {
  range: TimeRange;
  threads: ThreadTime[];
  paths: PathTimes;
}

const [MPI, TRACER, PARALLEL, RUNTIME] = [1, 2, 4, 8];

/** A path inherits all but RUNTIME from its callers: a task is work, although it runs inside a barrier. */
function classifyPaths({ callTree, definitions }: Trace): Uint8Array {
  const ofRegion = definitions.regions.map(
    (region) =>
      (region.paradigm === 'mpi' ? MPI : 0) |
      (region.role === 'flush' ? TRACER : 0) |
      (region.role === 'parallel' ? PARALLEL : 0) |
      (isRuntime(region) ? RUNTIME : 0),
  );
  const traits = new Uint8Array(callTree.length);
  for (let path = 1; path < callTree.length; path++)
    traits[path] = (traits[callTree.parent[path]] & ~RUNTIME) | ofRegion[callTree.region[path]];
  return traits;
}

/** By path: 1 for the program's own work, outside the parallel runtime and the tracer. */
export function usefulPaths(trace: Trace): Uint8Array {
  return classifyPaths(trace).map((traits) => Number((traits & ~PARALLEL) === 0));
}

/**
 * The CPU threads of the ranks that have any events. A main thread works whenever it is outside the runtime, also
 * between its outermost calls, since many traces hold nothing but MPI. Other threads are idle there, and an OpenMP
 * worker is idle everywhere outside parallel regions. The pauses of a polling loop count as time in MPI.
 */
export function timeSpent(trace: Trace, waits: Waits, range: TimeRange, ranks?: Rank[] | null): TimeSpent {
  const { locations, processes } = trace.definitions;
  const traits = classifyPaths(trace);
  const totals = emptyTotals(trace.callTree);
  const polled = new Float64Array(traits.length);
  const paths = allocateTable({ total: 'f64', most: 'f64', mostLocation: 'i32' }, traits.length);

  const timeOf = (location: LocationIndex, isMain: boolean): ThreadTime => {
    const byTraits = new Float64Array(2 * RUNTIME);
    addPathTotals(trace, location, range, totals);
    addPollingTime(trace, waits, location, range, polled);
    // Where ranks have paths of their own, those of the whole trace are many times more.
    const ofBlock = trace.blockOf(location).paths;
    for (let index = 0; index < ofBlock.length; index++) {
      const path = ofBlock[index];
      const ticks = isMain || path !== ROOT ? totals.exclusive[path] : 0;
      const idle = Math.min(ticks, polled[path]);
      totals.exclusive[path] = polled[path] = 0;
      byTraits[traits[path]] += ticks - idle;
      byTraits[traits[path] | MPI] += idle;
      paths.total[path] += ticks;
      if (ticks <= paths.most[path]) continue;
      paths.most[path] = ticks;
      paths.mostLocation[path] = location;
    }
    const sum = (wanted: number, unwanted: number) =>
      byTraits.reduce((total, ticks, bits) => ((bits & (wanted | unwanted)) === wanted ? total + ticks : total), 0);
    byTraits[0] += overflowTicks(trace, location, range, isMain);
    const isWorker = !isMain && joinsTeams(location);
    return {
      location,
      isMain,
      useful: byTraits[PARALLEL] + (isWorker ? 0 : byTraits[0]),
      usefulInParallel: byTraits[PARALLEL],
      outsideMpi: sum(0, MPI | TRACER),
      outsideMpiInParallel: sum(PARALLEL, MPI | TRACER),
    };
  };
  const joinsTeams = (location: LocationIndex) => {
    const { first, end } = trace.pagesOf(location, 'statistics');
    for (let page = first; page < end; page++) {
      if (trace.readStatistics(location, page).path.some((path) => traits[path] & PARALLEL)) return true;
    }
    return false;
  };

  const isHelper = helperLocations(trace);
  const threads = (ranks?.filter((rank) => rank in processes) ?? [...processes.keys()]).flatMap((rank) => {
    const { firstLocation, locationCount } = processes[rank];
    return Array.from({ length: locationCount }, (_, thread) => firstLocation + thread)
      .filter((location) => locations[location].kind === 'thread' && !isHelper[location] && trace.rangeOf(location))
      .map((location, index) => timeOf(location, index === 0));
  });
  return { range, threads, paths };
}

function joinTimes(parts: TimeSpent[]): TimeSpent {
  const [{ range, paths }, ...rest] = parts;
  for (const { paths: more } of rest)
    for (let path = 0; path < paths.total.length; path++) {
      paths.total[path] += more.total[path];
      if (more.most[path] <= paths.most[path]) continue;
      paths.most[path] = more.most[path];
      paths.mostLocation[path] = more.mostLocation[path];
    }
  return { range, paths, threads: parts.flatMap(({ threads }) => threads) };
}

const ranksOf = ({ firstRank, processes }: Part) => processes.map((_, index) => firstRank + index);

export const mainTimeLayer = definePartedLayer({
  name: 'mainTime',
  needs: { phases: phasesLayer, waits: waitsLayer },
  stored: true,
  computePart: ({ trace, phases, waits }, part) => timeSpent(trace, waits, phases.main, ranksOf(part)),
  join: joinTimes,
});

/** The same over the range that efficiencies cover. */
export const ratedTimeLayer = defineLayer({
  name: 'ratedTime',
  needs: { phases: phasesLayer, waits: waitsLayer, inMain: mainTimeLayer },
  compute: ({ trace, phases: { main, rated }, waits, inMain }) =>
    rated.from === main.from && rated.to === main.to ? inMain : timeSpent(trace, waits, rated),
});
