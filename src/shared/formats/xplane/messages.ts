import type { ByteWindow } from '../bytes/byte-window';
import { Wire } from '../bytes/wire';

const HAS_LENGTH = 2;
/** A key and a number take at most these. */
const HEADER_BYTES = 20;

/** What to do with a field: read it whole, go into it, or pass over it. */
export type Visit = ((wire: Wire) => void) | Visitor | undefined;

export interface Visitor {
  field(number: number): Visit;
}

/** Visits the fields of protobuf messages that are too long to hold in memory. */
export class Messages {
  private readonly wire = new Wire();

  constructor(private readonly window: ByteWindow) {}

  get position(): number {
    return this.window.offset + this.window.at;
  }

  /** Up to the position `end`, or else through the file. False if that is damaged or ends too soon. */
  async visit(visitor: Visitor, end = Infinity): Promise<boolean> {
    const { window, wire } = this;
    while (this.position < end) {
      if (window.end - window.at < HEADER_BYTES) await window.ensure(HEADER_BYTES);
      if (window.at >= window.end) return end === Infinity && !window.isCut;
      this.point().readVarint();
      const [number, hasLength] = [wire.low >> 3, (wire.low & 7) === HAS_LENGTH];
      if (hasLength) wire.readVarint();
      const header = wire.at - window.at;
      const length = hasLength ? header + wire.integer : 0;
      if (number <= 0 || length < 0 || this.position + length > end) return false;
      const visit = visitor.field(number);
      if (hasLength && typeof visit === 'object') {
        const last = this.position + length;
        window.at += header;
        if (!(await this.visit(visit, last))) return false;
      } else if (hasLength && !visit) {
        if (!(await this.skip(length))) return false;
      } else {
        if (window.end - window.at < length && !(await window.ensure(length))) return false;
        if (this.point().next(window.end) === 0) return false;
        window.at = wire.at;
        if (typeof visit === 'function') visit(wire);
      }
    }
    return this.position === end;
  }

  private point(): Wire {
    const { window, wire } = this;
    wire.bytes = window.bytes;
    wire.view = window.view;
    wire.at = window.at;
    return wire;
  }

  private async skip(length: number): Promise<boolean> {
    const { window } = this;
    const last = this.position + length;
    while (window.offset + window.end < last) {
      window.at = window.end;
      if (!(await window.more())) return false;
    }
    window.at = last - window.offset;
    return true;
  }
}
