import { maxBy } from '../../base/lists';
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
    if (callIntervals.siteOfCall[measure === 'waiting' ? waits.call.get(row) : row] === NONE) continue;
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

/**
 * By iteration: how far apart the first and the last rank start it, in iterations. Ranks with another number of
 * iterations than most count other things, and are left out.
 */
export function staggerOf(iterations: Iterations): Float64Array {
  const count = usualCount(iterations);
  const earliest = new Float64Array(count).fill(Infinity);
  const latest = new Float64Array(count).fill(-Infinity);
  for (let rank = 0; rank < iterations.locationOfRank.length; rank++) {
    const starts = boundariesOf(iterations, rank);
    if (starts.length !== count + 1) continue;
    for (let index = 0; index < count; index++) {
      if (starts[index] < earliest[index]) earliest[index] = starts[index];
      if (starts[index] > latest[index]) latest[index] = starts[index];
    }
  }
  return latest.map((time, index) => (time - earliest[index]) / iterations.ticks);
}

/** The number of iterations that most ranks have. */
function usualCount({ first }: Iterations): number {
  const ranksWith = new Map([[0, 0]]);
  for (let rank = 0; rank + 1 < first.length; rank++) {
    const count = first[rank + 1] - first[rank] - 1;
    if (count > 0) ranksWith.set(count, (ranksWith.get(count) ?? 0) + 1);
  }
  return maxBy([...ranksWith], ([, ranks]) => ranks)[0];
}
