import type { Trace } from '../../index/trace';
import { Random } from '../../simulation/noise';
import { MOST_EVENTS_REPLAYED } from '../../simulation/replay/layers';
import type { Rank } from '../../trace/definitions';

/** With so many, no one rank that is unlike the others can pass for a notable share of the run. */
const LEAST_RANKS = 64;

/** Ranks that stand for all, ascending. They lie at uneven distances, since a job often recurs every so many ranks. */
export function someRanks({ definitions, events }: Trace): Rank[] {
  const { length } = definitions.processes;
  const count = Math.min(length, Math.max(LEAST_RANKS, Math.ceil((length * MOST_EVENTS_REPLAYED) / events)));
  const random = new Random(0, 0);
  const startOf = (group: number) => Math.floor((group * length) / count);
  return Array.from(
    { length: count },
    (_, group) => startOf(group) + Math.floor(random.next() * (startOf(group + 1) - startOf(group))),
  );
}
