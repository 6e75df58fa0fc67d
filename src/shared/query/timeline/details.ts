import { defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { locationOfRow } from '../../analysis/matching/rows';
import { type WaitPattern, type Waits, waitPatterns } from '../../analysis/waits/waits';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { type FoundCall, findCall, neighbouringSlice } from '../../index/find-call';
import { addPathTotals, emptyTotals } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { regionsOfPath } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Rank, type RegionIndex, type Ticks } from '../../trace/definitions';
import { OperationFlag } from '../../trace/tables';

export interface CallAddress {
  location: LocationIndex;
  time: Ticks;
  depth?: number;
}

export interface PlainCall extends Omit<FoundCall, 'path'> {
  region: RegionIndex;
  /** Outermost first, with the call itself. */
  path: RegionIndex[];
  depth: number;
  exclusive: Ticks;
  attributes: { name: string; value: string | number }[];
}

export interface CallDetails extends PlainCall {
  /** Those of all that it calls too, longest first. */
  waits: { pattern: WaitPattern; ticks: Ticks; count: number }[];
}

function waitsInside(
  { first, start, end, pattern }: Waits,
  location: LocationIndex,
  call: PlainCall,
): CallDetails['waits'] {
  const totals = waitPatterns.map((name) => ({ pattern: name, ticks: 0, count: 0 }));
  const last = first[location + 1];
  for (
    let wait = end.firstAbove(call.start, first[location], last);
    wait < last && start.get(wait) < call.end;
    wait++
  ) {
    totals[pattern.get(wait)].ticks += Math.min(end.get(wait), call.end) - Math.max(start.get(wait), call.start);
    totals[pattern.get(wait)].count++;
  }
  return totals.filter(({ count }) => count > 0).sort((a, b) => b.ticks - a.ticks);
}

function attributesOf(trace: Trace, location: LocationIndex, call: FoundCall): CallDetails['attributes'] {
  const { attributeNames, strings } = trace.definitions;
  const own = trace.callTree.region[call.path];
  // At the tick where another call begins, an attribute that could be that call's is taken to be.
  const next = findCall(trace, location, call.end, trace.callTree.depth[call.path]);
  const follower = next?.start === call.end ? trace.callTree.region[next.path] : null;
  const atEnd = follower === null ? [own, NONE] : follower === own ? [] : [own];
  return [
    { at: call.start, owners: [own, NONE] },
    { at: call.end, owners: atEnd },
  ].flatMap(({ at, owners }) => {
    const { length, time, region, name, isText, value } = trace.read('attributes', location, at, at);
    return Array.from({ length }, (_, row) => row)
      .filter((row) => time[row] === at && owners.includes(region[row]))
      .map((row) => ({ name: attributeNames[name[row]], value: isText[row] ? strings[value[row]] : value[row] }));
  });
}

/** The call at `depth` that is open at a time, or the innermost one. Null if there is none. It needs no analysis. */
export const callAt = defineQuery({
  needs: {},
  run({ trace }, { location, time, depth }: CallAddress): PlainCall | null {
    const call = location in trace.definitions.locations ? findCall(trace, location, time, depth) : null;
    if (!call) return null;
    const totals = emptyTotals(trace.callTree);
    addPathTotals(trace, location, { from: call.start, to: call.end }, totals);
    return {
      ...call,
      region: trace.callTree.region[call.path],
      path: regionsOfPath(trace.callTree, call.path),
      depth: trace.callTree.depth[call.path],
      exclusive: totals.exclusive[call.path],
      attributes: attributesOf(trace, location, call),
    };
  },
});

/** The same, with its waits. */
export const callDetails = defineQuery({
  needs: { waits: waitsLayer },
  run(input, address: CallAddress): CallDetails | null {
    const call = callAt.run(input, address);
    return call && { ...call, waits: waitsInside(input.waits, address.location, call) };
  },
});

export interface MessageDetails {
  from: LocationIndex;
  peer: Rank;
  sent: Ticks;
  /** Both are null if the trace has no receive for it. */
  to: LocationIndex | null;
  received: Ticks | null;
  tag: number;
  communicator: number;
  bytes: number;
  inferred: boolean;
}

/** `send` counts the location's sends. Null if it has fewer. */
export const messageDetails = defineQuery({
  needs: { communication: communicationLayer },
  run({ communication }, { location, send }: { location: LocationIndex; send: number }): MessageDetails | null {
    const { sends, receives, receiveOfSend } = communication;
    const row = sends.first[location] + send;
    if (!(send >= 0 && row < sends.first[location + 1])) return null;
    const receive = receiveOfSend.get(row);
    return {
      from: location,
      peer: sends.peer.get(row),
      sent: sends.time.get(row),
      to: receive === NONE ? null : locationOfRow(receives, receive),
      received: receive === NONE ? null : receives.time.get(receive),
      tag: sends.tag.get(row),
      communicator: sends.communicator.get(row),
      bytes: sends.bytes.get(row),
      inferred:
        ((sends.flags.get(row) | (receive === NONE ? 0 : receives.flags.get(receive))) & OperationFlag.inferred) !== 0,
    };
  },
});

export const nextSlice = defineQuery({
  needs: {},
  run: ({ trace }, { location, time, direction }: { location: LocationIndex; time: Ticks; direction: -1 | 1 }) =>
    neighbouringSlice(trace, location, time, direction),
});

/** How deep the calls of each location go. */
export const callDepths = defineQuery({
  needs: {},
  run({ trace }, { locations }: { locations: LocationIndex[] }): Record<LocationIndex, number> {
    const depths: Record<LocationIndex, number> = {};
    for (const location of locations.filter((location) => location in trace.definitions.locations)) {
      const { first, end } = trace.pagesOf(location, 'statistics');
      depths[location] = 0;
      for (let page = first; page < end; page++) {
        const { length, path } = trace.readStatistics(location, page);
        for (let row = 0; row < length; row++)
          depths[location] = Math.max(depths[location], trace.callTree.depth[path[row]]);
      }
    }
    return depths;
  },
});
