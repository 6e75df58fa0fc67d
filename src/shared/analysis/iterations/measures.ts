import { NONE, type Rank } from '../../trace/definitions';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import type { Waits } from '../waits/waits';
import { waitsLayer } from '../waits/waits-layer';
import type { CallIntervals } from './call-intervals';
import { callIntervalsLayer } from './call-intervals-layer';
import { boundariesOf, type Iterations, iterationsLayer } from './iterations-layer';

/** `computation` is all time outside MPI calls that can block. `waiting` is a part of `communication`. */
export type IterationMeasure = 'duration' | 'computation' | 'communication' | 'waiting';

export const measureNeeds = {
  communication: communicationLayer,
  waits: waitsLayer,
  callIntervals: callIntervalsLayer,
  iterations: iterationsLayer,
};

export interface MeasureInput {
  communication: Communication;
  waits: Waits;
  callIntervals: CallIntervals;
  iterations: Iterations;
}

/** Ticks, for each of a rank's iterations. */
export function measureIterations(input: MeasureInput, rank: Rank, measure: IterationMeasure): Float64Array {
  const { communication, waits, callIntervals, iterations } = input;
  const { calls } = communication;
  const boundaries = boundariesOf(iterations, rank);
  const durations = boundaries.subarray(1).map((end, index) => end - boundaries[index]);
  if (measure === 'duration' || durations.length === 0) return durations;

  const location = iterations.locationOfRank[rank];
  const [first, starts, ends] =
    measure === 'waiting' ? [waits.first, waits.start, waits.end] : [calls.first, calls.enter, calls.leave];
  const sums = new Float64Array(durations.length);
  let iteration = 0;
  let counted = boundaries[0];
  for (let row = first[location]; row < first[location + 1]; row++) {
    const call = measure === 'waiting' ? waits.call.get(row) : row;
    if (callIntervals.siteOfCall.get(call) === NONE && call !== NONE) continue;
    counted = Math.max(counted, starts.get(row));
    while (iteration < sums.length && counted < ends.get(row)) {
      const until = Math.min(ends.get(row), boundaries[iteration + 1]);
      if (until > counted) sums[iteration] += until - counted;
      counted = Math.max(counted, until);
      if (counted >= boundaries[iteration + 1]) iteration++;
    }
  }
  return measure === 'computation' ? durations.map((duration, index) => duration - sums[index]) : sums;
}
