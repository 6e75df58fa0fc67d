import type { Communication } from '../../analysis/matching/communication';
import { EVERYTHING } from '../../index/path-totals';
import { type Definitions, type LocationIndex, NONE } from '../../trace/definitions';
import { locationsIn, rankMask, type Scope } from '../../trace/scope';
import { OperationFlag } from '../../trace/tables';
import type { MessageFilter } from '../../view/view';
import { passes } from '../timeline/arrows';

export interface MessageScope extends Scope {
  filter?: MessageFilter;
}

/**
 * Visits the messages that were sent in the range, pass the filter and have both ends on shown ranks. `send` is a row
 * of `sends`. `ticks` is the time until it was received, and NaN if it never was or the clocks say earlier.
 */
export function forEachMessage(
  definitions: Definitions,
  { sends, receives, receiveOfSend }: Communication,
  scope: MessageScope,
  visit: (location: LocationIndex, send: number, ticks: number) => void,
): void {
  const { range = EVERYTHING, ranks = null, filter = {} } = scope;
  const { first, time, peer, flags } = sends;
  const shown = rankMask(definitions, ranks);
  const isFiltered = Object.keys(filter).length > 0;
  for (const location of locationsIn(definitions, scope)) {
    const end = time.firstAtLeast(range.to, first[location], first[location + 1]);
    for (let send = time.firstAtLeast(range.from, first[location], end); send < end; send++) {
      if (!shown[peer.get(send)] || flags.get(send) & OperationFlag.cancelled) continue;
      if (isFiltered && !passes(sends, send, filter)) continue;
      const ticks = receiveOfSend.get(send) === NONE ? -1 : receives.time.get(receiveOfSend.get(send)) - time.get(send);
      visit(location, send, ticks < 0 ? Number.NaN : ticks);
    }
  }
}
