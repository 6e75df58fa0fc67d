import { NONE, type Rank } from '../../trace/definitions';
import type { SendIndex } from '../../trace/tables';

// The numbers that a channel has in the hash table. FIRST and LAST are places in its queue.
const [SENDER, RECEIVER, COMMUNICATOR, TAG, FIRST, LAST, FIELDS] = [0, 1, 2, 3, 4, 5, 6];

/**
 * Sends, queued by channel: sender, receiver, communicator and tag. Some programs use a new tag for every message, so a
 * channel costs no more than a slot of a hash table.
 */
export class Channels {
  private slots = new Int32Array(16 * FIELDS).fill(NONE);
  private mask = 15;
  private channels = 0;
  /** For each send: its row, and the place of the next on its channel. */
  private queue = new Int32Array(64);
  private queued = 0;

  add(sender: Rank, receiver: Rank, communicator: number, tag: number, send: SendIndex): void {
    if (this.queued === this.queue.length || 2 * this.channels > this.mask) this.grow();
    const { slots, queue } = this;
    const place = this.queued;
    this.queued += 2;
    queue[place] = send;
    queue[place + 1] = NONE;
    const slot = this.slotOf(sender, receiver, communicator, tag);
    if (slots[slot + SENDER] === NONE) {
      this.channels++;
      slots[slot + SENDER] = sender;
      slots[slot + RECEIVER] = receiver;
      slots[slot + COMMUNICATOR] = communicator;
      slots[slot + TAG] = tag;
    }
    if (slots[slot + FIRST] === NONE) slots[slot + FIRST] = place;
    else queue[slots[slot + LAST] + 1] = place;
    slots[slot + LAST] = place;
  }

  /** The channel's next send, or NONE. */
  take(sender: Rank, receiver: Rank, communicator: number, tag: number): SendIndex {
    const first = this.slotOf(sender, receiver, communicator, tag) + FIRST;
    const place = this.slots[first];
    if (place === NONE) return NONE;
    this.slots[first] = this.queue[place + 1];
    return this.queue[place];
  }

  private slotOf(sender: Rank, receiver: Rank, communicator: number, tag: number): number {
    const { slots, mask } = this;
    const ranks = Math.imul(sender, 0x85ebca6b) ^ Math.imul(receiver, 0x27d4eb2f);
    const hash = Math.imul((ranks + Math.imul(communicator, 0xc2b2ae35) + tag) | 0, 0x9e3779b1);
    for (let index = (hash ^ (hash >>> 15)) & mask; ; index = (index + 1) & mask) {
      const slot = index * FIELDS;
      const found = slots[slot + SENDER];
      if (found === NONE) return slot;
      const isSamePair = found === sender && slots[slot + RECEIVER] === receiver;
      if (isSamePair && slots[slot + TAG] === tag && slots[slot + COMMUNICATOR] === communicator) return slot;
    }
  }

  private grow(): void {
    const { slots, queue } = this;
    if (this.queued === queue.length) {
      this.queue = new Int32Array(4 * queue.length);
      this.queue.set(queue);
    }
    if (2 * this.channels <= this.mask) return;
    this.slots = new Int32Array(4 * slots.length).fill(NONE);
    this.mask = this.slots.length / FIELDS - 1;
    for (let old = 0; old < slots.length; old += FIELDS) {
      if (slots[old + SENDER] === NONE) continue;
      const slot = this.slotOf(slots[old + SENDER], slots[old + RECEIVER], slots[old + COMMUNICATOR], slots[old + TAG]);
      for (let field = 0; field < FIELDS; field++) this.slots[slot + field] = slots[old + field];
    }
  }
}
