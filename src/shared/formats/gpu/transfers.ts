import { groupBy } from '../../base/lists';
import { NONE, type RankNumber } from '../../trace/definitions';
import type { Communicating } from '../../trace/kernel-patterns';
import { Flag, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';

/** A kernel or a call that sends to one rank, or receives from one. Its times are on its file's clock. */
export interface Transfer extends Communicating {
  track: Track;
  start: number;
  end: number;
  group?: string;
  peer: RankNumber;
  tag?: number;
  sent?: number;
}

const startOf = ({ start, track }: Transfer) => start + track.shift;
const endOf = ({ end, track }: Transfer) => end + track.shift;
const overlap = (one: Transfer, other: Transfer) => startOf(one) <= endOf(other) && startOf(other) <= endOf(one);

/** NCCL keeps the order between two ranks, but the two recordings may hold different parts of the run. */
function holdSameMessages(sends: Transfer[], receives: Transfer[]): boolean {
  if (sends.length !== receives.length || sends.some((send, at) => startOf(send) > endOf(receives[at]))) return false;
  // A small send may end before its receive begins. But if most receives run with a later send, that one is theirs.
  const shifted = sends.slice(1).filter((next, at) => !overlap(sends[at], receives[at]) && overlap(next, receives[at]));
  return 2 * shifted.length <= receives.length;
}

/** By their order, or else only those that ran at the same time. */
function pairsOf(sends: Transfer[], receives: Transfer[], byOrder: boolean): [send: Transfer, receive: Transfer][] {
  const pairs: [Transfer, Transfer][] = [];
  for (let send = 0, receive = 0; send < sends.length && receive < receives.length; ) {
    if (!byOrder && endOf(sends[send]) < startOf(receives[receive])) send++;
    else if (endOf(receives[receive]) < startOf(sends[send])) receive++;
    else pairs.push([sends[send++], receives[receive++]]);
  }
  return pairs;
}

/** Makes messages of single sends and receives, which are in time order. Returns those that found their partner. */
export function matchTransfers(unsorted: UnsortedTrace, transfers: Transfer[]): Set<object> {
  const { spool } = unsorted;
  const isSend = ({ operation }: Transfer) => operation === 'send';
  const channelOf = (transfer: Transfer) => {
    const { group, peer, tag, track } = transfer;
    const own = track.process.rankNumber;
    return `${group} ${tag} ${isSend(transfer) ? [own, peer] : [peer, own]}`;
  };
  const paired = new Set<Transfer>();
  for (const channel of groupBy(transfers, channelOf)) {
    const [sends, receives] = [true, false].map((wanted) => channel.filter((each) => isSend(each) === wanted));
    const byOrder = holdSameMessages(sends, receives);
    const flags = Flag.ofSlice | (byOrder ? 0 : Flag.inferred);
    for (const [send, receive] of pairsOf(sends, receives, byOrder)) {
      if (!byOrder) unsorted.defect('inferredMessage', send.track.process.name);
      // Each message gets a tag that no other has, so that matching finds this same pair.
      const tag = paired.size / 2;
      spool.add(send.track, send.start, Kind.send, 0, receive.track.id, tag, flags, send.sent ?? 0);
      spool.add(receive.track, receive.start, Kind.receive, 0, send.track.id, tag, flags | Flag.atLeave, NONE);
      paired.add(send).add(receive);
    }
  }
  return paired;
}
