import { NONE } from '../../trace/definitions';
import { RECURS, type Rhythm } from '../iterations/rhythm-layer';
import { pipelineWaits } from './pipeline';
import { isBetweenRanks, type Medium, type Propagation } from './propagation';
import type { WaitingKinds } from './waves';

export type DelayKind = 'waves' | 'delays' | 'pipeline';

export function waitingKinds(medium: Medium, charges: Propagation['charges'], kindOfDelay: DelayKind[]): WaitingKinds {
  const { waits, rhythm, trace } = medium;
  const kinds = { waves: 0, delays: 0, pipeline: 0, imbalance: 0, noise: 0, oneOff: 0 };
  const unexplained = new Float64Array(waits.length);
  for (let wait = 0; wait < waits.length; wait++)
    if (isBetweenRanks(medium, wait)) unexplained[wait] = waits.end[wait] - waits.start[wait];
  for (let row = 0; row < charges.length; row++) {
    kinds[kindOfDelay[charges.delay[row]]] += charges.ticks[row];
    unexplained[charges.wait[row]] -= charges.ticks[row];
  }

  const inPipeline = pipelineWaits(medium, unexplained);
  const { slack, slowest } = steadySlack(rhythm);
  for (let location = 0; location < slack.length; location++) {
    let recurring = 0;
    let oneOff = 0;
    for (let wait = waits.first[location]; wait < waits.first[location + 1]; wait++) {
      if (unexplained[wait] <= 0) continue;
      if (inPipeline[wait]) kinds.pipeline += unexplained[wait];
      else if (rhythm.siteRecurs[rhythm.siteOfCall[waits.call[wait]]]) recurring += unexplained[wait];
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
function steadySlack({ groups, poolCount }: Rhythm): { slack: Float64Array; slowest: number } {
  const locations = groups.first.length - 1;
  /** Typical work by pool, at the low (-1) or high (1) end of what the samples allow. */
  const workOf = (location: number, end: number) => {
    const work = new Map<number, number>();
    for (let group = groups.first[location]; group < groups.first[location + 1]; group++) {
      const [count, pool] = [groups.count[group], groups.pool[group]];
      if (count < RECURS) continue;
      const doubt = 3 * groups.spread[group] * Math.sqrt(count);
      work.set(pool, (work.get(pool) ?? 0) + groups.median[group] * count + end * doubt);
    }
    return work;
  };

  const mostOfPool = new Float64Array(poolCount);
  let most = 0;
  let slowest = NONE;
  for (let location = 0; location < locations; location++) {
    let sum = 0;
    for (const [pool, work] of workOf(location, -1)) {
      mostOfPool[pool] = Math.max(mostOfPool[pool], work);
      sum += work;
    }
    if (slowest === NONE || sum > most) [most, slowest] = [sum, location];
  }
  const slack = new Float64Array(locations).map((_, location) => {
    let sum = 0;
    let byPhase = 0;
    for (const [pool, work] of workOf(location, 1)) {
      sum += work;
      byPhase += Math.max(0, mostOfPool[pool] - work);
    }
    return Math.max(most - sum, byPhase);
  });
  return { slack, slowest };
}
