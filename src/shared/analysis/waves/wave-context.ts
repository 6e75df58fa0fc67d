import { LEAST_REPEATS } from '../iterations/call-intervals';
import { callIntervalsLayer } from '../iterations/call-intervals-layer';
import { iterationsLayer } from '../iterations/iterations-layer';
import { defineView, type Input } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { endRow, firstRow } from '../matching/rows';
import { waitsLayer } from '../waits/waits-layer';
import { noiseLayer } from './noise-layer';
import { partnersLayer } from './partners-layer';

/** A delay lasts at least this share of an iteration. A shorter one is gone before it has crossed an exchange or two. */
const LEAST_DELAY = 0.5;

/** Waits below the smaller of these, as shares of an iteration and of the user's threshold, are left to the noise. */
const LEAST_CHARGE = { ofIteration: 0.1, ofThreshold: 0.2 };

const needs = {
  communication: communicationLayer,
  waits: waitsLayer,
  callIntervals: callIntervalsLayer,
  iterations: iterationsLayer,
  partners: partnersLayer,
  noiseOfGroups: noiseLayer,
};

/** What following delays through a trace needs. */
export interface WaveContext extends Omit<Input<typeof needs>, 'options' | 'storage' | 'noiseOfGroups'> {
  /** Why the trace cannot show waves, or null if it can. */
  unavailable: string | null;
  /** The length of an iteration. */
  iteration: number;
  /** The mean noise of the main computation, as a share of an iteration. */
  noise: number;
  /** The smallest excess that counts as a delay in the main computation, which is the group with the most time. */
  threshold: number;
  thresholdOf(group: number): number;
  /** Smaller waits are not charged, except by the collective that ends a delay. */
  leastCharge: number;
  /** The number of ranks that communicate. A collective with as many members holds them all. */
  everyone: number;
}

export const waveContextLayer = defineView({
  name: 'waveContext',
  needs,
  options: ['delayThreshold'],
  compute(input): WaveContext {
    const { options, storage, noiseOfGroups, ...layers } = input;
    const { groups } = input.callIntervals;
    const iteration = input.iterations.ticks;
    const chosen = options.delayThreshold ? options.delayThreshold * input.trace.definitions.ticksPerSecond : undefined;
    const recurs = (group: number) => groups.count[group] >= LEAST_REPEATS;
    const thresholdOf = (group: number) =>
      (chosen ?? Math.max(LEAST_DELAY * iteration, noiseOfGroups.reach[group])) + (recurs(group) ? 0 : iteration);
    let main = 0;
    for (let group = 0; group < groups.length; group++)
      if (recurs(group) && (!recurs(main) || groups.total[group] > groups.total[main])) main = group;
    return {
      ...layers,
      unavailable: obstacleOf(input),
      iteration,
      noise: noiseOfGroups.mean[main] / iteration,
      threshold: thresholdOf(main),
      thresholdOf,
      everyone: input.trace.definitions.processes.filter(
        (process) => endRow(groups, process) > firstRow(groups, process),
      ).length,
      leastCharge: Math.min(LEAST_CHARGE.ofIteration * iteration, LEAST_CHARGE.ofThreshold * (chosen ?? Infinity)),
    };
  },
});

function obstacleOf({ trace, communication, partners, iterations, callIntervals }: Input<typeof needs>): string | null {
  const { sends, instances } = communication;
  // Without waits to follow, a run would look free of waves whatever happened in it.
  if (trace.definitions.processes.length < 2 || (sends.length === 0 && instances.length === 0))
    return 'The trace records no communication between ranks for a wave to travel along.';
  if (partners.unmatchedSends > sends.length / 2)
    return 'Most messages have no recorded receive, so waits cannot be followed.';
  if (!(iterations.ticks > 0)) return iterations.unavailable;
  return callIntervals.groups.length > 0
    ? null
    : 'Delays are found in the work between two calls that communicate, and no rank has such work.';
}
