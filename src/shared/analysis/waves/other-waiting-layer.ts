import { NONE } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { allocateTable, joinTables } from '../../trace/table';
import { Buckets } from '../iterations/buckets';
import { LEAST_REPEATS } from '../iterations/call-intervals';
import { definePartedLayer } from '../layer';
import { batchesIn } from '../parts';
import { pipelineLayer, pipelineTest } from './pipeline-layer';
import { propagationLayer } from './propagation-layer';
import { siteOfWait } from './rank-waits';
import { Unexplained } from './unexplained';
import { type WaveContext, waveContextLayer } from './wave-context';
import type { WaitingKinds } from './waves';

/** By location: its unexplained waiting in a pipeline, and the rest by whether its site recurs. */
const sumSchema = { pipeline: 'f64', recurring: 'f64', oneOff: 'f64' } as const;

/** The waiting that is charged to no delay, by what explains it. Null if the trace cannot show waves. */
export const otherWaitingLayer = definePartedLayer({
  name: 'otherWaiting',
  needs: { context: waveContextLayer, propagation: propagationLayer, pipeline: pipelineLayer },
  computePart({ context, propagation, pipeline }, part) {
    const { waits, callIntervals } = context;
    const sums = allocateTable(sumSchema, part.endLocation - part.firstLocation);
    if (context.unavailable) return sums;
    const unexplained = new Unexplained(context, propagation.charges);
    const isInPipeline = pipeline.filling.length > 0 ? pipelineTest(context, unexplained, pipeline) : null;
    const window = new RowWindow({ start: waits.start, end: waits.end });
    const sum = (location: number) => {
      const {
        from,
        rows: { start, end },
      } = window;
      const own = location - part.firstLocation;
      for (let wait = waits.first[location], last = waits.first[location + 1]; wait < last; wait++) {
        const site = siteOfWait(context, wait);
        const ticks = site === NONE ? 0 : unexplained.lessCharges(wait, end[wait - from] - start[wait - from]);
        if (ticks <= 0) continue;
        if (isInPipeline?.(wait, ticks)) sums.pipeline[own] += ticks;
        else if (callIntervals.sites.recurs[site]) sums.recurring[own] += ticks;
        else sums.oneOff[own] += ticks;
      }
    };
    for (const { from, to } of batchesIn(waits, part)) {
      window.moveTo(waits.first[from], waits.first[to]);
      for (let location = from; location < to; location++) sum(location);
    }
    return sums;
  },
  join(parts, { trace, context }): Omit<WaitingKinds, 'waves' | 'delays'> | null {
    if (context.unavailable) return null;
    const { pipeline, recurring, oneOff } = joinTables(sumSchema, parts);
    const { slack, slowest } = steadySlack(context);
    const kinds = { pipeline: 0, imbalance: 0, noise: 0, oneOff: 0 };
    for (let location = 0; location < slack.length; location++) {
      // A rank that runs ahead without waiting for its partners collects its slack in the closing collective.
      const inLoop = Math.min(recurring[location], slack[location]);
      const after = Math.min(oneOff[location], slack[location] - inLoop);
      kinds.pipeline += pipeline[location];
      kinds.imbalance += inLoop + after;
      kinds.noise += recurring[location] - inLoop;
      kinds.oneOff += oneOff[location] - after;
    }
    return { ...kinds, slowestRank: kinds.imbalance > 0 ? trace.definitions.locations[slowest].rank : null };
  },
});

/**
 * By location: how much less it has to do than the busiest, over the run, judged by typical intervals. That is in all,
 * or phase by phase if ranks take turns at being the busiest. Differences that chance could give do not count.
 */
function steadySlack({ callIntervals, iteration }: WaveContext): { slack: Float64Array; slowest: number } {
  const { groups, kindCount } = callIntervals;
  const locations = groups.first.length - 1;
  // The more locations there are, the further chance carries the busiest. Few samples may also understate a spread.
  const sigmas = Math.max(3, 2 * Math.sqrt(Math.log(locations)));
  const spreads = new Buckets(kindCount, groups.kind, groups.spread);
  const usualSpread = new Float64Array(kindCount).map((_, kind) => spreads.quantile(kind, 0.5));
  /** By kind: its intervals, and the least and the most that their typical work can be, given the samples. */
  const phasesOf = (location: number) => {
    const phases = new Map<number, { count: number; least: number; most: number }>();
    for (let group = groups.first[location]; group < groups.first[location + 1]; group++) {
      const count = groups.count[group];
      const phase = phases.get(groups.kind[group]) ?? { count: 0, least: 0, most: 0 };
      phases.set(groups.kind[group], phase);
      phase.count += count;
      if (count < LEAST_REPEATS) phase.most += Math.min(groups.total[group], count * iteration);
      else {
        const doubt = sigmas * Math.max(groups.spread[group], usualSpread[groups.kind[group]]) * Math.sqrt(count);
        phase.least += groups.median[group] * count - doubt;
        phase.most += groups.median[group] * count + doubt;
      }
    }
    return phases;
  };

  const busiest = Array.from({ length: kindCount }, () => ({ count: 0, least: 0, most: 0 }));
  let most = 0;
  let slowest = NONE;
  for (let location = 0; location < locations; location++) {
    let sum = 0;
    for (const [kind, phase] of phasesOf(location)) {
      if (phase.least > busiest[kind].least) busiest[kind] = phase;
      sum += phase.least;
    }
    if (slowest === NONE || sum > most) [most, slowest] = [sum, location];
  }
  const slack = new Float64Array(locations).map((_, location) => {
    let sum = 0;
    let byPhase = 0;
    for (const [kind, phase] of phasesOf(location)) {
      sum += phase.most;
      if (phase.count === busiest[kind].count) byPhase += Math.max(0, busiest[kind].least - phase.most);
    }
    return Math.max(most - sum, byPhase);
  });
  return { slack, slowest };
}
