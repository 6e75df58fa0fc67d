/** A growing buffer of unsigned integers below 2^53, seven bits to a byte, low bits first. */
export class VarintWriter {
  bytes = new Uint8Array(1 << 16);
  length = 0;

  /** Writing does not check for room, so call this first. A value takes at most eight bytes. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const grown = new Uint8Array(Math.max(this.bytes.length * 2, this.length + count));
    grown.set(this.bytes.subarray(0, this.length));
    this.bytes = grown;
  }

  write(value: number): void {
    const { bytes } = this;
    let at = this.length;
    // Bit operations keep only 32 bits.
    for (; value > 0x7fffffff; value = Math.floor(value / 128)) bytes[at++] = (value & 127) | 128;
    let rest = value | 0;
    for (; rest > 127; rest >>= 7) bytes[at++] = rest | 128;
    bytes[at++] = rest;
    this.length = at;
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}

export class VarintReader {
  position = 0;

  constructor(readonly bytes: Uint8Array) {}

  read(): number {
    const { bytes } = this;
    let at = this.position;
    let byte = bytes[at++];
    let low = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      if (shift === 28) return this.readHigh(at, low);
      byte = bytes[at++];
      low |= (byte & 127) << shift;
    }
    this.position = at;
    return low;
  }

  private readHigh(at: number, low: number): number {
    this.position = at;
    return this.read() * 2 ** 28 + low;
  }
}
