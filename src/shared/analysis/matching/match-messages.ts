import { type Definitions, NONE, type Process, type Rank } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { type AllRows, OperationFlag } from '../../trace/tables';
import { batchesIn, type Part } from '../parts';
import { Channels } from './channels';
import type { Tables } from './communication';
import { endRow, firstRow, mergedRows } from './rows';

/** The sends that no receive can have got. */
export const NEVER_RECEIVED = OperationFlag.cancelled | OperationFlag.unclaimed;

/** The ranks of a part, and those that they send to or receive from. */
function ranksInTouch({ sends, receives }: Tables, ranks: number, part: Part): Rank[] {
  const isInTouch = new Uint8Array(ranks).fill(1, part.firstRank, part.endRank);
  for (const table of [sends, receives]) {
    const window = new RowWindow({ peer: table.peer });
    for (const { from, to } of batchesIn(table, part)) {
      const { peer } = window.moveTo(table.first[from], table.first[to]);
      for (let index = 0; index < window.length; index++)
        if (peer[index] >= 0 && peer[index] < ranks) isInTouch[peer[index]] = 1;
    }
  }
  const found: Rank[] = [];
  for (let rank = 0; rank < ranks; rank++) if (isInTouch[rank]) found.push(rank);
  return found;
}

const channelColumns = ({ peer, communicator, tag, flags }: Tables['sends' | 'receives']) =>
  new RowWindow({ peer, communicator, tag, flags });

/** One part's side of matching. The rows that it keeps count from the part's first. */
class MessageMatcher {
  readonly receiveOfSend: Int32Array;
  readonly sendOfReceive: Int32Array;
  private readonly channels = new Channels();
  private readonly ofSends;
  private readonly ofReceives;
  private readonly firstSend: number;
  private readonly firstReceive: number;

  constructor(
    private readonly sends: AllRows<'sends'>,
    private readonly receives: AllRows<'receives'>,
    private readonly part: Part,
  ) {
    this.ofSends = channelColumns(sends);
    this.ofReceives = channelColumns(receives);
    this.firstSend = sends.first[part.firstLocation];
    this.firstReceive = receives.first[part.firstLocation];
    this.receiveOfSend = new Int32Array(sends.first[part.endLocation] - this.firstSend).fill(NONE);
    this.sendOfReceive = new Int32Array(receives.first[part.endLocation] - this.firstReceive).fill(NONE);
  }

  queueSends(rank: Rank, process: Process): void {
    const { sends, channels } = this;
    const { peer, communicator, tag, flags } = this.ofSends.moveTo(firstRow(sends, process), endRow(sends, process));
    const { from, length } = this.ofSends;
    const [merged, isOwn] = [mergedRows(sends, sends.posted, process), this.isOwn(rank)];
    for (let position = 0; position < length; position++) {
      const index = merged ? merged[position] - from : position;
      if ((isOwn || this.isOwn(peer[index])) && !(flags[index] & NEVER_RECEIVED))
        channels.add(rank, peer[index], communicator[index], tag[index], from + index);
    }
  }

  takeReceives(rank: Rank, process: Process): void {
    const { receives, channels, ofReceives } = this;
    const { peer, communicator, tag, flags } = ofReceives.moveTo(
      firstRow(receives, process),
      endRow(receives, process),
    );
    const { from, length } = ofReceives;
    const [merged, isOwn] = [mergedRows(receives, receives.posted, process), this.isOwn(rank)];
    for (let position = 0; position < length; position++) {
      const index = merged ? merged[position] - from : position;
      const isFromOwn = this.isOwn(peer[index]);
      if (!(isOwn || isFromOwn) || flags[index] & OperationFlag.cancelled) continue;
      const send = channels.take(peer[index], rank, communicator[index], tag[index]);
      if (send === NONE) continue;
      if (isFromOwn) this.receiveOfSend[send - this.firstSend] = from + index;
      if (isOwn) this.sendOfReceive[from + index - this.firstReceive] = send;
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
