import type { Wire } from '../bytes/wire';

/** The words that a scan makes of a packet: what nearly all have, and where to find the rest. */
export const Row = {
  /** `Bit`s, and above them the type of its event. */
  bits: 0,
  from: 1,
  end: 2,
  sequence: 3,
  clock: 4,
  timeHigh: 5,
  timeLow: 6,
  trackHigh: 7,
  trackLow: 8,
  nameId: 9,
  eventFrom: 10,
  eventEnd: 11,
} as const;
export const ROW_WORDS = 12;
export const TYPE_SHIFT = 16;

export const Bit = {
  /** These two are the packet's `sequence_flags`. */
  clearsState: 1,
  needsState: 2,
  followsLoss: 4,
  /** It has other messages than an event. */
  state: 8,
  time: 16,
  event: 32,
  track: 64,
  nameId: 128,
  annotations: 256,
  /** Its event has fields that `TrackEvents` must look up. */
  details: 512,
} as const;

/** The fields of a TrackEvent that are read. */
export const EventField = {
  annotation: 4,
  legacy: 6,
  type: 9,
  nameId: 10,
  track: 11,
  name: 23,
  integer: 30,
  oldFlows: 36,
  oldLastFlows: 42,
  double: 44,
  flows: 47,
  lastFlows: 48,
} as const;

const bitOfField = new Int32Array(64);
bitOfField[EventField.annotation] = Bit.annotations;
for (const field of Object.values(EventField)) bitOfField[field] ||= Bit.details;

/** Added to the numbers of an event's fields, since one loop reads those and the packet's own. */
const IN_EVENT = 1 << 29;

/** Reads the TracePacket from `wire.at` to `end` into the words from `row` on. False if it is damaged. */
export function readPacket(wire: Wire, end: number, rows: Int32Array, row: number): boolean {
  const { bytes } = wire;
  let { at } = wire;
  let bits = 0;
  let type = 0;
  rows[row + Row.from] = at;
  rows[row + Row.end] = end;
  rows[row + Row.sequence] = rows[row + Row.clock] = 0;
  for (let scope = 0, limit = end; at < end; ) {
    if (at === limit) {
      scope = 0;
      limit = end;
    }
    // Nearly all fields are a key of one byte and a varint, which is much quicker to read here.
    const key = bytes[at];
    let field = key >> 3;
    let low = bytes[at + 1];
    let high = 0;
    let hasLength = (key & 2) !== 0;
    if ((key & 0x85) !== 0 || field === 0) {
      wire.at = at;
      field = wire.next(limit);
      if (field === 0) return false;
      ({ low, high, hasLength } = wire);
      at = hasLength ? wire.from : wire.at;
    } else if (low < 128) at += 2;
    else {
      wire.at = at + 1;
      wire.readVarint();
      ({ low, high, at } = wire);
    }
    if (at > limit || (hasLength && (high !== 0 || low < 0 || low > limit - at))) return false;

    switch (scope | field) {
      case 8:
        bits |= Bit.time;
        rows[row + Row.timeHigh] = high;
        rows[row + Row.timeLow] = low;
        break;
      case 10:
        rows[row + Row.sequence] = low;
        break;
      case 11:
        if (!hasLength) break;
        bits |= Bit.event;
        scope = IN_EVENT;
        limit = at + low;
        rows[row + Row.eventFrom] = at;
        rows[row + Row.eventEnd] = limit;
        continue;
      case 13:
        bits |= low & (Bit.clearsState | Bit.needsState);
        break;
      case IN_EVENT | 9:
        type = low;
        break;
      case IN_EVENT | 10:
        bits |= high === 0 ? Bit.nameId : Bit.details;
        rows[row + Row.nameId] = low;
        break;
      case IN_EVENT | 11:
        bits |= Bit.track;
        rows[row + Row.trackHigh] = high;
        rows[row + Row.trackLow] = low;
        break;
      default:
        if (scope === IN_EVENT) bits |= field < bitOfField.length ? bitOfField[field] : 0;
        else if (field === 58) rows[row + Row.clock] = low;
        else if (field === 41) bits |= low ? Bit.clearsState : 0;
        else if (field === 42) bits |= low ? Bit.followsLoss : 0;
        else if (hasLength) bits |= Bit.state;
    }
    if (hasLength) at += low;
  }
  rows[row + Row.bits] = bits | (type << TYPE_SHIFT);
  return true;
}
