import { NONE, type Rank } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';

/** Unmatched ends in order, as a linked list. */
export interface Queue {
  head: number;
  tail: number;
}

/** The messages from one rank to another. */
export interface Channel {
  sends: Queue;
  receives: Queue;
}

/** Pairs sends with receives as MPI does, while the ranks are gone through one after another. */
export class Mailboxes {
  /** `operation` is a receive's post, or NONE for a send. */
  readonly ends = new GrowingTable({
    next: 'i32',
    communicator: 'i32',
    tag: 'i32',
    signal: 'i32',
    operation: 'i32',
    isEager: 'u8',
  });
  unreceived = 0;
  private free = NONE;
  /** By the higher of the two ranks, then by twice the lower, plus 1 if that one sends. */
  private readonly channels = new Map<Rank, Map<number, Channel>>();

  channel(from: Rank, to: Rank): Channel {
    const higher = Math.max(from, to);
    const key = from < to ? 2 * from + 1 : 2 * to;
    let ofRank = this.channels.get(higher);
    if (!ofRank) {
      ofRank = new Map();
      this.channels.set(higher, ofRank);
    }
    let channel = ofRank.get(key);
    if (!channel) {
      channel = { sends: { head: NONE, tail: NONE }, receives: { head: NONE, tail: NONE } };
      ofRank.set(key, channel);
    }
    return channel;
  }

  /** Removes the oldest end that fits, and returns its row, which is valid until the next `put`; or NONE. */
  take(queue: Queue, communicator: number, tag: number): number {
    const { rows } = this.ends;
    for (let end = queue.head, previous = NONE; end !== NONE; previous = end, end = rows.next[end]) {
      if (rows.tag[end] !== tag || rows.communicator[end] !== communicator) continue;
      if (previous === NONE) queue.head = rows.next[end];
      else rows.next[previous] = rows.next[end];
      if (queue.tail === end) queue.tail = previous;
      rows.next[end] = this.free;
      this.free = end;
      if (rows.operation[end] === NONE) this.unreceived--;
      return end;
    }
    return NONE;
  }

  put(queue: Queue, communicator: number, tag: number, signal: number, operation: number, isEager: boolean): void {
    const end = this.free === NONE ? this.ends.add() : this.free;
    const { rows } = this.ends;
    if (end === this.free) this.free = rows.next[end];
    rows.next[end] = NONE;
    rows.communicator[end] = communicator;
    rows.tag[end] = tag;
    rows.signal[end] = signal;
    rows.operation[end] = operation;
    rows.isEager[end] = isEager ? 1 : 0;
    if (queue.tail === NONE) queue.head = end;
    else rows.next[queue.tail] = end;
    queue.tail = end;
    if (operation === NONE) this.unreceived++;
  }

  /** Forgets the channels that no later rank can use. */
  close(rank: Rank): void {
    this.channels.delete(rank);
  }
}
