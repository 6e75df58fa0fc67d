import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Rank, type Ticks, type TimeRange } from '../../trace/definitions';
import { isStep, STEP_ATTRIBUTE } from '../../trace/devices';
import { hostThreadsOf } from '../devices/host-threads';
import { boundariesOf, type Iterations } from '../iterations/iterations-layer';
import { pathsUnder } from '../matching/call-roles';
import { stretchesIn } from './marked-calls';

/** A step of the host's. `step` is the profiler's number for it, or else its place, counted from 0. */
export interface ProfiledStep extends TimeRange {
  step: number;
}

function numberOfStep(trace: Trace, thread: LocationIndex, start: Ticks): number | undefined {
  const wanted = trace.definitions.attributeNames.indexOf(STEP_ATTRIBUTE);
  if (wanted < 0) return undefined;
  const { length, time, name, value } = trace.read('attributes', thread, start, start);
  for (let row = 0; row < length; row++) if (name[row] === wanted && time[row] === start) return value[row];
  return undefined;
}

/** Gives each rank's steps: those that the profiler marks, or else the iterations that were found. */
export function profiledStepsOf(trace: Trace, iterations: Iterations): (rank: Rank) => ProfiledStep[] {
  const inStep = pathsUnder(trace, isStep);
  // A step holds many collectives, so the time from one to the next is no step.
  const isLibraryCall = trace.definitions.regions.some(
    ({ name, paradigm }) => paradigm === 'ccl' && name === iterations.marker,
  );
  return (rank) => {
    const found = iterations.locationOfRank[rank];
    const marked = stretchesIn(trace, hostThreadsOf(trace)[rank].main ?? (found === NONE ? undefined : found), inStep);
    if (marked.length > 0)
      return marked.map(([from, to, location], place) => ({
        step: numberOfStep(trace, location, from) ?? place,
        from,
        to,
      }));
    if (isLibraryCall) return [];
    const boundaries = boundariesOf(iterations, rank);
    return Array.from(boundaries.subarray(1), (to, step) => ({ step, from: boundaries[step], to }));
  };
}
