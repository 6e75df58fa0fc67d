import { measureNeeds, staggerOf } from '../../analysis/iterations/measures';
import { defineQuery } from '../../analysis/layer';
import { maxOf } from '../../lists';
import { median } from '../../statistics';
import { concurrency } from './concurrency';

/**
 * The run's iterations in a few numbers. Wavefront amplitudes are in iterations. Desynchronisation is the first node's,
 * and null unless its ranks compute clearly faster out of step: any other difference is the delays' and the noise's.
 */
export const iterationReport = defineQuery({
  needs: measureNeeds,
  run(input, _: Record<string, never>) {
    const { unavailable, marker, ticks } = input.iterations;
    const amplitudes = unavailable ? null : staggerOf(input.iterations);
    const node = concurrency.run(input, {});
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
