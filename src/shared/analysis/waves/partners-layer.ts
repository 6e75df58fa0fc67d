import { maxOf, sumOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import { NONE, type Rank } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { GrowingTable, joinTables } from '../../trace/table';
import { LEAST_REPEATS } from '../iterations/call-intervals';
import { definePartedLayer, defineView } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { gridNeighbours } from '../matching/grid-neighbours';
import { NEIGHBOURS } from '../matching/infer-collectives';
import { endRow, firstRow } from '../matching/rows';
import { batchesIn } from '../parts';

/** Who exchanges data with whom, again and again. */
export interface Partners {
  /** Read these with `partnersOf`. */
  first: Int32Array;
  ranks: Int32Array;
  /** The most that any rank has. */
  most: number;
  /** Whether they form a chain or a ring, where a difference of rank numbers is a distance. */
  isLine: boolean;
  /** The sends that have no receive. */
  unmatchedSends: number;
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

/** By rank: whom its neighbourhood collectives exchange with. Empty if the run has none. */
const neighboursLayer = defineView({
  name: 'gridNeighbours',
  needs: { communication: communicationLayer },
  compute: ({ trace: { definitions }, communication: { collectives } }) =>
    definitions.grids.length > 0 && collectives.operation.includes(NEIGHBOURS) ? gridNeighbours(definitions) : [],
});

const partnerSchema = { rank: 'i32' } as const;

export const partnersLayer = definePartedLayer({
  name: 'partners',
  needs: { communication: communicationLayer, neighbours: neighboursLayer },
  stored: true,
  computePart({ trace, communication: { sends, receives, receiveOfSend }, neighbours }, part) {
    const { processes } = part;
    const messages = new Int32Array(trace.definitions.processes.length);
    const windows = [sends, receives].map(({ peer }) => new RowWindow({ peer }));
    const matches = new RowWindow({ receiveOfSend });
    const partners = new GrowingTable(partnerSchema);
    const counts = new Int32Array(processes.length);
    let unmatchedSends = 0;
    for (const [own, process] of processes.entries()) {
      const rank = part.firstRank + own;
      const peers: Rank[] = [];
      for (const [side, table] of [sends, receives].entries()) {
        const { peer } = windows[side].moveTo(firstRow(table, process), endRow(table, process));
        countMessages(peer, windows[side].length, messages, peers);
      }
      for (const peer of neighbours[rank] ?? []) {
        if (messages[peer] === 0) peers.push(peer);
        messages[peer] = LEAST_REPEATS;
      }
      for (const peer of peers.sort((a, b) => a - b)) {
        if (peer !== rank && messages[peer] >= LEAST_REPEATS) {
          const row = partners.add();
          partners.rows.rank[row] = peer;
          counts[own]++;
        }
        messages[peer] = 0;
      }
    }
    for (const { from, to } of batchesIn(sends, part))
      unmatchedSends += countNone(matches.moveTo(sends.first[from], sends.first[to]).receiveOfSend, matches.length);
    return { partners: partners.finish(), counts, unmatchedSends };
  },
  join(parts, { trace }): Partners {
    const first = new Int32Array(trace.definitions.processes.length + 1);
    let rank = 0;
    for (const { counts } of parts) for (const count of counts) first[rank + 1] = first[rank++] + count;
    const ranks = joinTables(
      partnerSchema,
      parts.map((part) => part.partners),
    ).rank;
    return {
      first,
      ranks,
      most: maxOf(parts.map(({ counts }) => maxOf(counts, 0))),
      isLine: formLine(first, ranks),
      unmatchedSends: sumOf(parts, (part) => part.unmatchedSends),
    };
  },
});

/** Adds to `messages`, by peer, and lists those in `peers` that had none yet. */
function countMessages(peer: Int32Array, length: number, messages: Int32Array, peers: Rank[]): void {
  for (let row = 0; row < length; row++) if (peer[row] !== NONE && messages[peer[row]]++ === 0) peers.push(peer[row]);
}

function countNone(values: Int32Array, length: number): number {
  let count = 0;
  for (let row = 0; row < length; row++) if (values[row] === NONE) count++;
  return count;
}

/** A grid two or more ranks wide lacks the pairs at the ends of its rows. A line has at least this share of its pairs. */
const LEAST_LINE_PAIRS = 0.9;

/** The distances are one value or all from 1 up, and nearly all pairs at those are partners, unlike in a narrow grid. */
function formLine(first: Int32Array, partners: Int32Array): boolean {
  const distances = new Set<number>();
  const pairs = partners.length / 2;
  const size = first.length - 1;
  let ranks = 0;
  for (let rank = 0; rank < size; rank++) {
    for (let row = first[rank]; row < first[rank + 1]; row++)
      distances.add(Math.abs(ringDistance(rank, partners[row], size)));
    ranks += Number(first[rank + 1] > first[rank]);
  }
  const longest = maxOf([...distances], 0);
  if (distances.size > 1 && (distances.size < longest || 2 * longest >= ranks)) return false;
  return pairs > 0 && pairs >= LEAST_LINE_PAIRS * [...distances].reduce((sum, distance) => sum + ranks - distance, 0);
}
