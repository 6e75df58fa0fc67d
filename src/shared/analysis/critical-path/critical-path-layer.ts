import { sumOf } from '../../base/lists';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import { addPathTotals, EVERYTHING, emptyTotals } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { columnOf, GrowingTable } from '../../trace/table';
import { type IntervalInput, intervalNeeds } from '../delays/intervals';
import { type Dependencies, heldUp } from '../dependencies/dependencies';
import { defineLayer } from '../layer';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import { firstCallsWithRole, lastEntered } from '../waits/finalize-waits';
import { type CriticalPath, pathSegmentSchema } from './critical-path';

const BYSTANDER_IDLE_SHARE = 0.9;

interface Point {
  location: LocationIndex;
  time: Ticks;
}

/** The last entry into MPI_Finalize, or else the last event. A tie goes to the lowest rank. */
function endOfPath(trace: Trace, { calls }: Communication): Point {
  const finalize = lastEntered(calls, firstCallsWithRole(trace, calls, 'finalize'));
  if (finalize !== NONE) return { location: locationOfRow(calls, finalize), time: calls.enter[finalize] };
  const ends = trace.definitions.locations.flatMap(({ kind }, location) => {
    const range = kind === 'thread' || kind === 'stream' ? trace.rangeOf(location) : null;
    return range ? { location, time: range.to } : [];
  });
  ends.sort((a, b) => b.time - a.time);
  return ends.find(({ location }) => !isBystander(trace, location)) ?? ends[0] ?? { location: NONE, time: 0 };
}

/** A side thread that is hardly ever in a function, such as a watchdog. It may end last, but the run does not wait for it. */
function isBystander(trace: Trace, location: LocationIndex): boolean {
  const { kind, rank } = trace.definitions.locations[location];
  if (kind !== 'thread' || location === trace.definitions.processes[rank].firstLocation) return false;
  const totals = emptyTotals(trace.callTree);
  addPathTotals(trace, location, EVERYTHING, totals);
  return totals.exclusive[ROOT] > BYSTANDER_IDLE_SHARE * sumOf(totals.exclusive);
}

/** The last dependency in [from, to] that held the location up, or NONE. */
function lastHoldUp(dependencies: Dependencies, location: LocationIndex, from: Ticks, to: Ticks): number {
  const { first, time } = dependencies;
  let row = firstAbove(time, to, first[location], first[location + 1]) - 1;
  for (; row >= first[location] && time[row] >= from; row--) if (heldUp(dependencies, row)) return row;
  return NONE;
}

/**
 * Walks back from the end, and changes to the cause wherever the location was held up. Time never moves forwards,
 * even where clocks put a cause after its effect, so the pieces meet and the walk ends.
 */
function walkBack({ trace, communication, waits, dependencies }: IntervalInput): CriticalPath {
  const { calls } = communication;
  const { locations, processes } = trace.definitions;
  const pieces = new GrowingTable(pathSegmentSchema);
  const visitedAt = new Float64Array(locations.length).fill(Infinity);
  // What a launcher does before MPI_Init is no more part of the parallel run than what follows MPI_Finalize.
  const begins = new Float64Array(locations.length).fill(-Infinity);
  for (const init of firstCallsWithRole(trace, calls, 'init')) begins[locationOfRow(calls, init)] = calls.enter[init];
  for (let { location, time } = endOfPath(trace, communication); location !== NONE; ) {
    const circled = visitedAt[location] === time;
    visitedAt[location] = time;
    let before = firstAtLeast(waits.start, time, waits.first[location], waits.first[location + 1]) - 1;
    // Locations cannot all have waited for each other at once, whatever the clocks say. This one is taken as busy.
    if (circled && waits.end[before] >= time) before--;
    const wait = before < waits.first[location] ? NONE : before;
    const resumed = wait === NONE ? -Infinity : Math.min(waits.end[wait], time);
    const dependency = circled ? NONE : lastHoldUp(dependencies, location, resumed, time);
    let start = resumed;
    let next = NONE;
    if (dependency !== NONE) {
      start = Math.max(resumed, Math.min(dependencies.sourceTime[dependency], dependencies.time[dependency]));
      next = dependencies.sourceLocation[dependency];
    } else if (wait !== NONE) next = waits.causeLocation[wait];
    else {
      start = Math.min(time, trace.rangeOf(location)?.from ?? time);
      // Something in its process started a thread or a stream, even if the trace does not say what.
      const main = processes[locations[location].rank].firstLocation;
      if (!circled && (trace.rangeOf(main)?.from ?? start) < start) next = main;
    }

    const begun = start <= begins[location] && begins[location] <= time;
    if (begun) start = begins[location];

    if (start < time) {
      const piece = pieces.add();
      const { rows } = pieces;
      rows.location[piece] = location;
      rows.start[piece] = start;
      rows.end[piece] = time;
      rows.wait[piece] = dependency === NONE && !begun ? wait : NONE;
      rows.dependency[piece] = begun ? NONE : dependency;
    }
    if (begun) break;
    // A wait whose cause is unknown is stepped over.
    if (next !== NONE || wait === NONE) location = next;
    time = start;
  }
  const path = pieces.finish(SharedArrayBuffer);
  for (const name in pathSegmentSchema) columnOf(path, name).reverse();
  return path;
}

export const criticalPathLayer = defineLayer({
  name: 'criticalPath',
  drawn: true,
  needs: intervalNeeds,
  stored: true,
  compute: walkBack,
});
