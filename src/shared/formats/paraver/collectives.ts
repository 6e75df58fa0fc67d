import { NONE } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';
import { collectiveBits, Kind } from '../sorting/records';
import { sortedOrder } from '../sorting/sort';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';

const schema = {
  time: 'f64',
  sent: 'f64',
  received: 'f64',
  track: 'i32',
  communicator: 'i32',
  operation: 'u8',
  isRoot: 'u8',
} as const;

/** Only a collective's root is told that it is the root, so the others learn it here. */
export class Collectives {
  private readonly parts = new GrowingTable(schema);

  constructor(private readonly unsorted: UnsortedTrace) {}

  add(
    track: Track,
    time: number,
    operation: number,
    communicator: number,
    sent: number,
    received: number,
    isRoot: boolean,
  ): void {
    const row = this.parts.add();
    const { rows } = this.parts;
    rows.time[row] = time;
    rows.sent[row] = sent;
    rows.received[row] = received;
    rows.track[row] = track.id;
    rows.communicator[row] = communicator;
    rows.operation[row] = operation;
    rows.isRoot[row] = Number(isRoot);
  }

  finish(tie: number): void {
    const { length, time, sent, received, track, communicator, operation, isRoot } = this.parts.view();
    const { spool, tracks, communicators } = this.unsorted;
    const keyOf = (row: number, number: number) => number * (communicators.length + 2) + communicator[row] + 1;
    /** By process and communicator, how many collectives there were; by that count and communicator, the root. */
    const [counts, roots] = [new Map<number, number>(), new Map<number, number>()];
    const counted = new Int32Array(length);
    for (const row of sortedOrder(time, length)) {
      const key = keyOf(row, tracks[track[row]].process.order);
      counted[row] = counts.get(key) ?? 0;
      counts.set(key, counted[row] + 1);
      if (isRoot[row]) roots.set(keyOf(row, counted[row]), track[row]);
    }
    for (let row = 0; row < length; row++) {
      const root = roots.get(keyOf(row, counted[row])) ?? NONE;
      const own = tracks[track[row]];
      spool.add(own, time[row], Kind.bytesReceived, tie, 0, 0, 0, received[row]);
      spool.add(
        own,
        time[row],
        Kind.collective,
        tie,
        communicator[row],
        root,
        collectiveBits(operation[row], 0),
        sent[row],
      );
    }
  }
}
