/**
 * What formats put into the sort stage: 32 bytes a record, as two doubles and four integers.
 *
 *     time   value   kind, tie   a   b   c
 *
 * Records of one time are played by their `tie`, and then in the order in which they were added.
 */
export const Kind = {
  /** A call with both its ends. a: the region; value: its end; c: `Flag.unfinished`. */
  slice: 0,
  /** a: the region; b: a key that its leave repeats, or 0; c: `Flag.replaces` or `Flag.openEnded`. */
  enter: 1,
  /** a: the region or NONE; b: the key. */
  leave: 2,
  /** Leaves all calls. */
  reset: 3,
  /** What the thread does, shown wherever no call tells that: `a` until `value`, then `b`. c: `Flag.overridesCalls`. */
  state: 4,
  /** a: the peer's track; b: the tag; value: bytes; c: `Flag.inferred`, and see `messageBits`. */
  send: 5,
  /** a: the peer's track; b: the tag; value: its request or NONE; c: `Flag.inferred`, `Flag.atLeave`, `Flag.atNextSlice`, as for a send. */
  receive: 6,
  /** value: the request. */
  postReceive: 7,
  /** The open call is a collective. a: the communicator; b: the root's track; value: bytes sent; c: see `collectiveBits`. */
  collective: 8,
  /** value: the bytes that the next collective received. */
  bytesReceived: 9,
  /** value: the flow; c: `Flag.atNextSlice`. */
  flowStart: 10,
  flowEnd: 11,
  /** a: the counter. An increment adds to its last value. */
  sample: 12,
  increment: 13,
  /** a: the name; b: 1 if `value` indexes the strings; c: see `attributeOwner`. */
  attribute: 14,
  /** Nothing happens, but the location lasts until now. */
  touch: 15,
  /** value: a number for the next record below that has no room for it. */
  operand: 16,
  /** As a send. Its operand is its request. */
  postSend: 17,
  /** value: the request. */
  completeSend: 18,
  postCollective: 19,
  /** As a collective. Its operands are its request and the bytes that it received. */
  completeCollective: 20,
} as const;

export const Flag = {
  unfinished: 1,
  /** It ends the call that has the same key, if one is open. */
  replaces: 2,
  /** It needs no leave. */
  openEnded: 4,
  /** It also shows inside a runtime call, as work that this call runs. */
  overridesCalls: 8,
  inferred: 16,
  /** It happens when the runtime call around it returns. */
  atLeave: 32,
  /** It happens when the next slice begins. */
  atNextSlice: 64,
  /** It belongs to the kernel or runtime call that begins at its time, also if that goes to a lane. */
  ofSlice: 128,
} as const;

export const OPERATION_SHIFT = 8;
export const collectiveBits = (operation: number, flags: number): number => (operation << OPERATION_SHIFT) | flags;
/** Plain flags stand for the communicator of all ranks. */
export const messageBits = (communicator: number, flags: number): number => (communicator << OPERATION_SHIFT) | flags;

/** The region of the call that an attribute belongs to, or NONE. Without it, that is the innermost open call. */
export const attributeOwner = (region: number): number => (region + 2) << OPERATION_SHIFT;
export const ownerOfAttribute = (bits: number): number | undefined =>
  bits === 0 ? undefined : (bits >> OPERATION_SHIFT) - 2;

export const RECORD_BYTES = 32;
/** One word holds the kind, six bits that only the spill file uses, and the tie. */
const KIND_BITS = 31;
export const FREE_BITS = 63 << 5;
const TIE_SHIFT = 11;
export const LAST_TIE = 2 ** 20 - 1;

/** Later times than this are damage: no clock runs for 146 years. */
export const isTime = (ticks: number): boolean => Math.abs(ticks) < 2 ** 62;

export class Records {
  readonly doubles: Float64Array;
  readonly integers: Int32Array;
  readonly length: number;

  constructor(readonly bytes: Uint8Array) {
    this.length = bytes.length / RECORD_BYTES;
    this.doubles = new Float64Array(bytes.buffer, bytes.byteOffset, 4 * this.length);
    this.integers = new Int32Array(bytes.buffer, bytes.byteOffset, 8 * this.length);
  }

  static allocate(count: number): Records {
    return new Records(new Uint8Array(count * RECORD_BYTES));
  }

  time(row: number): number {
    return this.doubles[4 * row];
  }

  value(row: number): number {
    return this.doubles[4 * row + 1];
  }

  kind(row: number): number {
    return this.integers[8 * row + 4] & KIND_BITS;
  }

  tie(row: number): number {
    return this.integers[8 * row + 4] >> TIE_SHIFT;
  }

  a(row: number): number {
    return this.integers[8 * row + 5];
  }

  b(row: number): number {
    return this.integers[8 * row + 6];
  }

  c(row: number): number {
    return this.integers[8 * row + 7];
  }

  /** Whether a record is played before those of this time and tie. */
  isBefore(row: number, time: number, tie: number): boolean {
    const own = this.time(row);
    return own < time || (own === time && this.tie(row) < tie);
  }

  precedes(row: number, other: number): boolean {
    return this.isBefore(row, this.time(other), this.tie(other));
  }

  set(row: number, time: number, kind: number, tie: number, a: number, b: number, c: number, value: number): void {
    const { doubles, integers } = this;
    doubles[4 * row] = time;
    doubles[4 * row + 1] = value;
    integers[8 * row + 4] = kind | (tie << TIE_SHIFT);
    integers[8 * row + 5] = a;
    integers[8 * row + 6] = b;
    integers[8 * row + 7] = c;
  }

  setTime(row: number, time: number): void {
    this.doubles[4 * row] = time;
  }

  /** Gives an attribute to whichever call is the innermost at its time. */
  clearOwner(row: number): void {
    this.integers[8 * row + 7] = 0;
  }

  /** Makes a slice of an enter or of another slice. */
  setSlice(row: number, end: number, flags: number): void {
    this.set(row, this.time(row), Kind.slice, 0, this.a(row), 0, flags, end);
  }

  copy(row: number, from: Records, source: number): void {
    this.set(
      row,
      from.time(source),
      from.kind(source),
      from.tie(source),
      from.a(source),
      from.b(source),
      from.c(source),
      from.value(source),
    );
  }
}
