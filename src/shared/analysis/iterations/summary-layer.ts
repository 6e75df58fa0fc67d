import { maxOf } from '../../base/lists';
import { median } from '../../base/statistics';
import { defineLayer } from '../layer';
import { type Iterations, iterationCounts } from './iterations-layer';
import { measureNeeds } from './measures';
import { nodeConcurrency } from './node-concurrency';
import { staggerLayer } from './stagger-layer';

/** A rank may miss or add so many iterations, or this share of them, and still count the same loop as the others. */
const SAME_LOOP = { iterations: 1, share: 0.02 };

/** Ranks without iterations have no say. */
function isCountOfMostRanks(iterations: Iterations, count: number): boolean {
  const counts = iterationCounts(iterations);
  const tolerance = Math.max(SAME_LOOP.iterations, SAME_LOOP.share * count);
  return 2 * counts.filter((own) => Math.abs(own - count) <= tolerance).length >= counts.length;
}

/**
 * The run's iterations in a few numbers. There is no count and no wavefront if the ranks do not agree. Wavefront
 * amplitudes are in iterations. Desynchronisation is the first node's, and null unless its ranks compute clearly faster
 * out of step: any other difference is the delays' and the noise's.
 */
export const iterationSummaryLayer = defineLayer({
  name: 'iterationSummary',
  needs: { ...measureNeeds, stagger: staggerLayer },
  stored: true,
  compute(input) {
    const { unavailable, marker, ticks } = input.iterations;
    const amplitudes =
      !unavailable && isCountOfMostRanks(input.iterations, input.stagger.length) ? input.stagger : null;
    const node = nodeConcurrency(input);
    return {
      unavailable,
      marker,
      count: amplitudes?.length ?? null,
      seconds: unavailable ? null : input.trace.seconds(ticks),
      wavefront: amplitudes && {
        median: median(amplitudes),
        highest: maxOf(amplitudes),
        last: amplitudes[amplitudes.length - 1],
      },
      desynchronisation: node.desynchronisation?.contended ? { node: node.nodes[0], ...node.desynchronisation } : null,
    };
  },
});
