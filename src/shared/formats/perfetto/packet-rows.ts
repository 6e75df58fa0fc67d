import type { Wire } from './wire';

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

function readEvent(wire: Wire, end: number, rows: Int32Array, row: number): number {
  let bits = Bit.event;
  let type = 0;
  rows[row + Row.eventFrom] = wire.at;
  rows[row + Row.eventEnd] = end;
  while (wire.at < end) {
    const field = wire.next(end);
    if (field === 9) type = wire.low;
    else if (field === 11) {
      bits |= Bit.track;
      rows[row + Row.trackHigh] = wire.high;
      rows[row + Row.trackLow] = wire.low;
    } else if (field === 10 && wire.high === 0) {
      bits |= Bit.nameId;
      rows[row + Row.nameId] = wire.low;
    } else if (field < 64) bits |= bitOfField[field];
  }
  return bits | (type << TYPE_SHIFT);
}

/** Reads the TracePacket from `wire.at` to `end` into the words from `row` on. False if it is damaged. */
export function readPacket(wire: Wire, end: number, rows: Int32Array, row: number): boolean {
  let bits = 0;
  rows[row + Row.from] = wire.at;
  rows[row + Row.end] = end;
  rows[row + Row.sequence] = rows[row + Row.clock] = 0;
  wire.isDamaged = false;
  while (wire.at < end) {
    const field = wire.next(end);
    if (field === 8) {
      bits |= Bit.time;
      rows[row + Row.timeHigh] = wire.high;
      rows[row + Row.timeLow] = wire.low;
    } else if (field === 11) bits |= readEvent(wire, wire.open(), rows, row);
    else if (field === 10) rows[row + Row.sequence] = wire.low;
    else if (field === 13) bits |= wire.low & (Bit.clearsState | Bit.needsState);
    else if (field === 58) rows[row + Row.clock] = wire.low;
    else if (field === 41) bits |= wire.low ? Bit.clearsState : 0;
    else if (field === 42) bits |= wire.low ? Bit.followsLoss : 0;
    else if (wire.hasLength) bits |= Bit.state;
  }
  rows[row + Row.bits] = bits;
  return !wire.isDamaged;
}
