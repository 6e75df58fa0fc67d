import { callIntervalsLayer } from '../iterations/call-intervals-layer';
import { iterationsLayer } from '../iterations/iterations-layer';
import { definePartedLayer, defineView } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { drawSample, joinSample, planSample } from './interval-sample';
import { usualLengthsLayer } from './usual-lengths-layer';

/** Intervals up to this share of an iteration are gaps inside an exchange. Their small noise would hide the computation's. */
const MOST_BRIEF = 1 / 20;
/** Fewer intervals say nothing about their noise. */
const LEAST_NOISE_SAMPLES = 10;
/** A tail this much heavier than the rest is no noise but, say, output in every tenth iteration. */
const HEAVIEST_TAIL = 10;
/** With perfect knowledge of the noise. Estimating it from a short run makes false delays a few times as likely. */
const RUNS_PER_FALSE_DELAY = 20_000;

/** A kind's brief intervals are one class, and the rest another. */
const noiseClassesLayer = defineView({
  name: 'noiseClasses',
  needs: { callIntervals: callIntervalsLayer, usual: usualLengthsLayer, iterations: iterationsLayer },
  compute({ callIntervals, usual, iterations }) {
    const { groups, kindCount } = callIntervals;
    const classes = groups.kind.map((kind, group) => 2 * kind + Number(usual[group] > MOST_BRIEF * iterations.ticks));
    return planSample(callIntervals, 2 * kindCount, classes);
  },
});

/** By group: the mean of its class's noise, taken as exponential, and the excess that it hardly ever reaches in a run of this size. */
export const noiseLayer = definePartedLayer({
  name: 'noise',
  needs: {
    communication: communicationLayer,
    callIntervals: callIntervalsLayer,
    usual: usualLengthsLayer,
    plan: noiseClassesLayer,
  },
  computePart: ({ communication, callIntervals, plan, usual }, part) =>
    drawSample(communication, callIntervals, plan, part, usual),
  join(parts, { plan }) {
    const { sizes, setOfGroup } = plan;
    const excesses = joinSample(plan, parts);
    const meanOfClass = new Float64Array(sizes.length).map((_, noiseClass) => {
      if (sizes[noiseClass] < LEAST_NOISE_SAMPLES) return 0;
      const median = excesses.quantile(noiseClass, 0.5);
      const meanBy = (share: number) => (excesses.quantile(noiseClass, share) - median) / Math.log(0.5 / (1 - share));
      return Math.min(meanBy(0.9), HEAVIEST_TAIL * meanBy(0.75));
    });
    const mean = new Float64Array(setOfGroup.length).map((_, group) => meanOfClass[setOfGroup[group]]);
    return {
      mean,
      reach: mean.map((scale, group) => scale * Math.log(RUNS_PER_FALSE_DELAY * sizes[setOfGroup[group]])),
    };
  },
});
