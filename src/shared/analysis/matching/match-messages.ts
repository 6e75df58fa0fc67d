import { type Definitions, NONE, type Rank } from '../../trace/definitions';
import { type AllRows, OperationFlag } from '../../trace/tables';
import type { Matches, Tables } from './communication';
import { endRow, firstRow, type Groups, groupRows, locationOfRow, mergedRows, sharedRows } from './rows';

/** The sends that went to each rank, by sender and then in the order posted. */
export function sendsByReceiver(sends: AllRows<'sends'>, { processes }: Definitions): Groups {
  const { peer, flags } = sends;
  const ranks = processes.length;
  return groupRows(sends, sends.posted, processes, ranks, (send) =>
    flags[send] & (OperationFlag.cancelled | OperationFlag.unclaimed) || peer[send] >= ranks ? NONE : peer[send],
  );
}

/**
 * The sends to one rank, queued by channel: sender, communicator and tag. Some programs use a new tag for every
 * message, so a channel costs no more than a slot of a hash table, which holds the head of its queue.
 */
export class Channels {
  private slots = new Int32Array(0);
  private mask = 0;
  /** By position among the sends to this rank. */
  private incoming: Int32Array = new Int32Array(0);
  private senders = new Int32Array(0);
  private next = new Int32Array(0);

  constructor(
    private readonly sends: AllRows<'sends'>,
    private readonly definitions: Definitions,
  ) {}

  fill(incoming: Int32Array): void {
    const size = 2 ** Math.ceil(Math.log2(2 * incoming.length + 1));
    if (size > this.slots.length) {
      this.slots = new Int32Array(size);
      this.senders = new Int32Array(size >> 1);
      this.next = new Int32Array(size >> 1);
    }
    this.slots.fill(NONE, 0, size);
    this.mask = size - 1;
    this.incoming = incoming;

    const { sends, slots, senders, next } = this;
    const { locations, processes } = this.definitions;
    for (let position = incoming.length - 1, sender = NONE, senderStart = sends.length; position >= 0; position--) {
      const send = incoming[position];
      if (send < senderStart) {
        sender = locations[locationOfRow(sends, send)].rank;
        senderStart = firstRow(sends, processes[sender]);
      }
      const slot = this.slotOf(sender, sends.communicator[send], sends.tag[send]);
      senders[position] = sender;
      next[position] = slots[slot];
      slots[slot] = position;
    }
  }

  /** The channel's next send, or NONE. Its last one stays in the slot as the key, and so is given again. */
  take(sender: Rank, communicator: number, tag: number): number {
    const slot = this.slotOf(sender, communicator, tag);
    const position = this.slots[slot];
    if (position === NONE) return NONE;
    if (this.next[position] !== NONE) this.slots[slot] = this.next[position];
    return this.incoming[position];
  }

  private slotOf(sender: Rank, communicator: number, tag: number): number {
    const { slots, mask, senders, incoming, sends } = this;
    const hash = Math.imul(Math.imul(sender, 0x85ebca6b) + Math.imul(communicator, 0xc2b2ae35) + tag, 0x9e3779b1);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const position = slots[slot];
      if (position === NONE) return slot;
      const send = incoming[position];
      if (senders[position] === sender && sends.tag[send] === tag && sends.communicator[send] === communicator)
        return slot;
    }
  }
}

/** On each channel, the k-th send that was posted goes to the k-th receive that was posted. */
export function matchMessages(
  { sends, receives }: Tables,
  definitions: Definitions,
): Pick<Matches, 'receiveOfSend' | 'sendOfReceive'> {
  const receiveOfSend = sharedRows(sends.length);
  const sendOfReceive = sharedRows(receives.length);
  const incoming = sendsByReceiver(sends, definitions);
  const channels = new Channels(sends, definitions);
  const { peer, communicator, tag, flags } = receives;
  definitions.processes.forEach((process, rank) => {
    channels.fill(incoming.rows.subarray(incoming.first[rank], incoming.first[rank + 1]));
    const merged = mergedRows(receives, receives.posted, process);
    const from = firstRow(receives, process);
    for (let index = from, to = endRow(receives, process); index < to; index++) {
      const receive = merged ? merged[index - from] : index;
      if (flags[receive] & OperationFlag.cancelled) continue;
      const send = channels.take(peer[receive], communicator[receive], tag[receive]);
      if (send === NONE || receiveOfSend[send] !== NONE) continue;
      receiveOfSend[send] = receive;
      sendOfReceive[receive] = send;
    }
  });
  return { receiveOfSend, sendOfReceive };
}
