import { NONE, type Rank } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';

/** Unmatched ends in order, as a linked list. */
interface List {
  head: number;
  tail: number;
}

/** Most ends are taken in the order in which they came, and need no lookup. */
export interface Queue extends List {
  /** By communicator and tag: older ends that a search has passed, so that no search passes them again. */
  passed: Map<number, Map<number, List>> | null;
}

function passedList(queue: Queue, communicator: number, tag: number): List {
  queue.passed ??= new Map();
  const byTag = queue.passed.get(communicator) ?? new Map<number, List>();
  const list = byTag.get(tag) ?? { head: NONE, tail: NONE };
  queue.passed.set(communicator, byTag.set(tag, list));
  return list;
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
      channel = { sends: { head: NONE, tail: NONE, passed: null }, receives: { head: NONE, tail: NONE, passed: null } };
      ofRank.set(key, channel);
    }
    return channel;
  }

  /** Removes the oldest end that fits, and returns its row, which is valid until the next `put`; or NONE. */
  take(queue: Queue, communicator: number, tag: number): number {
    const { rows } = this.ends;
    const passed = queue.passed?.get(communicator)?.get(tag);
    let end = this.shift(passed ?? queue);
    if (passed?.head === NONE) queue.passed?.get(communicator)?.delete(tag);
    for (; end !== NONE && (rows.tag[end] !== tag || rows.communicator[end] !== communicator); end = this.shift(queue))
      this.append(passedList(queue, rows.communicator[end], rows.tag[end]), end);
    if (end === NONE) return NONE;
    rows.next[end] = this.free;
    this.free = end;
    if (rows.operation[end] === NONE) this.unreceived--;
    return end;
  }

  put(queue: Queue, communicator: number, tag: number, signal: number, operation: number, isEager: boolean): void {
    const end = this.free === NONE ? this.ends.add() : this.free;
    const { rows } = this.ends;
    if (end === this.free) this.free = rows.next[end];
    rows.communicator[end] = communicator;
    rows.tag[end] = tag;
    rows.signal[end] = signal;
    rows.operation[end] = operation;
    rows.isEager[end] = isEager ? 1 : 0;
    this.append(queue, end);
    if (operation === NONE) this.unreceived++;
  }

  /** Forgets the channels that no later rank can use. */
  close(rank: Rank): void {
    this.channels.delete(rank);
  }

  private append(list: List, end: number): void {
    const { next } = this.ends.rows;
    next[end] = NONE;
    if (list.head === NONE) list.head = end;
    else next[list.tail] = end;
    list.tail = end;
  }

  private shift(list: List): number {
    const end = list.head;
    if (end !== NONE) list.head = this.ends.rows.next[end];
    return end;
  }
}
