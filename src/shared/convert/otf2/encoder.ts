import { TWO_32 } from '../../formats/otf2/cursor';
import { NONE } from '../../trace/definitions';

export const ALL_SET = 0xff;
const utf8 = new TextEncoder();
const bits = new DataView(new ArrayBuffer(8));

/** Writes OTF2's primitive encodings, little-endian. The caller sees to it that there is room. */
export class Encoder {
  readonly view: DataView;
  at = 0;

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer);
  }

  u8(...values: number[]): this {
    for (const value of values) this.bytes[this.at++] = value;
    return this;
  }

  /** A compressed integer of either width. Anything negative is written as "undefined". */
  number(value: number): this {
    if (value <= NONE) this.bytes[this.at++] = ALL_SET;
    else if (value < 2 ** 24) {
      // One store of four bytes. What follows overwrites those that are not needed.
      const size = 4 - (Math.clz32(value) >> 3);
      this.view.setInt32(this.at, (value << 8) | size, true);
      this.at += 1 + size;
    } else this.halves(value / TWO_32, value);
    return this;
  }

  numbers(...values: number[]): this {
    for (const value of values) this.number(value);
    return this;
  }

  /** A double's 64 bits as a compressed integer, as counters are stored. */
  doubleBits(value: number): this {
    bits.setFloat64(0, value);
    this.halves(bits.getUint32(0), bits.getUint32(4));
    return this;
  }

  double(value: number): this {
    this.view.setFloat64(this.at, value, true);
    this.at += 8;
    return this;
  }

  x64(value: number): this {
    this.view.setUint32(this.at, value >>> 0, true);
    this.view.setUint32(this.at + 4, (value / TWO_32) >>> 0, true);
    this.at += 8;
    return this;
  }

  text(text: string): this {
    this.at += utf8.encodeInto(text.replaceAll('\0', ' '), this.bytes.subarray(this.at)).written;
    return this.u8(0);
  }

  private halves(high: number, low: number): void {
    const size = high >>> 0 ? 8 - (Math.clz32(high) >> 3) : 4 - (Math.clz32(low) >> 3);
    const { bytes } = this;
    bytes[this.at++] = size;
    for (let byte = 0; byte < size; byte++) bytes[this.at++] = (byte < 4 ? low : high) >>> (8 * (byte & 3));
  }
}
