import { NONE } from '../../trace/definitions';
import { OpenRequests } from '../../trace/open-requests';
import { GrowingTable } from '../../trace/table';
import { Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';

const schema = {
  time: 'f64',
  bytes: 'f64',
  track: 'i32',
  tie: 'i32',
  isStart: 'u8',
  line: 'f64',
  next: 'i32',
} as const;

/** Joins the two halves of links, whichever comes first, into messages. */
export class LinkJoiner {
  /** The halves that wait for their other one. Those with one key are chained, oldest first. */
  private readonly halves = new GrowingTable(schema);
  private readonly open = new OpenRequests();
  private readonly freeRows: number[] = [];
  private joined = 0;

  constructor(private readonly unsorted: UnsortedTrace) {}

  /** Without a tag, a message gets one that no other has, so that matching finds this same pair. */
  add(
    isStart: boolean,
    key: number,
    track: Track,
    time: number,
    tie: number,
    tag: number,
    bytes: number,
    line: number,
  ): void {
    const other = this.open.take(key);
    if (other === NONE || this.halves.rows.isStart[other] === Number(isStart)) {
      const row = this.freeRows.pop() ?? this.halves.add();
      const { rows } = this.halves;
      rows.time[row] = time;
      rows.bytes[row] = bytes;
      rows.track[row] = track.id;
      rows.tie[row] = tie;
      rows.isStart[row] = Number(isStart);
      rows.line[row] = line;
      // The chain is a ring, and the key leads to its newest half.
      rows.next[row] = other === NONE ? row : rows.next[other];
      if (other !== NONE) rows.next[other] = row;
      this.open.put(key, row);
      return;
    }
    const { rows } = this.halves;
    const oldest = rows.next[other];
    if (oldest !== other) {
      rows.next[other] = rows.next[oldest];
      this.open.put(key, other);
    }
    this.freeRows.push(oldest);
    const { spool, tracks } = this.unsorted;
    const peer = tracks[rows.track[oldest]];
    const shared = tag === NONE ? this.joined++ : tag;
    const size = Math.max(bytes, rows.bytes[oldest]);
    spool.add(track, time, isStart ? Kind.send : Kind.receive, tie, peer.id, shared, 0, isStart ? size : NONE);
    const kind = isStart ? Kind.receive : Kind.send;
    spool.add(peer, rows.time[oldest], kind, rows.tie[oldest], track.id, shared, 0, isStart ? NONE : size);
  }

  finish(file: string): void {
    const { line, next } = this.halves.rows;
    const first = this.open.drain().reduce((least, [, newest]) => Math.min(least, line[next[newest]]), Infinity);
    this.unsorted.defect('unmatchedLink', `line ${first} of ${file}`, this.halves.length - this.freeRows.length);
  }
}
