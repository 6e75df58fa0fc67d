import { maxOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import { NONE, type Rank } from '../../trace/definitions';
import { LEAST_REPEATS } from '../iterations/call-intervals-layer';
import { defineLayer } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { gridNeighbours } from '../matching/grid-neighbours';
import { NEIGHBOURS } from '../matching/infer-collectives';

/** Who exchanges data with whom, again and again. */
export interface Partners {
  /** Read these with `partnersOf`. */
  first: Int32Array;
  ranks: Int32Array;
  /** The most that any rank has. */
  most: number;
  /** Whether they form a chain or a ring, where a difference of rank numbers is a distance. */
  isLine: boolean;
}

/** In rank order. */
export function partnersOf({ first, ranks }: Partners, rank: Rank): Int32Array {
  return ranks.subarray(first[rank], first[rank + 1]);
}

export function arePartners({ first, ranks }: Partners, a: Rank, b: Rank): boolean {
  const index = firstAtLeast(ranks, b, first[a], first[a + 1]);
  return index < first[a + 1] && ranks[index] === b;
}

/** The short way round a ring of `size` ranks, with its sign. */
export function ringDistance(from: Rank, to: Rank, size: number): number {
  const up = (to - from + size) % size;
  return up <= size / 2 ? up : up - size;
}

export const partnersLayer = defineLayer({
  name: 'partners',
  needs: { communication: communicationLayer },
  compute({ trace, communication: { sends, receives, collectives } }): Partners {
    const { processes } = trace.definitions;
    const first = new Int32Array(processes.length + 1);
    const messages = new Int32Array(processes.length);
    const neighbours = collectives.operation.includes(NEIGHBOURS) ? gridNeighbours(trace.definitions) : [];
    const lists = processes.map(({ firstLocation, locationCount }, rank) => {
      const peers: Rank[] = [];
      for (const { first, peer } of [sends, receives])
        for (let row = first[firstLocation], end = first[firstLocation + locationCount]; row < end; row++)
          if (peer.get(row) !== NONE && messages[peer.get(row)]++ === 0) peers.push(peer.get(row));
      for (const peer of neighbours[rank] ?? []) {
        if (messages[peer] === 0) peers.push(peer);
        messages[peer] = LEAST_REPEATS;
      }
      const list = new Int32Array(peers.filter((peer) => peer !== rank && messages[peer] >= LEAST_REPEATS)).sort();
      for (const peer of peers) messages[peer] = 0;
      first[rank + 1] = first[rank] + list.length;
      return list;
    });
    const ranks = new Int32Array(new SharedArrayBuffer(4 * first[processes.length]));
    for (const [rank, list] of lists.entries()) ranks.set(list, first[rank]);
    return {
      first,
      ranks,
      most: lists.reduce((most, list) => Math.max(most, list.length), 0),
      isLine: formLine(lists),
    };
  },
});

/** A grid two or more ranks wide lacks the pairs at the ends of its rows. A line has at least this share of its pairs. */
const LEAST_LINE_PAIRS = 0.9;

/** The distances are one value or all from 1 up, and nearly all pairs at those are partners, unlike in a narrow grid. */
function formLine(lists: Int32Array[]): boolean {
  const distances = new Set<number>();
  let pairs = 0;
  let ranks = 0;
  for (const [rank, list] of lists.entries()) {
    for (const partner of list) distances.add(Math.abs(ringDistance(rank, partner, lists.length)));
    pairs += list.length / 2;
    ranks += Number(list.length > 0);
  }
  const longest = maxOf([...distances], 0);
  if (distances.size > 1 && (distances.size < longest || 2 * longest >= ranks)) return false;
  return pairs > 0 && pairs >= LEAST_LINE_PAIRS * [...distances].reduce((sum, distance) => sum + ranks - distance, 0);
}
