import { iterationsLayer } from '../../analysis/iterations/iterations-layer';
import { type IterationMeasure, measureIterations, measureNeeds } from '../../analysis/iterations/measures';
import { staggerLayer } from '../../analysis/iterations/stagger-layer';
import { defineQuery } from '../../analysis/layer';
import { maxOf } from '../../base/lists';
import type { Rank } from '../../trace/definitions';

/**
 * The computational wavefront: how many seconds after the first rank each starts an iteration, or NaN if it does not
 * count the same ones. `amplitudes` is its height at every iteration, in iterations. By default it shows the highest.
 */
export const wavefront = defineQuery({
  needs: { iterations: iterationsLayer, amplitudes: staggerLayer },
  run({ trace, iterations, amplitudes }, parameters: { iteration?: number }) {
    const highest = amplitudes.indexOf(maxOf(amplitudes, 0));
    const iteration = Math.max(0, Math.min(parameters.iteration ?? highest, amplitudes.length - 1));
    const starts = Float64Array.from(trace.definitions.processes, (_, rank) => {
      const { first, boundaries } = iterations;
      return first[rank + 1] - first[rank] === amplitudes.length + 1
        ? boundaries.get(first[rank] + iteration)
        : Number.NaN;
    });
    const first = starts.reduce((least, start) => (Number.isNaN(start) ? least : Math.min(least, start)), Infinity);
    const behind = starts.map((start) => trace.seconds(start - first));
    return { unavailable: iterations.unavailable, iteration, amplitudes: amplitudes.slice(), behind };
  },
});

const MOST_POINTS = 5000;

/** Each of a rank's iterations against the next, in seconds. Of a long run it keeps the largest in each stretch. */
export const phaseSpace = defineQuery({
  needs: measureNeeds,
  run(input, { rank, measure }: { rank: Rank; measure: IterationMeasure }) {
    const values = measureIterations(input, rank, measure).map((ticks) => input.trace.seconds(ticks));
    const stretch = Math.ceil(values.length / MOST_POINTS);
    const points: { iteration: number; value: number; next: number }[] = [];
    for (let from = 0; from + 1 < values.length; from += stretch) {
      let iteration = from;
      for (let other = from + 1; other < from + stretch && other + 1 < values.length; other++)
        if (values[other] + values[other + 1] > values[iteration] + values[iteration + 1]) iteration = other;
      points.push({ iteration, value: values[iteration], next: values[iteration + 1] });
    }
    return { unavailable: input.iterations.unavailable, points };
  },
});
