import { dependencyKinds } from '../../analysis/dependencies/dependencies';
import { dependenciesLayer } from '../../analysis/dependencies/dependencies-layer';
import { defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { locationOfRow } from '../../analysis/matching/rows';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import { NONE, type Rank } from '../../trace/definitions';
import { rankMask } from '../../trace/scope';
import { GrowingTable, type Table } from '../../trace/table';
import { type AllRows, OperationFlag } from '../../trace/tables';
import type { MessageFilter } from '../../view/view';
import { arrowSchema } from './mark-schemas';
import { GROUP, messageSpansLayer } from './message-spans';
import { Tally, type Unlisted } from './tally';
import type { Window } from './window';

export interface Arrows {
  arrows: Table<typeof arrowSchema>;
  unlisted: Unlisted;
}

const drawnKinds = dependencyKinds.map((kind) => kind === 'launch' || kind === 'flow');

export function passes(sends: AllRows<'sends'>, send: number, filter: MessageFilter): boolean {
  const { communicator, tag, leastBytes = -Infinity, mostBytes = Infinity } = filter;
  if (communicator !== undefined && sends.communicator.get(send) !== communicator) return false;
  if (tag !== undefined && sends.tag.get(send) !== tag) return false;
  return sends.bytes.get(send) >= leastBytes && sends.bytes.get(send) <= mostBytes;
}

/** The messages and flows that cross a window, with an end on a visible rank and both within the rank filter. */
export const arrowsIn = defineQuery({
  needs: { communication: communicationLayer, spans: messageSpansLayer, dependencies: dependenciesLayer },
  run(
    { trace, communication, spans, dependencies },
    window: Window & { ranks: Rank[] | null; filter: MessageFilter },
  ): Arrows {
    const { sends, receives, receiveOfSend } = communication;
    const { locations } = trace.definitions;
    const { range, filter } = window;
    const visible = rankMask(trace.definitions, window.visible);
    const shown = rankMask(trace.definitions, window.ranks);
    const isFiltered = Object.keys(filter).length > 0;
    const tally = new Tally(window);
    const isWanted = !isFiltered && !window.visible && !window.ranks ? tally.addCounted(spans.counts) : null;
    // Sends count as their rows, and flows as the complements of theirs.
    const count = (item: number, from: Rank, to: Rank, start: number, end: number) => {
      if (!(shown[from] && shown[to] && (visible[from] || visible[to]))) return;
      tally.add(item, Math.min(start, end), Math.max(start, end), item >= 0 && isWanted !== null);
    };

    for (let group = 0, location = 0; group < spans.latest.length; group++) {
      if (spans.latest[group] < range.from || spans.earliest[group] > range.to) continue;
      if (isWanted && !isWanted(spans.earliest[group], spans.latest[group])) continue;
      const end = Math.min(sends.length, (group + 1) * GROUP) | 0;
      for (let send = group * GROUP; send < end; send++) {
        if (receiveOfSend.get(send) === NONE || (isFiltered && !passes(sends, send, filter))) continue;
        if (send >= sends.first[location + 1]) location = firstAbove(sends.first, send, location) - 1;
        count(
          send,
          locations[location].rank,
          sends.peer.get(send),
          sends.time.get(send),
          receives.time.get(receiveOfSend.get(send)),
        );
      }
    }
    const { sourceLocation, sourceTime, time, kind } = dependencies;
    for (let location = 0; location < locations.length && !isFiltered; location++) {
      const end = dependencies.first[location + 1];
      for (let flow = firstAtLeast(time, range.from, dependencies.first[location], end); flow < end; flow++) {
        if (drawnKinds[kind[flow]])
          count(~flow, locations[sourceLocation[flow]].rank, locations[location].rank, sourceTime[flow], time[flow]);
      }
    }

    const { listed, unlisted } = tally.finish();
    const arrows = new GrowingTable(arrowSchema);
    for (const item of listed) {
      const arrow = arrows.add();
      const { from, to, start, end, send, inferred } = arrows.rows;
      const receive = item < 0 ? NONE : receiveOfSend.get(item);
      from[arrow] = item < 0 ? sourceLocation[~item] : locationOfRow(sends, item);
      to[arrow] = item < 0 ? locationOfRow(dependencies, ~item) : locationOfRow(receives, receive);
      start[arrow] = item < 0 ? sourceTime[~item] : sends.time.get(item);
      end[arrow] = item < 0 ? time[~item] : receives.time.get(receive);
      send[arrow] = item < 0 ? NONE : item - sends.first[from[arrow]];
      inferred[arrow] =
        item < 0
          ? dependencies.inferred[~item]
          : (sends.flags.get(item) | receives.flags.get(receive)) & OperationFlag.inferred;
    }
    return { arrows: arrows.finish(), unlisted };
  },
});
