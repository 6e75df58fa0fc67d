import { sumOf } from '../../base/lists';
import { median } from '../../base/statistics';
import { NONE, type Rank } from '../../trace/definitions';
import { isForSender } from '../waits/waits';
import { partnersOf, ringDistance } from './partners-layer';
import type { WaveContext } from './wave-context';
import type { Front, Wave } from './waves';

const SAMPLED_ITERATIONS = 9;

/**
 * How far a delay can travel in one iteration, from the order of one rank's operations alone. Whatever the rank
 * completes before it next sends is one exchange, which carries a delay one hop: on a line, over its longest distance.
 * So partners at 1 to j give j with one MPI_Waitall, and j(j + 1)/2 with one for each distance.
 */
export function strideOf(
  { trace, communication, waits, iterations, partners }: WaveContext,
  front: Front,
): Wave['stride'] {
  const { sends, receives, calls } = communication;
  const { locations, processes } = trace.definitions;
  const inner = front.rank.findIndex((rank) => partnersOf(partners, rank).length === partners.most);
  const row = Math.max(0, inner);
  const [rank, location, wait] = [front.rank[row], front.location[row], front.wait[row]];
  const source = locations[waits.causeLocation.get(wait)].rank;
  const direction = Math.sign(ringDistance(source, rank, processes.length));
  const distanceFrom = (peer: Rank) =>
    partners.isLine ? ringDistance(peer, rank, processes.length) * direction : Number(peer === source);
  const incoming = isForSender[waits.pattern.get(wait)] ? receives : sends;

  const boundaries = iterations.boundaries.slice(
    iterations.first[rank],
    Math.min(iterations.first[rank + 1], iterations.first[rank] + SAMPLED_ITERATIONS + 1),
  );
  const samples = Array.from(boundaries.subarray(1), (to, index) => {
    const longest = new Map<number, number>();
    const end = incoming.first[location + 1];
    let operation = incoming.posted.firstAtLeast(boundaries[index], incoming.first[location], end);
    for (; operation < end && incoming.posted.get(operation) < to; operation++) {
      const call = incoming.call.get(operation);
      if (call === NONE || distanceFrom(incoming.peer.get(operation)) <= 0) continue;
      const exchange = sends.posted.firstAtLeast(
        calls.leave.get(call),
        sends.first[location],
        sends.first[location + 1],
      );
      longest.set(exchange, Math.max(longest.get(exchange) ?? 0, distanceFrom(incoming.peer.get(operation))));
    }
    return [...longest.values()];
  });
  const hops = median(samples.map((distances) => distances.length)) || 1;
  const ranks = median(samples.map((distances) => sumOf(distances))) || distanceFrom(source);
  return { hops, ranks: partners.isLine ? ranks : null };
}
