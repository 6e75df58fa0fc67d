import { NONE } from '../../trace/definitions';

/** Thrown where bytes cannot be what the format allows. Whoever reads the chunk skips the rest of it. */
export class DamagedRecord extends Error {}

export const TWO_32 = 2 ** 32;
/** A buffer must have this many bytes after its last record. */
export const SPARE_BYTES = 4;
export const TIMESTAMP_BYTES = 9;
const ALL_SET = 0xff;
const utf8 = new TextDecoder();

/** Reads OTF2's primitive encodings. "Compressed" integers are a size byte and that many low-order bytes. */
export class Cursor {
  readonly view: DataView;
  at = 0;
  /** The end of the current record. */
  end: number;
  littleEndian = true;
  /** The halves of the last 64-bit value read. */
  high = 0;
  low = 0;

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.end = bytes.length;
  }

  /** Newer versions append fields, so old files simply end sooner. */
  get hasMore(): boolean {
    return this.at < this.end;
  }

  u8(): number {
    return this.bytes[this.skip(1)];
  }

  /** A compressed 32-bit value. "Undefined", which is all bits set, reads as NONE. */
  c32(): number {
    const small = this.small();
    return small >= 0 ? small : this.any32();
  }

  /** A compressed 64-bit value, exact below 2^53. "Undefined" reads as NONE. */
  c64(): number {
    const small = this.small();
    return small >= 0 ? small : this.any64();
  }

  /** Nearly every compressed integer has up to three bytes, which one read gives with its size. NONE for any other. */
  private small(): number {
    const { at } = this;
    const word = this.view.getInt32(at, true);
    const size = word & 0xff;
    const next = (at + 1 + size) | 0;
    if (size > 3 || next > this.end || this.littleEndian !== true) return NONE;
    this.at = next;
    return (word >> 8) & ((1 << (size << 3)) - 1);
  }

  private any32(): number {
    const size = this.bytes[this.at++];
    if (size === ALL_SET) return NONE;
    if (size > 4) throw new DamagedRecord();
    const value = this.unsigned(this.skip(size), size);
    return value === 0xffffffff ? NONE : value;
  }

  /** `high` and `low` hold it exactly. */
  private any64(): number {
    const size = this.bytes[this.at++];
    if (size <= 4) {
      this.high = 0;
      this.low = this.unsigned(this.skip(size), size);
      return this.low;
    }
    if (size === ALL_SET) this.high = this.low = 0xffffffff;
    else if (size > 8) throw new DamagedRecord();
    else {
      const at = this.skip(size);
      this.low = this.unsigned(this.littleEndian ? at : at + size - 4, 4);
      this.high = this.unsigned(this.littleEndian ? at + 4 : at, size - 4);
    }
    return this.high === 0xffffffff && this.low === 0xffffffff ? NONE : this.high * TWO_32 + this.low;
  }

  s64(): number {
    this.any64();
    return (this.high | 0) * TWO_32 + this.low;
  }

  /** A compressed 64-bit id, folded to a number that is equal for equal ids and is never NONE. */
  id(): number {
    const small = this.small();
    if (small >= 0) return small;
    this.any64();
    return ((this.high ^ (this.high >>> 20)) & 0xfffff) * TWO_32 + this.low;
  }

  bigC64(): bigint {
    this.any64();
    return (BigInt(this.high) << 32n) | BigInt(this.low);
  }

  /** A fixed 64-bit value, into `high` and `low`. */
  x64(): number {
    const at = this.skip(8);
    this.low = this.view.getUint32(this.littleEndian ? at : at + 4, this.littleEndian);
    this.high = this.view.getUint32(this.littleEndian ? at + 4 : at, this.littleEndian);
    return this.high * TWO_32 + this.low;
  }

  bigX64(): bigint {
    return this.view.getBigUint64(this.skip(8), this.littleEndian);
  }

  text(): string {
    const stop = this.bytes.indexOf(0, this.at);
    if (stop < 0) throw new DamagedRecord();
    const start = this.skip(stop + 1 - this.at);
    return utf8.decode(this.bytes.subarray(start, stop));
  }

  /** A count of things that follow, each of at least a byte. */
  count(count: number): number {
    if (count < 0 || count > this.end - this.at) throw new DamagedRecord();
    return count;
  }

  /** Reads a record's length, and sets `end` to where the record ends, which may not be past `limit`. */
  beginRecord(limit: number): void {
    this.end = limit;
    const short = this.u8();
    const length = short === ALL_SET ? this.x64() : short;
    if (length > limit - this.at) throw new DamagedRecord();
    // A position that was ever a double stays one, and slows every loop over the bytes.
    this.end = (this.at + length) | 0;
  }

  /** Moves on, and returns the position before. */
  skip(count: number): number {
    const { at } = this;
    if (at + count > this.end) throw new DamagedRecord();
    this.at = at + count;
    return at;
  }

  private unsigned(at: number, size: number): number {
    return unsignedAt(this.view, at, size, this.littleEndian);
  }
}

/** The value of up to four bytes. One read of four is shifted, to drop those that belong to what follows. */
export function unsignedAt(view: DataView, at: number, size: number, littleEndian: boolean): number {
  if (size === 0) return 0;
  const spare = 32 - (size << 3);
  return (littleEndian ? view.getInt32(at, true) << spare : view.getInt32(at)) >>> spare;
}
