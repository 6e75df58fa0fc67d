import { BATCH_EVENTS, batchCodes, batchTimes, enterCode, leaveCode } from '../../trace/call-batch';
import type { Ticks } from '../../trace/definitions';
import { type Cursor, TIMESTAMP_BYTES, unsignedAt } from './cursor';
import { EventId, lacksLength } from './event-ids';
import { corrected, elapsedSince, isPlausible, type LocalClock } from './local-clock';

const { timestamp: TIMESTAMP, enter: ENTER, leave: LEAVE } = EventId;
/** A timestamp, then an id, a size and the four bytes that are read after them. */
const LOOK_AHEAD = TIMESTAMP_BYTES + 6;

/** By id: a record's second byte is below this if it is the count of all its other bytes. 0 ends a batch. */
const sizeLimits = Uint8Array.from({ length: 256 }, (_, id) => {
  // A buffer flush reads the clock, so the batch must not have run ahead of it.
  if (id <= TIMESTAMP || id === EventId.bufferFlush) return 0;
  return lacksLength[id] ? 9 : 255;
});

/**
 * Most bytes are timestamps, enters and leaves. This decodes them in a loop that calls nothing and changes nothing but
 * its batch. Any other record is noted by its position, as `~position`. Whatever is odd ends the batch.
 */
export class BatchDecoder {
  /** Where the batch ends in the chunk, and the time there. */
  end = 0;
  now: Ticks = -Infinity;

  constructor(readonly passedOver: Uint8Array) {}

  /** Returns the batch's length. `regions` is by local id, and negative for those that need a closer look. */
  decode(cursor: Cursor, limit: number, clock: LocalClock, regions: Int32Array): number {
    const { view } = cursor;
    const littleEndian = cursor.littleEndian === true;
    const { passedOver } = this;
    const { baseHigh, baseLow, length: segment, shift, slope } = clock;
    const last = (limit - LOOK_AHEAD) | 0;
    let at = cursor.at | 0;
    let now = +this.now;
    let length = 0;
    while (at <= last && length < BATCH_EVENTS) {
      let head = view.getInt32(at, true);
      if ((head & 0xff) === TIMESTAMP) {
        const elapsed = littleEndian
          ? elapsedSince(baseHigh, baseLow, view.getUint32((at + 5) | 0, true), view.getUint32((at + 1) | 0, true))
          : elapsedSince(baseHigh, baseLow, view.getUint32((at + 1) | 0), view.getUint32((at + 5) | 0));
        const ticks = corrected(elapsed, shift, slope);
        if (!(elapsed <= segment && ticks >= now && isPlausible(ticks))) break;
        now = ticks;
        at = (at + TIMESTAMP_BYTES) | 0;
        head = view.getInt32(at, true);
      }
      const id = head & 0xff;
      const size = (head >> 8) & 0xff;
      const next = (at + 2 + size) | 0;
      let event = ~at;
      if ((id === ENTER || id === LEAVE) && size < 4) {
        const local =
          size < 3 && littleEndian
            ? (head >> 16) & ((1 << (size << 3)) - 1)
            : unsignedAt(view, (at + 2) | 0, size, littleEndian) | 0;
        const region = local < regions.length ? regions[local] : -1;
        if (region >= 0) event = id === ENTER ? enterCode(region) : leaveCode(region);
      } else if (size >= sizeLimits[id] || next > limit) break;
      else if (passedOver[id] === 1) {
        at = next;
        continue;
      }
      batchTimes[length] = now;
      batchCodes[length] = event;
      length = (length + 1) | 0;
      at = next;
    }
    this.end = at;
    this.now = now;
    return length;
  }
}
