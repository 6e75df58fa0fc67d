import { sumOf } from '../../base/lists';
import { addPathTotals, EVERYTHING, emptyTotals } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { isOnDevice } from '../../trace/devices';
import { columnOf, GrowingTable } from '../../trace/table';
import { BackwardWalk } from '../delays/walk-back';
import { dependenciesLayer } from '../dependencies/dependencies-layer';
import { helperLocations } from '../devices/host-threads';
import { defineLayer, type Input } from '../layer';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { lastEntered } from '../matching/run-edges';
import { waitsLayer } from '../waits/waits-layer';
import { type CriticalPath, pathSegmentSchema } from './critical-path';

const BYSTANDER_IDLE_SHARE = 0.9;

interface Point {
  location: LocationIndex;
  time: Ticks;
}

/** The last entry into MPI_Finalize, or else the last event. A tie goes to the lowest rank. */
function endOfPath(trace: Trace, { finalizes }: Communication): Point {
  const last = lastEntered(finalizes);
  if (last !== NONE) return { location: finalizes.location[last], time: finalizes.enter[last] };
  const isHelper = helperLocations(trace);
  const ends = trace.definitions.locations.flatMap(({ kind }, location) => {
    const counts = kind === 'thread' ? !isHelper[location] : isOnDevice(trace.definitions, location);
    const range = counts ? trace.rangeOf(location) : null;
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

const needs = { communication: communicationLayer, waits: waitsLayer, dependencies: dependenciesLayer };

function walkBack(input: Input<typeof needs>): CriticalPath {
  const { trace, communication } = input;
  const pieces = new GrowingTable(pathSegmentSchema);
  // What a launcher does before MPI_Init is no more part of the parallel run than what follows MPI_Finalize.
  const begins = new Float64Array(trace.definitions.locations.length).fill(-Infinity);
  const { inits } = communication;
  for (let row = 0; row < inits.length; row++) begins[inits.location[row]] = inits.enter[row];
  const last = endOfPath(trace, communication);
  for (const walk = new BackwardWalk(input).beginAt(last.location, last.time); walk.step(); ) {
    const { location, end } = walk;
    const begun = walk.start <= begins[location] && begins[location] <= end;
    const start = begun ? begins[location] : walk.start;
    if (start < end) {
      const piece = pieces.add();
      const { rows } = pieces;
      rows.location[piece] = location;
      rows.start[piece] = start;
      rows.end[piece] = end;
      rows.wait[piece] = begun ? NONE : walk.wait;
      rows.dependency[piece] = begun ? NONE : walk.dependency;
    }
    if (begun) break;
  }
  const path = pieces.finish(SharedArrayBuffer);
  for (const name in pathSegmentSchema) columnOf(path, name).reverse();
  return path;
}

export const criticalPathLayer = defineLayer({
  name: 'criticalPath',
  drawn: true,
  needs,
  stored: true,
  compute: walkBack,
});
