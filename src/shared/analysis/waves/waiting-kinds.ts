import { NONE } from '../../trace/definitions';
import { Buckets } from '../iterations/buckets';
import { LEAST_REPEATS } from '../iterations/call-intervals-layer';
import type { DelayKind } from './criteria';
import { pipelineWaits } from './pipeline';
import { isBetweenRanks, type Propagation } from './propagation';
import type { WaveContext } from './wave-context';
import type { WaitingKinds } from './waves';

export function waitingKinds(
  context: WaveContext,
  charges: Propagation['charges'],
  kindOfDelay: DelayKind[],
): WaitingKinds {
  const { waits, callIntervals, trace } = context;
  const kinds = { waves: 0, delays: 0, pipeline: 0, imbalance: 0, noise: 0, oneOff: 0 };
  const unexplained = new Float64Array(waits.length);
  for (let wait = 0; wait < waits.length; wait++)
    if (isBetweenRanks(context, wait)) unexplained[wait] = waits.end.get(wait) - waits.start.get(wait);
  for (let row = 0; row < charges.length; row++) {
    kinds[kindOfDelay[charges.delay[row]]] += charges.ticks[row];
    unexplained[charges.wait[row]] -= charges.ticks[row];
  }

  const inPipeline = pipelineWaits(context, unexplained);
  const { slack, slowest } = steadySlack(context);
  for (let location = 0; location < slack.length; location++) {
    let recurring = 0;
    let oneOff = 0;
    for (let wait = waits.first[location]; wait < waits.first[location + 1]; wait++) {
      if (unexplained[wait] <= 0) continue;
      if (inPipeline[wait]) kinds.pipeline += unexplained[wait];
      else if (callIntervals.siteRecurs[callIntervals.siteOfCall[waits.call.get(wait)]]) recurring += unexplained[wait];
      else oneOff += unexplained[wait];
    }
    // A rank that runs ahead without waiting for its partners collects its slack in the closing collective.
    const inLoop = Math.min(recurring, slack[location]);
    const after = Math.min(oneOff, slack[location] - inLoop);
    kinds.imbalance += inLoop + after;
    kinds.noise += recurring - inLoop;
    kinds.oneOff += oneOff - after;
  }
  return { ...kinds, slowestRank: kinds.imbalance > 0 ? trace.definitions.locations[slowest].rank : null };
}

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
