import { costOf, type Disturbance, isWave } from '../../analysis/waves/waves';
import { maxOf, sumOf } from '../../base/lists';
import { clamp } from '../../base/numbers';
import type { FoundDelay } from '../../simulation/replay/scenario';
import type { Context } from '../context';

/** By rank: when it was done with the main phase. */
function endsOfRanks({ input: { trace, communication, phases } }: Context): Float64Array {
  const { processes, locations } = trace.definitions;
  const { finalizes } = communication;
  const ends = Float64Array.from(processes, ({ firstLocation }) => trace.rangeOf(firstLocation)?.to ?? 0);
  for (let row = 0; row < finalizes.length; row++) ends[locations[finalizes.location[row]].rank] = finalizes.enter[row];
  return ends.map((end) => Math.min(end, phases.main.to));
}

/** How much later a delay made each rank outside its front. Those share the rest of its waiting evenly. */
function lagOfOthers(context: Context, delay: Disturbance): number {
  // Between ranks, only the waiting of one thread of each is counted.
  const { length: ranks } = context.input.trace.definitions.processes;
  const inFront = isWave(delay) ? delay.front.lag.subarray(0, delay.front.length) : [];
  const others = Math.max(1, (ranks > 1 ? ranks : context.efficiency.threads) - 1 - inFront.length);
  return costOf(delay) === 0 ? delay.amplitude : clamp((costOf(delay) - sumOf(inFront)) / others, 0, delay.amplitude);
}

/**
 * The ticks of runtime that a run gains without these delays, judged by the waiting that they caused. Each rank ends as
 * much sooner as they made it late, and the last rank ends the run.
 */
export function estimateWithout(context: Context, removed: FoundDelay[]): number {
  const { waves, disturbances } = context.input.found;
  const keys = new Set(removed.map(({ location, from }) => `${location} ${from}`));
  const ends = endsOfRanks(context);
  const measured = maxOf(ends);
  let ofAll = 0;
  for (const delay of [...waves, ...disturbances]) {
    if (!keys.has(`${delay.location} ${delay.start}`)) continue;
    const lag = lagOfOthers(context, delay);
    ofAll += lag;
    if (!isWave(delay)) continue;
    const { rank, amplitude, front } = delay;
    ends[rank] -= amplitude - lag;
    for (let row = 0; row < front.length; row++) ends[front.rank[row]] -= front.lag[row] - lag;
  }
  return ofAll + measured - maxOf(ends);
}
