import { maxOf } from '../../base/lists';
import { median, quantileInPlace } from '../../base/statistics';
import { joinRows, openRows, PIECE_ROWS, RowWriter } from '../../index/stored-rows';
import { NONE, type Rank } from '../../trace/definitions';
import { STEP_FUNCTION } from '../../trace/devices';
import type { DoubleColumn } from '../../trace/paged-column';
import { GrowingTable, joinTables } from '../../trace/table';
import { definePartedLayer, defineView, type Input } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { callIntervalsLayer } from './call-intervals-layer';
import type { IterationFinder } from './iteration-finder';
import { markedIterations } from './marked-iterations';
import { mainLoopLayer, recurringIterations } from './recurring-iterations';

export interface Iterations {
  /** Why the trace shows no iterations, or null if it does. */
  unavailable: string | null;
  /** The function that marks them: the user's choice, or else the MPI call that ends each one's main computation. */
  marker: string | null;
  /** The length of a typical iteration, or the user's. 0 if there is neither. */
  ticks: number;
  /** The most that any rank has. */
  count: number;
  /** Those of rank `r` are `first[r]` to `first[r + 1] - 1`. */
  first: Int32Array;
  boundaries: DoubleColumn;
  /** By rank: the location that they were found on, or NONE. */
  locationOfRank: Int32Array;
}

/** A copy of where a rank's iterations start, and last where its final one ends. Empty if it has none. */
export function boundariesOf({ first, boundaries }: Iterations, rank: Rank): Float64Array {
  return boundaries.slice(first[rank], first[rank + 1]);
}

export function iterationCountOf({ first }: Pick<Iterations, 'first'>, rank: Rank): number {
  return Math.max(0, first[rank + 1] - first[rank] - 1);
}

/** The count of each rank that has any iterations. */
export function iterationCounts(iterations: Pick<Iterations, 'first'>): Int32Array {
  const counts = iterations.first.subarray(1).map((_, rank) => iterationCountOf(iterations, rank));
  return counts.filter((count) => count > 0);
}

const boundarySchema = { time: 'f64' } as const;
const rankSchema = { location: 'i32', typical: 'f64' } as const;

const needs = { communication: communicationLayer, callIntervals: callIntervalsLayer, mainLoop: mainLoopLayer };

function finderFor({ trace, options, communication, callIntervals, mainLoop }: Input<typeof needs>): IterationFinder {
  const marker = options.iterationMarker || trace.definitions.regions.find(({ name }) => name === STEP_FUNCTION)?.name;
  return marker ? markedIterations(trace, marker) : recurringIterations(trace, communication, callIntervals, mainLoop);
}

const storedIterationsLayer = definePartedLayer({
  name: 'storedIterations',
  needs,
  options: ['iterationMarker'],
  stored: true,
  computePart(input, part) {
    const finder = finderFor(input);
    const first = new Int32Array(part.processes.length + 1);
    const ranks = new GrowingTable(rankSchema);
    const writer = new RowWriter(boundarySchema, input.storage);
    const unwritten = new GrowingTable(boundarySchema);
    for (let rank = part.firstRank; rank < part.endRank; rank++) {
      const found = typeof finder === 'string' ? null : finder.find(rank);
      const row = ranks.add();
      ranks.rows.location[row] = NONE;
      if (found && found.boundaries.length > 2) {
        for (let index = 0; index < found.boundaries.length; index++) {
          const boundary = unwritten.add();
          unwritten.rows.time[boundary] = found.boundaries[index];
        }
        ranks.rows.location[row] = found.location;
        ranks.rows.typical[row] = typicalLength(found.boundaries);
      }
      first[row + 1] = writer.length + unwritten.length;
      if (unwritten.length < PIECE_ROWS / 8 && rank + 1 < part.endRank) continue;
      writer.add(unwritten.view());
      unwritten.length = 0;
    }
    return { rows: writer.finish(first), ranks: ranks.finish() };
  },
  join(parts, input) {
    const finder = finderFor(input);
    const rows = joinRows(parts.map((part) => part.rows));
    const { location, typical } = joinTables(
      rankSchema,
      parts.map((part) => part.ranks),
    );
    const ticks = median(typical.filter((_, rank) => location[rank] !== NONE));
    if (typeof finder !== 'string' && ticks > 0) {
      const count = maxOf(iterationCounts(rows));
      return { unavailable: null, marker: finder.marker, ticks, count, rows, locationOfRank: location };
    }
    rows.first.fill(0);
    const unavailable =
      typeof finder === 'string' ? finder : `Too few iterations: no rank calls ${finder.marker} again and again.`;
    return { unavailable, marker: null, ticks: 0, count: 0, rows, locationOfRank: location.fill(NONE) };
  },
});

/** The end of the last iteration is not the start of another, so it says little about the period. It overwrites `boundaries`. */
function typicalLength(boundaries: Float64Array): number {
  const count = boundaries.length - 2;
  for (let index = 0; index < count; index++) boundaries[index] = boundaries[index + 1] - boundaries[index];
  return quantileInPlace(boundaries, 0.5, 0, count);
}

export const iterationsLayer = defineView({
  name: 'iterations',
  needs: { stored: storedIterationsLayer },
  options: ['iterationSeconds'],
  compute({ trace, options: { iterationSeconds }, stored: { rows, ...found }, storage }): Iterations {
    const { first, time } = openRows(boundarySchema, rows, storage);
    const ticks = iterationSeconds ? iterationSeconds * trace.definitions.ticksPerSecond : found.ticks;
    return { ...found, ticks, first, boundaries: time };
  },
});
