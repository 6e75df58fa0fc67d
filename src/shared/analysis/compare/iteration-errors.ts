import { NONE } from '../../trace/definitions';
import { boundariesOf } from '../iterations/iterations-layer';
import { type MeasureInput, measureIterations } from '../iterations/measures';
import type { Matched } from './match-runs';
import { type Both, both } from './names';
import type { Run } from './run';

const MOST_COLUMNS = 512;
const MOST_ROWS = 256;

export const errorMeasures = ['duration', 'computation', 'transfer', 'waiting'] as const;
export type ErrorMeasure = (typeof errorMeasures)[number];

/** B less A. Where a cell covers several ranks or iterations, it holds the largest error, and says which that is. */
function errorGrid(cells: number) {
  const seconds = new Float32Array(cells).fill(Number.NaN);
  return { seconds, rank: new Int32Array(cells).fill(NONE), iteration: new Int32Array(cells) };
}

function measures(input: MeasureInput, rank: number): Record<ErrorMeasure, Float64Array> {
  const duration = measureIterations(input, rank, 'duration');
  const communication = measureIterations(input, rank, 'communication');
  const waiting = measureIterations(input, rank, 'waiting');
  const [computation, transfer] = [duration.slice(), communication.slice()];
  for (let at = 0; at < duration.length; at++) {
    computation[at] -= communication[at];
    transfer[at] -= waiting[at];
  }
  return { duration, computation, transfer, waiting };
}

/** The error of each rank in each of A's iterations, and how far B is behind at their ends. */
export function iterationErrors(runs: Both<Run>, { iterationsInB, isPaired }: Matched) {
  const inputs: Both<MeasureInput> = [runs[0], { ...runs[1], iterations: iterationsInB }];
  const { count, first } = runs[0].iterations;
  const ranks = runs[0].trace.definitions.processes.length;
  const [columns, rows] = [Math.min(count, MOST_COLUMNS), Math.min(ranks, MOST_ROWS)];
  const grids = errorMeasures.map(() => errorGrid(columns * rows));
  const [tickA, tickB] = both((side) => runs[side].trace.seconds(1));
  const [startA, startB] = both((side) => runs[side].phases.main.from);
  const drift = Array.from({ length: columns }, () => ({
    iteration: 0,
    least: Infinity,
    most: -Infinity,
    sum: 0,
    n: 0,
  }));

  for (let rank = 0; rank < ranks; rank++) {
    if (iterationsInB.locationOfRank[rank] === NONE) continue;
    const [a, b] = both((side) => measures(inputs[side], rank));
    const paired = isPaired.subarray(first[rank] + 1, first[rank + 1]);
    const rowStart = Math.floor((rank * rows) / ranks) * columns;
    for (const [at, measure] of errorMeasures.entries()) {
      const [grid, inA, inB] = [grids[at], a[measure], b[measure]];
      for (let iteration = 0; iteration < paired.length; iteration++) {
        const cell = rowStart + Math.floor((iteration * columns) / count);
        const error = inB[iteration] * tickB - inA[iteration] * tickA;
        if (!paired[iteration] || Math.abs(grid.seconds[cell]) >= Math.abs(error)) continue;
        grid.seconds[cell] = error;
        grid.rank[cell] = rank;
        grid.iteration[cell] = iteration;
      }
    }
    const [endsA, endsB] = both((side) => boundariesOf(inputs[side].iterations, rank).subarray(1));
    for (let iteration = 0; iteration < paired.length; iteration++) {
      if (!paired[iteration]) continue;
      const point = drift[Math.floor((iteration * columns) / count)];
      const behind = (endsB[iteration] - startB) * tickB - (endsA[iteration] - startA) * tickA;
      point.iteration = Math.max(point.iteration, iteration);
      point.least = Math.min(point.least, behind);
      point.most = Math.max(point.most, behind);
      point.sum += behind;
      point.n++;
    }
  }
  const [duration, computation, transfer, waiting] = grids;
  return {
    map: { count, ranks, columns, rows, errors: { duration, computation, transfer, waiting } },
    /** Seconds, over the ranks, counted from the start of each run's main phase. */
    drift: drift.filter(({ n }) => n > 0).map(({ sum, n, ...point }) => ({ ...point, mean: sum / n })),
  };
}
