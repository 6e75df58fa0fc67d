import { textOf } from '../format';
import { viewOf } from './batches';

const [VARINT, FIXED_64, BYTES, FIXED_32] = [0, 1, 2, 5];

/** 53 bits that stand for 64. Flow ids may differ only in the high half, and hash tables look at the low one. */
export const idOf = (high: number, low: number): number =>
  (high & 0x1fffff) * 2 ** 32 + ((low ^ Math.imul(high ^ (high >>> 16), 0x9e3779b1)) >>> 0);

/** How many of a word's bytes a varint takes, or 5 if it goes on. */
function lengthIn(word: number): number {
  const lasts = ~word & 0x80808080;
  return lasts === 0 ? 5 : (32 - Math.clz32(lasts & -lasts)) >> 3;
}

/** Joins the low seven bits of a word's first bytes. */
function bitsIn(word: number, length: number): number {
  const bits = (word & 0x7f) | ((word >> 1) & 0x3f80) | ((word >> 2) & 0x1fc000) | ((word >> 3) & 0xfe00000);
  return length > 4 ? bits : bits & ((1 << (7 * length)) - 1);
}

/** Reads protobuf fields one after another. `next` reads a field whole, so an unknown one needs no skipping. */
export class Wire {
  bytes: Uint8Array = new Uint8Array(0);
  view: DataView = new DataView(this.bytes.buffer);
  at = 0;
  /** The last number, in signed halves. */
  low = 0;
  high = 0;
  /** Where the bytes of the last field start. They end at `at`. */
  from = 0;
  /** The last field had a length. */
  hasLength = false;
  isDamaged = false;

  over(bytes: Uint8Array): this {
    this.bytes = bytes;
    this.view = viewOf(bytes);
    return this;
  }

  /** Returns the field's number, or 0 at `end` and after damage. */
  next(end: number): number {
    const { at, bytes } = this;
    if (at >= end) return 0;
    // Most fields are a key of one byte, and a number or a length of one byte.
    const first = bytes[at];
    const second = bytes[at + 1];
    if ((first | second) > 127 || (first & 5) !== 0 || first < 8) return this.nextOfAnyKind(end);
    this.low = second;
    this.high = 0;
    this.from = at + 2;
    this.hasLength = (first & BYTES) !== 0;
    this.at = at + 2 + (this.hasLength ? second : 0);
    return this.at > end ? this.fail(end) : first >> 3;
  }

  private nextOfAnyKind(end: number): number {
    this.readVarint();
    const key = this.low;
    const type = key & 7;
    this.hasLength = type === BYTES;
    if (type === VARINT || type === BYTES) this.readVarint();
    else if (type === FIXED_64 && this.at + 8 <= end) this.readFixed();
    else if (type === FIXED_32) this.at += 4;
    else return this.fail(end);
    if (type !== FIXED_64) this.from = this.at;
    if (type === BYTES) {
      if (this.high !== 0 || this.low < 0 || this.low > end) return this.fail(end);
      this.at += this.low;
    }
    return this.at > end || key < 8 ? this.fail(end) : key >> 3;
  }

  /** Goes into the last field, which is a message, and returns its end. */
  open(): number {
    const end = this.at;
    if (this.hasLength) this.at = this.from;
    return end;
  }

  /** Exact up to 2^53. */
  get integer(): number {
    return this.high * 2 ** 32 + (this.low >>> 0);
  }

  get double(): number {
    return this.at - this.from === 8 ? this.view.getFloat64(this.from, true) : Number.NaN;
  }

  get id(): number {
    return idOf(this.high, this.low);
  }

  get text(): string {
    return textOf(this.bytes.subarray(this.from, this.at));
  }

  /** Adds the ids in the last field to a list. They may be packed. */
  readIds(into: number[], areFixed: boolean): void {
    if (!this.hasLength) {
      into.push(this.id);
      return;
    }
    const end = this.open();
    while (this.at + (areFixed ? 8 : 1) <= end) {
      if (areFixed) this.readFixed();
      else this.readVarint();
      into.push(this.id);
    }
    this.at = end;
  }

  /** Four bytes at a time. */
  readVarint(): void {
    const { at } = this;
    const first = this.wordAt(at);
    let length = lengthIn(first);
    this.low = bitsIn(first, length);
    this.high = 0;
    if (length > 4) {
      const second = this.wordAt(at + 4);
      const more = lengthIn(second);
      const bits = bitsIn(second, more);
      this.low |= bits << 28;
      this.high = bits >> 4;
      length = 4 + more;
      if (more > 4) {
        const third = this.wordAt(at + 8);
        length = 8 + Math.min(2, lengthIn(third));
        this.high |= bitsIn(third, length - 8) << 24;
      }
    }
    this.at = at + length;
  }

  /** With zeros for the bytes beyond the end. */
  private wordAt(at: number): number {
    const { bytes } = this;
    return at + 4 <= bytes.length
      ? this.view.getInt32(at, true)
      : bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16);
  }

  private readFixed(): void {
    this.from = this.at;
    this.low = this.view.getInt32(this.at, true);
    this.high = this.view.getInt32(this.at + 4, true);
    this.at += 8;
  }

  private fail(end: number): number {
    this.isDamaged = true;
    this.at = end;
    return 0;
  }
}
