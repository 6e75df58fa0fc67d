import type { Communication } from '../../analysis/matching/communication';
import { EVERYTHING } from '../../index/path-totals';
import { type Definitions, type LocationIndex, NONE, type Rank } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { locationsIn, rankMask, type Scope } from '../../trace/scope';
import { OperationFlag } from '../../trace/tables';
import type { MessageFilter } from '../../view/view';
import { passes } from '../timeline/arrows';

export interface MessageScope extends Scope {
  filter?: MessageFilter;
}

export interface Message {
  location: LocationIndex;
  /** A row of `sends`. */
  send: number;
  receiver: Rank;
  bytes: number;
  /** The time until it was received, and NaN if it never was or the clocks say earlier. */
  ticks: number;
}

/** Visits the messages that were sent in the range, pass the filter and have both ends on shown ranks. */
export function forEachMessage(
  definitions: Definitions,
  { sends, receives, receiveOfSend }: Communication,
  scope: MessageScope,
  visit: (message: Message) => void,
): void {
  const { range = EVERYTHING, ranks = null, filter = {} } = scope;
  const { first, time, peer, flags, bytes } = sends;
  const window = new RowWindow({ time, peer, flags, bytes, receive: receiveOfSend });
  const shown = rankMask(definitions, ranks);
  const isFiltered = Object.keys(filter).length > 0;
  for (const location of locationsIn(definitions, scope)) {
    const end = time.firstAtLeast(range.to, first[location], first[location + 1]);
    const rows = window.moveTo(time.firstAtLeast(range.from, first[location], end), end);
    for (let row = 0; row < window.length; row++) {
      const send = window.from + row;
      const receiver = rows.peer[row];
      const receive = rows.receive[row];
      if (!shown[receiver] || rows.flags[row] & OperationFlag.cancelled) continue;
      if (isFiltered && !passes(sends, send, filter)) continue;
      const ticks = receive === NONE ? -1 : receives.time.get(receive) - rows.time[row];
      visit({ location, send, receiver, bytes: rows.bytes[row], ticks: ticks < 0 ? Number.NaN : ticks });
    }
  }
}
