import { groupBy } from '../../base/lists';
import { NONE } from '../../trace/definitions';
import { Flag, Kind } from '../sorting/records';
import type { Track, UnsortedProcess, UnsortedTrace } from '../sorting/unsorted-trace';

/** A kernel that sends to one rank, or receives from one. Its times are on its file's clock. */
export interface Transfer {
  track: Track;
  start: number;
  end: number;
  group: string | undefined;
  isSend: boolean;
  /** The other rank's number in the whole job. */
  peer: number;
  bytes: number;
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

/** Makes messages of NCCL's single sends and receives, once every track has its process and its shift. */
export function matchTransfers(
  unsorted: UnsortedTrace,
  transfers: Transfer[],
  rankOf: Map<UnsortedProcess, number>,
): void {
  const channelOf = ({ group, isSend, peer, track }: Transfer) => {
    const own = rankOf.get(track.process);
    return `${group} ${isSend ? [own, peer] : [peer, own]}`;
  };
  transfers.sort((one, other) => startOf(one) - startOf(other));
  // Each message gets a tag that no other has, so that matching finds this same pair.
  let tag = 0;
  for (const channel of groupBy(transfers, channelOf)) {
    const [sends, receives] = [true, false].map((wanted) => channel.filter(({ isSend }) => isSend === wanted));
    const byOrder = holdSameMessages(sends, receives);
    const flags = byOrder ? 0 : Flag.inferred;
    for (const [send, receive] of pairsOf(sends, receives, byOrder)) {
      if (flags) unsorted.defect('inferredMessage', send.track.process.name);
      unsorted.spool.add(send.track, send.start, Kind.send, 0, receive.track.id, tag, flags, send.bytes);
      unsorted.spool.add(
        receive.track,
        receive.start,
        Kind.receive,
        0,
        send.track.id,
        tag++,
        flags | Flag.atLeave,
        NONE,
      );
    }
  }
}
