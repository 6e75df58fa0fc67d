import { firstAtLeast } from '../../base/sorted';
import type { Rank } from '../../trace/definitions';
import { Buckets } from '../iterations/buckets';
import { endRow, firstRow } from '../matching/rows';
import type { Delays } from './delays';
import type { LagTable } from './lags';
import { partnersOf } from './partners-layer';
import type { Spans } from './spans';
import type { WaveContext } from './wave-context';
import type { Front, Wave } from './waves';

/** A rank passes a wave on in its next exchange. With noise, that comes within this many iterations. */
const ITERATIONS_TO_PASS_ON = 1.75;
/** Another wave meets this one if it came this many iterations earlier at most: one for each of the two to move. */
const ITERATIONS_TO_MEET = 2;

/** Tells how each wave ended, by what stood in the way of the last rank that it reached. */
export function endingFinder(context: WaveContext, delays: Delays, spans: Spans, lags: LagTable) {
  const { trace, iteration, communication, partners } = context;
  const { locations, processes } = trace.definitions;
  const rows = lags.rank.map((_, row) => row);
  const rowsOfRank = new Buckets(processes.length, lags.rank, rows);
  const timesOfRank = new Buckets(processes.length, lags.rank, lags.time);

  /** The origin of another delay that reached the rank in that time. */
  const otherOrigin = (rank: Rank, delay: number, from: number, to: number): Rank | null => {
    const end = timesOfRank.first[rank + 1];
    let index = firstAtLeast(timesOfRank.values, from, timesOfRank.first[rank], end);
    for (; index < end && timesOfRank.values[index] <= to; index++) {
      const other = lags.delay[rowsOfRank.values[index]];
      if (other !== delay) return locations[delays.location[other]].rank;
    }
    return null;
  };

  const sendersOfRank = new Map<Rank, Set<Rank>>();
  /** Whether the rank has a message that a lag of `other` would hold up. */
  const hearsFrom = (rank: Rank, other: Rank): boolean => {
    const { receives } = communication;
    const senders =
      sendersOfRank.get(rank) ??
      new Set(receives.peer.slice(firstRow(receives, processes[rank]), endRow(receives, processes[rank])));
    sendersOfRank.set(rank, senders);
    return senders.has(other);
  };

  return (delay: number, front: Front): Pick<Wave, 'ending' | 'metRank'> => {
    const origin = locations[delays.location[delay]].rank;
    const last = front.length - 1;
    const reached = new Set(front.rank).add(origin);
    const around = partnersOf(partners, front.rank[last]);
    const ahead = around.filter((rank) => !reached.has(rank) && hearsFrom(rank, front.rank[last]));
    if (ahead.length === 0) {
      const surrounded = around.length === partners.most && around.every((rank) => reached.has(rank));
      return surrounded ? { ending: 'collision', metRank: origin } : { ending: 'boundary', metRank: null };
    }
    const due = front.until[last] + ITERATIONS_TO_PASS_ON * iteration;
    const stopped = spans.to[firstAtLeast(spans.to, delays.end[delay])];
    if (stopped <= due) return { ending: 'collective', metRank: null };
    if (trace.extent.main.to <= due) return { ending: 'end of run', metRank: null };
    for (const rank of ahead) {
      const metRank = otherOrigin(
        rank,
        delay,
        front.time[last] - ITERATIONS_TO_MEET * iteration,
        due + delays.amplitude[delay],
      );
      if (metRank !== null) return { ending: 'collision', metRank };
    }
    return { ending: 'decay', metRank: null };
  };
}
