import { boundariesOf } from '../../analysis/iterations/iterations-layer';
import { type IterationMeasure, measureIterations, measureNeeds } from '../../analysis/iterations/measures';
import { defineQuery } from '../../analysis/layer';
import { median, quantile } from '../../base/statistics';
import { NONE, type Rank } from '../../trace/definitions';

const MOST_COLUMNS = 1024;
const MOST_ROWS = 512;
const MOST_OUTLIERS = 100;

export interface Outlier {
  rank: Rank;
  iteration: number;
  seconds: number;
  /** How much longer it took than the median iteration of its rank. */
  excess: number;
}

/** A measure by rank and iteration. Where a cell covers several, it holds the largest, and says which that is. */
export const iterationMap = defineQuery({
  needs: measureNeeds,
  run(input, { measure }: { measure: IterationMeasure }) {
    const { trace, iterations } = input;
    const { unavailable, count, marker } = iterations;
    const ranks = trace.definitions.processes.length;
    const [columns, rows] = [Math.min(count, MOST_COLUMNS), Math.min(ranks, MOST_ROWS)];
    const seconds = new Float32Array(columns * rows).fill(Number.NaN);
    const rankOfCell = new Int32Array(seconds.length).fill(NONE);
    const iterationOfCell = new Int32Array(seconds.length);
    let outliers: Outlier[] = [];
    let least = 0;
    const keepLargest = () => {
      outliers = outliers.sort((a, b) => b.excess - a.excess).slice(0, MOST_OUTLIERS);
      least = outliers[MOST_OUTLIERS - 1]?.excess ?? 0;
    };

    for (let rank = 0; rank < ranks; rank++) {
      const values = measureIterations(input, rank, measure);
      const usual = median(values);
      // Far beyond the rank's own scatter, and large enough to matter.
      const limit = Math.max(8 * (quantile(values, 0.75) - usual), iterations.ticks / 5);
      const rowStart = Math.floor((rank * rows) / ranks) * columns;
      for (let iteration = 0; iteration < values.length; iteration++) {
        const cell = rowStart + Math.floor((iteration * columns) / count);
        const value = trace.seconds(values[iteration]);
        if (!(seconds[cell] >= value)) {
          seconds[cell] = value;
          rankOfCell[cell] = rank;
          iterationOfCell[cell] = iteration;
        }
        if (values[iteration] - usual <= limit) continue;
        const excess = trace.seconds(values[iteration] - usual);
        if (excess > least && outliers.push({ rank, iteration, seconds: value, excess }) > 4 * MOST_OUTLIERS)
          keepLargest();
      }
    }
    keepLargest();
    const iterationSeconds = trace.seconds(iterations.ticks);
    return {
      unavailable,
      marker,
      iterationSeconds,
      count,
      ranks,
      columns,
      rows,
      seconds,
      rankOfCell,
      iterationOfCell,
      outliers,
    };
  },
});

/** Where one iteration of one rank is on the timeline, or null if it has no such. */
export const iterationPlace = defineQuery({
  needs: { iterations: measureNeeds.iterations },
  run({ iterations }, { rank, iteration }: { rank: Rank; iteration: number }) {
    const [from, to] = boundariesOf(iterations, rank).subarray(iteration, iteration + 2);
    return to === undefined ? null : { location: iterations.locationOfRank[rank], range: { from, to } };
  },
});
