import { maxOf } from '../../base/lists';
import { median } from '../../base/statistics';
import { defineLayer } from '../layer';
import { measureNeeds } from './measures';
import { nodeConcurrency } from './node-concurrency';
import { staggerLayer } from './stagger-layer';

/**
 * The run's iterations in a few numbers. Wavefront amplitudes are in iterations. Desynchronisation is the first node's,
 * and null unless its ranks compute clearly faster out of step: any other difference is the delays' and the noise's.
 */
export const iterationSummaryLayer = defineLayer({
  name: 'iterationSummary',
  needs: { ...measureNeeds, stagger: staggerLayer },
  stored: true,
  compute(input) {
    const { unavailable, marker, ticks } = input.iterations;
    const amplitudes = unavailable ? null : input.stagger;
    const node = nodeConcurrency(input);
    return {
      unavailable,
      marker,
      count: amplitudes?.length ?? null,
      seconds: amplitudes && input.trace.seconds(ticks),
      wavefront: amplitudes && {
        median: median(amplitudes),
        highest: maxOf(amplitudes),
        last: amplitudes[amplitudes.length - 1],
      },
      desynchronisation: node.desynchronisation?.contended ? { node: node.nodes[0], ...node.desynchronisation } : null,
    };
  },
});
