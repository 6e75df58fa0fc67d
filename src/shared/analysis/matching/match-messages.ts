import { type Definitions, NONE, type Process, type Rank } from '../../trace/definitions';
import { type AllRows, OperationFlag } from '../../trace/tables';
import type { Part } from '../parts';
import { Channels } from './channels';
import type { Tables } from './communication';
import { endRow, firstRow, mergedRows } from './rows';

/** The sends that no receive can have got. */
export const NEVER_RECEIVED = OperationFlag.cancelled | OperationFlag.unclaimed;

/** The ranks of a part, and those that they send to or receive from. */
function ranksInTouch({ sends, receives }: Tables, ranks: number, part: Part): Rank[] {
  const isInTouch = new Uint8Array(ranks).fill(1, part.firstRank, part.endRank);
  for (const { first, peer } of [sends, receives])
    for (let row = first[part.firstLocation], end = first[part.endLocation]; row < end; row++) {
      const rank = peer.get(row);
      if (rank >= 0 && rank < ranks) isInTouch[rank] = 1;
    }
  return [...isInTouch.keys()].filter((rank) => isInTouch[rank]);
}

/** One part's side of matching. The rows that it keeps count from the part's first. */
class MessageMatcher {
  readonly receiveOfSend: Int32Array;
  readonly sendOfReceive: Int32Array;
  private readonly channels = new Channels();
  private readonly firstSend: number;
  private readonly firstReceive: number;

  constructor(
    private readonly sends: AllRows<'sends'>,
    private readonly receives: AllRows<'receives'>,
    private readonly part: Part,
  ) {
    this.firstSend = sends.first[part.firstLocation];
    this.firstReceive = receives.first[part.firstLocation];
    this.receiveOfSend = new Int32Array(sends.first[part.endLocation] - this.firstSend).fill(NONE);
    this.sendOfReceive = new Int32Array(receives.first[part.endLocation] - this.firstReceive).fill(NONE);
  }

  queueSends(rank: Rank, process: Process): void {
    const { sends, channels } = this;
    const { peer, communicator, tag, flags } = sends;
    const [merged, isOwn] = [mergedRows(sends, sends.posted, process), this.isOwn(rank)];
    for (let from = firstRow(sends, process), index = from, to = endRow(sends, process); index < to; index++) {
      const send = merged ? merged[index - from] : index;
      const receiver = peer.get(send);
      if ((isOwn || this.isOwn(receiver)) && !(flags.get(send) & NEVER_RECEIVED))
        channels.add(rank, receiver, communicator.get(send), tag.get(send), send);
    }
  }

  takeReceives(rank: Rank, process: Process): void {
    const { receives, channels } = this;
    const { peer, communicator, tag, flags } = receives;
    const [merged, isOwn] = [mergedRows(receives, receives.posted, process), this.isOwn(rank)];
    for (let from = firstRow(receives, process), index = from, to = endRow(receives, process); index < to; index++) {
      const receive = merged ? merged[index - from] : index;
      const sender = peer.get(receive);
      const isFromOwn = this.isOwn(sender);
      if (!(isOwn || isFromOwn) || flags.get(receive) & OperationFlag.cancelled) continue;
      const send = channels.take(sender, rank, communicator.get(receive), tag.get(receive));
      if (send === NONE) continue;
      if (isFromOwn) this.receiveOfSend[send - this.firstSend] = receive;
      if (isOwn) this.sendOfReceive[receive - this.firstReceive] = send;
    }
  }

  private isOwn(rank: Rank): boolean {
    return rank >= this.part.firstRank && rank < this.part.endRank;
  }
}

/**
 * On each channel, the k-th send that was posted goes to the k-th receive that was posted. A message between two parts
 * is matched by both, so that neither waits for the other.
 */
export function matchMessages(tables: Tables, { processes }: Definitions, part: Part) {
  const matcher = new MessageMatcher(tables.sends, tables.receives, part);
  const ranks = ranksInTouch(tables, processes.length, part);
  for (const rank of ranks) matcher.queueSends(rank, processes[rank]);
  for (const rank of ranks) matcher.takeReceives(rank, processes[rank]);
  return { receiveOfSend: matcher.receiveOfSend, sendOfReceive: matcher.sendOfReceive };
}
