import type { Communication } from '../../shared/analysis/matching/communication';
import { locationOfRow } from '../../shared/analysis/matching/rows';
import type { Trace } from '../../shared/index/trace';
import { type LocationIndex, NONE, type RankNumber, type Region } from '../../shared/trace/definitions';
import { rankNumber } from '../../shared/trace/rank-numbers';
import { OperationFlag } from '../../shared/trace/tables';

export interface MessageEnd {
  rank: RankNumber;
  location: LocationIndex;
  /** When the call that started the operation began, and when the message left or had arrived. */
  posted: number;
  time: number;
  /** The call that completed it: for a non-blocking operation, its wait. Null if the trace has none. */
  call: { region: Region | null; enter: number; leave: number } | null;
}

export interface Message {
  /** What the location did with it. */
  direction: 'sent' | 'received';
  send: MessageEnd;
  receive: MessageEnd;
  /** Whichever of the two ends is the other side. */
  partner: MessageEnd;
  tag: number;
  bytes: number;
  communicator: string | null;
  /** The trace does not record this pair; it was deduced. */
  inferred: boolean;
}

export function* messagesOf(trace: Trace, communication: Communication, location: LocationIndex): Generator<Message> {
  const { calls, sends, receives, receiveOfSend, sendOfReceive } = communication;
  const { locations, regions, communicators } = trace.definitions;
  const endOf = (table: typeof sends | typeof receives, row: number): MessageEnd => {
    const [holder, call] = [locationOfRow(table, row), table.call.get(row)];
    return {
      rank: rankNumber(trace.definitions, locations[holder].rank),
      location: holder,
      posted: trace.secondsAt(table.posted.get(row)),
      time: trace.secondsAt(table.time.get(row)),
      call:
        call === NONE
          ? null
          : {
              region: regions[trace.callTree.region[calls.path.get(call)]] ?? null,
              enter: trace.secondsAt(calls.enter.get(call)),
              leave: trace.secondsAt(calls.leave.get(call)),
            },
    };
  };

  let [nextSend, nextReceive] = [sends.first[location], receives.first[location]];
  const [sendsEnd, receivesEnd] = [sends.first[location + 1], receives.first[location + 1]];
  while (nextSend < sendsEnd || nextReceive < receivesEnd) {
    const isSent =
      nextReceive === receivesEnd ||
      (nextSend < sendsEnd && sends.posted.get(nextSend) <= receives.posted.get(nextReceive));
    const [sendRow, receiveRow] = isSent
      ? [nextSend, receiveOfSend.get(nextSend++)]
      : [sendOfReceive.get(nextReceive), nextReceive++];
    if (sendRow === NONE || receiveRow === NONE) continue;
    const [send, receive] = [endOf(sends, sendRow), endOf(receives, receiveRow)];
    yield {
      direction: isSent ? 'sent' : 'received',
      send,
      receive,
      partner: isSent ? receive : send,
      tag: sends.tag.get(sendRow),
      bytes: sends.bytes.get(sendRow),
      communicator: communicators[sends.communicator.get(sendRow)]?.name ?? null,
      inferred: ((sends.flags.get(sendRow) | receives.flags.get(receiveRow)) & OperationFlag.inferred) !== 0,
    };
  }
}
