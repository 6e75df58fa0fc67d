import { NONE } from '../../trace/definitions';
import { OpenRequests } from '../../trace/open-requests';
import { GrowingTable } from '../../trace/table';
import type { Draft, Track } from './draft';
import { Flag, Kind } from './records';
import { sortedOrder } from './sort';

/** A `source` may have several targets, and a `link` continues whatever flow has its id. */
export const FlowPart = { start: 0, step: 1, end: 2, source: 3, target: 4, link: 5 } as const;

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

  constructor(private readonly draft: Draft) {}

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

  /** Once every track has its process. */
  finish(): void {
    const { length, time, key, part } = this.parts.view();
    const startsFirst = (row: number) => part[row] === FlowPart.start || part[row] === FlowPart.source;
    // Times are whole numbers, so this only decides ties.
    const order = sortedOrder(
      time.subarray(0, length).map((ticks, row) => ticks - (startsFirst(row) ? 0.5 : 0)),
      length,
    );
    const open = new OpenRequests();
    /** Ends that came before any start. The start may follow, if the two clocks disagree. */
    const early = new OpenRequests();
    const isJoined = new Uint8Array(length);
    for (const row of order) {
      const kind = part[row];
      const from = open.take(key[row]);
      if (startsFirst(row)) {
        if (from !== NONE && !isJoined[from]) this.joinEarly(from, early);
      } else if (from !== NONE) {
        this.join(from, row);
        isJoined[from] = 1;
      } else if (kind === FlowPart.end || kind === FlowPart.target) early.put(key[row], row);
      if (kind === FlowPart.target && from !== NONE) open.put(key[row], from);
      else if (kind !== FlowPart.end && kind !== FlowPart.target) open.put(key[row], row);
    }
    for (const [, row] of open.drain()) if (!isJoined[row]) this.joinEarly(row, early);
  }

  private joinEarly(start: number, early: OpenRequests): void {
    const end = early.take(this.parts.rows.key[start]);
    if (end !== NONE) this.join(start, end);
  }

  private join(start: number, end: number): void {
    const { time, track, flags, tie, tag, bytes } = this.parts.rows;
    const { spool, tracks } = this.draft;
    const [from, to] = [tracks[track[start]], tracks[track[end]]];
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
