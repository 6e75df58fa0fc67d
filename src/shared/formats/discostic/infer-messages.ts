import { sumOf } from '../../base/lists';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import { NONE } from '../../trace/definitions';
import { Flag, Kind } from '../sorting/records';
import { sortedOrder } from '../sorting/sort';
import type { UnsortedTrace } from '../sorting/unsorted-trace';
import type { RankOperations } from './repair-rank';

/** How far a flow's start may lie from the middle of its send, in nanoseconds. */
const TOLERANCE = 20;
/** A time that more sends than this share says nothing about who is whose partner. */
const MOST_CANDIDATES = 8;
const MOST_OFFSETS = 64;
const SLOTS = 1024;

/** Votes by the distance from receiver to sender, and by that together with the send's slot. */
interface Votes {
  offsets: Map<number, number>;
  slots: Map<number, number>;
}

const slotKey = (offset: number, slot: number) => offset * SLOTS + (slot % SLOTS);

/** Learns the pattern from the ranks that are out of step, whose times single them out. */
function countVotes(ranks: RankOperations[]): Votes {
  const total = sumOf(ranks, ({ sends }) => sends.length);
  const [left, sender, slot] = [new Float64Array(total), new Int32Array(total), new Int32Array(total)];
  let filled = 0;
  for (const [rank, { sends }] of ranks.entries()) {
    left.set(sends.left, filled);
    slot.set(sends.slot, filled);
    sender.fill(rank, filled, filled + sends.length);
    filled += sends.length;
  }
  const order = sortedOrder(left, total);
  left.sort();
  const votes: Votes = { offsets: new Map(), slots: new Map() };
  const vote = (counts: Map<number, number>, key: number, weight: number) =>
    counts.set(key, (counts.get(key) ?? 0) + weight);
  for (const [rank, { receives }] of ranks.entries()) {
    for (const time of receives.left) {
      const [from, to] = [firstAtLeast(left, time - TOLERANCE), firstAbove(left, time + TOLERANCE)];
      if (to - from > Math.min(MOST_CANDIDATES, ranks.length / 2)) continue;
      for (let at = from; at < to; at++) {
        const offset = (sender[order[at]] - rank + ranks.length) % ranks.length;
        vote(votes.offsets, offset, 1 / (to - from) ** 2);
        vote(votes.slots, slotKey(offset, slot[order[at]]), 1 / (to - from) ** 2);
      }
    }
  }
  return votes;
}

/**
 * The file says when each message left, but not from where. Of the sends of that time, a receive takes the one that
 * fits the pattern best, and without a pattern that of the nearest rank. Returns how many messages it found.
 */
export function inferMessages(unsorted: UnsortedTrace, ranks: RankOperations[]): number {
  const count = ranks.length;
  const votes = countVotes(ranks);
  const voted = [...votes.offsets].sort((one, other) => other[1] - one[1]).map(([offset]) => offset);
  const nearest = [1, -1, 2, -2, 3, -3, 4, -4].map((offset) => (offset + 4 * count) % count);
  const offsets = [...new Set([...voted.slice(0, MOST_OFFSETS), ...nearest])].filter((offset) => offset !== 0);
  const isTaken = ranks.map(({ sends }) => new Uint8Array(sends.length));
  let found = 0;
  for (const [rank, { track, receives }] of ranks.entries()) {
    const heardFrom = new Set<number>();
    for (let receive = 0; receive < receives.length; receive++) {
      if (receives.slot[receive] === 0) heardFrom.clear();
      let [bestScore, bestSender, bestSend] = [-Infinity, NONE, NONE];
      for (const offset of offsets) {
        const sender = (rank + offset) % count;
        const { left, slot } = ranks[sender].sends;
        const send = firstAtLeast(left, receives.left[receive] - TOLERANCE);
        if (!(left[send] <= receives.left[receive] + TOLERANCE) || isTaken[sender][send]) continue;
        const score = (votes.slots.get(slotKey(offset, slot[send])) ?? 0) - (heardFrom.has(sender) ? 0.5 : 0);
        if (score > bestScore) [bestScore, bestSender, bestSend] = [score, sender, send];
      }
      if (bestSender === NONE) {
        unsorted.defect('unmatchedLink', track.process.name);
        continue;
      }
      const { track: from, sends } = ranks[bestSender];
      isTaken[bestSender][bestSend] = 1;
      heardFrom.add(bestSender);
      const tag = sends.slot[bestSend];
      unsorted.spool.add(from, sends.time[bestSend], Kind.send, 0, track.id, tag, Flag.inferred, 0);
      unsorted.spool.add(
        track,
        receives.time[receive],
        Kind.receive,
        0,
        from.id,
        tag,
        Flag.inferred | Flag.atLeave,
        NONE,
      );
      found++;
    }
  }
  return found;
}
