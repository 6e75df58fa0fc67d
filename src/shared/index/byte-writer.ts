/** A buffer that grows as it is written. */
export class ByteWriter {
  bytes = new Uint8Array(1 << 16);
  length = 0;

  /** Makes room for `count` more bytes, which may replace `bytes`, and returns where they begin. */
  extend(count: number): number {
    const at = this.length;
    this.length += count;
    if (this.length > this.bytes.length) {
      const grown = new Uint8Array(Math.max(this.bytes.length * 2, this.length));
      grown.set(this.bytes.subarray(0, at));
      this.bytes = grown;
    }
    return at;
  }

  append(bytes: Uint8Array): void {
    const at = this.extend(bytes.length);
    this.bytes.set(bytes, at);
  }

  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}
