import { NONE } from '../../trace/definitions';
import { OpenRequests } from '../../trace/open-requests';
import { GrowingTable } from '../../trace/table';
import { Flag, Kind } from './records';
import { sortedOrder } from './sort';
import type { Track, UnsortedTrace } from './unsorted-trace';

/** A `source` may have several targets, and a `link` continues whatever flow has its id. */
export const FlowPart = { start: 0, step: 1, end: 2, source: 3, target: 4, link: 5 } as const;

const startsFlow = (part: number) => part === FlowPart.start || part === FlowPart.source;

const schema = {
  time: 'f64',
  key: 'f64',
  track: 'i32',
  part: 'u8',
  flags: 'u8',
  tie: 'i32',
  tag: 'i32',
  bytes: 'f64',
} as const;

/** Joins the parts of flows, whose ids may be used again. A flow between two processes becomes a message. */
export class Flows {
  private readonly parts = new GrowingTable(schema);
  private joined = 0;

  constructor(private readonly unsorted: UnsortedTrace) {}

  add(track: Track, time: number, tie: number, key: number, part: number, flags = 0, tag = NONE, bytes = 0): void {
    const row = this.parts.add();
    const { rows } = this.parts;
    rows.time[row] = time;
    rows.key[row] = key;
    rows.track[row] = track.id;
    rows.part[row] = part;
    rows.flags[row] = flags;
    rows.tie[row] = tie;
    rows.tag[row] = tag;
    rows.bytes[row] = bytes;
  }

  /** A flow within a process whose two ends are known: the kernels or runtime calls that begin at these times. */
  joinSlices(from: Track, start: number, to: Track, end: number, tie = 0): void {
    const { spool } = this.unsorted;
    spool.add(from, start, Kind.flowStart, tie, 0, 0, Flag.ofSlice, this.joined);
    spool.add(to, end, Kind.flowEnd, tie, 0, 0, Flag.ofSlice, this.joined++);
  }

  /** Once every track has its process. With `spanFiles`, parts that have no partner in their own file may find one in another. */
  finish(spanFiles = false): void {
    const { length, time, key, part, track } = this.parts.view();
    const { tracks } = this.unsorted;
    const times = new Float64Array(length);
    const ownKeys = new Float64Array(length);
    for (let row = 0; row < length; row++) {
      // Times are whole numbers, so the half only decides ties.
      times[row] = time[row] + tracks[track[row]].shift - (startsFlow(part[row]) ? 0.5 : 0);
      ownKeys[row] = key[row] - tracks[track[row]].file;
    }
    const order = sortedOrder(times, length);
    const isJoined = new Uint8Array(length);
    this.joinAll(order, ownKeys, isJoined);
    if (spanFiles)
      this.joinAll(
        order.filter((row) => !isJoined[row]),
        key,
        isJoined,
      );
  }

  private joinAll(order: Int32Array, keys: Float64Array, isJoined: Uint8Array): void {
    const { part } = this.parts.rows;
    const open = new OpenRequests();
    /** Ends that came before any start. The start may follow, if the two clocks disagree. */
    const early = new OpenRequests();
    const join = (start: number, end: number) => {
      if (end === NONE) return;
      isJoined[start] = isJoined[end] = 1;
      this.write(start, end);
    };
    const giveUp = (start: number) => isJoined[start] || join(start, early.take(keys[start]));
    for (const row of order) {
      const kind = part[row];
      const isLast = kind === FlowPart.end || kind === FlowPart.target;
      const from = open.take(keys[row]);
      if (from !== NONE && startsFlow(kind)) giveUp(from);
      else if (from !== NONE) join(from, row);
      else if (isLast) early.put(keys[row], row);
      if (!isLast) open.put(keys[row], row);
      else if (kind === FlowPart.target && from !== NONE) open.put(keys[row], from);
    }
    for (const [, row] of open.drain()) giveUp(row);
  }

  private write(start: number, end: number): void {
    const { time, track, flags, tie, tag, bytes } = this.parts.rows;
    const { spool, tracks } = this.unsorted;
    const from = tracks[track[start]];
    const to = tracks[track[end]];
    const serial = this.joined++;
    if (from.process === to.process) {
      spool.add(from, time[start], Kind.flowStart, tie[start], 0, 0, 0, serial);
      spool.add(to, time[end], Kind.flowEnd, tie[end], 0, 0, flags[end], serial);
      return;
    }
    // Without a tag of its own, a message gets one that no other has, so that matching finds this same pair.
    const shared = tag[start] === NONE ? serial : tag[start];
    spool.add(from, time[start], Kind.send, tie[start], to.id, shared, 0, bytes[start]);
    spool.add(to, time[end], Kind.receive, tie[end], from.id, shared, flags[end] | Flag.atLeave, NONE);
  }
}
