import { dependencyKinds } from '../../analysis/dependencies/dependencies';
import { dependenciesLayer } from '../../analysis/dependencies/dependencies-layer';
import { defineLayer, defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { locationOfRow } from '../../analysis/matching/rows';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import { NONE, type Rank, type TimeRange } from '../../trace/definitions';
import { rankMask } from '../../trace/scope';
import { GrowingTable, type Table } from '../../trace/table';
import { type AllRows, OperationFlag } from '../../trace/tables';
import type { MessageFilter } from '../../view/view';
import { bucketOf, limitAmong, type Window } from './window';

/** `send` counts the sends of the location `from`. It is NONE for a flow, such as a kernel launch. */
const arrowSchema = { from: 'i32', to: 'i32', start: 'time', end: 'time', send: 'i32', inferred: 'u8' } as const;

export interface Arrows {
  arrows: Table<typeof arrowSchema>;
  /** That of the window. */
  bucketRange: TimeRange;
  /** By bucket: how many arrows are left out because they are too dense. */
  bundled: Int32Array;
}

const GROUP = 64;
const drawnKinds = dependencyKinds.map((kind) => kind === 'launch' || kind === 'flow');

/** The times that each group of sends and their receives span, so that a search skips or counts whole groups. */
const messageSpansLayer = defineLayer({
  name: 'message spans',
  needs: { communication: communicationLayer },
  compute({ communication: { sends, receives, receiveOfSend } }) {
    const groups = Math.ceil(sends.length / GROUP);
    const earliest = new Float64Array(new SharedArrayBuffer(8 * groups)).fill(Infinity);
    const latest = new Float64Array(new SharedArrayBuffer(8 * groups)).fill(-Infinity);
    const matched = new Uint8Array(new SharedArrayBuffer(groups));
    for (let send = 0; send < sends.length; send++) {
      if (receiveOfSend[send] === NONE) continue;
      const group = (send / GROUP) | 0;
      const arrival = receives.time[receiveOfSend[send]];
      matched[group]++;
      earliest[group] = Math.min(earliest[group], sends.time[send], arrival);
      latest[group] = Math.max(latest[group], sends.time[send], arrival);
    }
    return { earliest, latest, matched };
  },
});

export function passes(sends: AllRows<'sends'>, send: number, filter: MessageFilter): boolean {
  const { communicator, tag, leastBytes = -Infinity, mostBytes = Infinity } = filter;
  if (communicator !== undefined && sends.communicator[send] !== communicator) return false;
  if (tag !== undefined && sends.tag[send] !== tag) return false;
  return sends.bytes[send] >= leastBytes && sends.bytes[send] <= mostBytes;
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
    const { range, limit, filter } = window;
    const visible = rankMask(trace.definitions, window.visible);
    const shown = rankMask(trace.definitions, window.ranks);
    const isFiltered = Object.keys(filter).length > 0;
    const showsAll = !isFiltered && !window.visible && !window.ranks;
    const counts = new Int32Array(window.buckets);
    // Sends as their rows, and flows as the complements of theirs.
    const kept = new Int32Array(window.buckets * limit);
    const count = (item: number, from: Rank, to: Rank, start: number, end: number) => {
      if (!(shown[from] && shown[to] && (visible[from] || visible[to]))) return;
      if (Math.max(start, end) < range.from || Math.min(start, end) > range.to) return;
      const bucket = bucketOf(window, start);
      if (counts[bucket] < limit) kept[bucket * limit + counts[bucket]] = item;
      counts[bucket]++;
    };

    for (let group = 0, location = 0; group < spans.latest.length; group++) {
      const [earliest, latest] = [spans.earliest[group], spans.latest[group]];
      if (latest < range.from || earliest > range.to) continue;
      const bucket = bucketOf(window, earliest);
      const isInside = earliest >= range.from && latest <= range.to && bucket === bucketOf(window, latest);
      if (showsAll && isInside && counts[bucket] > limit) {
        counts[bucket] += spans.matched[group];
        continue;
      }
      const end = Math.min(sends.length, (group + 1) * GROUP) | 0;
      for (let send = group * GROUP; send < end; send++) {
        if (receiveOfSend[send] === NONE || (isFiltered && !passes(sends, send, filter))) continue;
        if (send >= sends.first[location + 1]) location = firstAbove(sends.first, send, location) - 1;
        count(send, locations[location].rank, sends.peer[send], sends.time[send], receives.time[receiveOfSend[send]]);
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

    const most = limitAmong(counts, window);
    const arrows = new GrowingTable(arrowSchema);
    for (const [bucket, total] of counts.entries()) {
      if (total > most) continue;
      counts[bucket] = 0;
      for (const item of kept.subarray(bucket * limit, bucket * limit + total)) {
        const arrow = arrows.add();
        const { from, to, start, end, send, inferred } = arrows.rows;
        const receive = item < 0 ? NONE : receiveOfSend[item];
        from[arrow] = item < 0 ? sourceLocation[~item] : locationOfRow(sends, item);
        to[arrow] = item < 0 ? locationOfRow(dependencies, ~item) : locationOfRow(receives, receive);
        start[arrow] = item < 0 ? sourceTime[~item] : sends.time[item];
        end[arrow] = item < 0 ? time[~item] : receives.time[receive];
        send[arrow] = item < 0 ? NONE : item - sends.first[from[arrow]];
        inferred[arrow] =
          item < 0
            ? dependencies.inferred[~item]
            : (sends.flags[item] | receives.flags[receive]) & OperationFlag.inferred;
      }
    }
    return { arrows: arrows.finish(), bucketRange: window.bucketRange, bundled: counts };
  },
});
