import { median, quantileInPlace } from '../../base/statistics';
import type { Trace } from '../../index/trace';
import { NONE, type Rank } from '../../trace/definitions';
import { STEP_FUNCTION } from '../../trace/devices';
import { defineLayer } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { callIntervalsLayer } from './call-intervals-layer';
import type { IterationFinder } from './iteration-finder';
import { markedIterations } from './marked-iterations';
import { recurringIterations } from './recurring-iterations';

export interface Iterations {
  /** Why the trace shows no iterations, or null if it does. */
  unavailable: string | null;
  /** The function that marks them: the user's choice, or else the MPI call that ends each one's main computation. */
  marker: string | null;
  /** The length of a typical iteration, or the user's. 0 if there is neither. */
  ticks: number;
  /** The most that any rank has. */
  count: number;
  /** Read these with `boundariesOf`. */
  first: Int32Array;
  boundaries: Float64Array;
  /** By rank: the location that they were found on, or NONE. */
  locationOfRank: Int32Array;
}

/** Where a rank's iterations start, and last where its final one ends. Empty if it has none. */
export function boundariesOf({ first, boundaries }: Iterations, rank: Rank): Float64Array {
  return boundaries.subarray(first[rank], first[rank + 1]);
}

export const iterationsLayer = defineLayer({
  name: 'iterations',
  needs: { communication: communicationLayer, callIntervals: callIntervalsLayer },
  options: ['iterationMarker', 'iterationSeconds'],
  compute({ trace, options, communication, callIntervals }): Iterations {
    const marker =
      options.iterationMarker || trace.definitions.regions.find(({ name }) => name === STEP_FUNCTION)?.name;
    const finder = marker ? markedIterations(trace, marker) : recurringIterations(trace, communication, callIntervals);
    const found = collect(trace, finder);
    const { iterationSeconds } = options;
    return iterationSeconds ? { ...found, ticks: iterationSeconds * trace.definitions.ticksPerSecond } : found;
  },
});

function collect(trace: Trace, finder: IterationFinder): Iterations {
  const ranks = trace.definitions.processes.length;
  const first = new Int32Array(ranks + 1);
  const locationOfRank = new Int32Array(ranks).fill(NONE);
  const none = { marker: null, ticks: 0, count: 0, first, boundaries: new Float64Array(), locationOfRank };
  if (typeof finder === 'string') return { ...none, unavailable: finder };

  const lists: Float64Array[] = [];
  const typical: number[] = [];
  let count = 0;
  for (let rank = 0; rank < ranks; rank++) {
    const found = finder.find(rank);
    const list = new Float64Array(found && found.boundaries.length > 2 ? found.boundaries : []);
    lists.push(list);
    first[rank + 1] = first[rank] + list.length;
    if (!found || list.length === 0) continue;
    locationOfRank[rank] = found.location;
    count = Math.max(count, list.length - 1);
    typical.push(typicalLength(list));
  }
  const ticks = median(typical);
  if (!(ticks > 0)) {
    first.fill(0);
    return { ...none, unavailable: `Too few iterations: no rank calls ${finder.marker} again and again.` };
  }
  const boundaries = new Float64Array(new SharedArrayBuffer(8 * first[ranks]));
  for (const [rank, list] of lists.entries()) boundaries.set(list, first[rank]);
  return { unavailable: null, marker: finder.marker, ticks, count, first, boundaries, locationOfRank };
}

/** The end of the last iteration is not the start of another, so it says little about the period. */
function typicalLength(boundaries: Float64Array): number {
  const lengths = new Float64Array(boundaries.length - 2);
  for (let index = 0; index < lengths.length; index++) lengths[index] = boundaries[index + 1] - boundaries[index];
  return quantileInPlace(lengths, 0.5);
}
