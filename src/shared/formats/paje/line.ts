import { NONE } from '../../trace/definitions';
import { type ByteWindow, NEWLINE } from '../bytes/byte-window';
import { Decimal } from '../bytes/decimal';
import { type NameId, Names } from '../bytes/names';

const [SPACE, QUOTE, HASH] = [32, 34, 35];
const MOST_FIELDS = 256;

/** The first space or control character, sought four bytes at a time. */
function endOfWord(view: DataView, at: number): number {
  for (; ; at += 4) {
    const word = view.getInt32(at, true);
    const found = (word - 0x21212121) & ~word & 0x80808080;
    if (found !== 0) return at + ((31 - Math.clz32(found & -found)) >> 3);
  }
}

/** The values on one line of a Pajé file. */
export class Line {
  readonly names = new Names();
  readonly starts = new Int32Array(MOST_FIELDS);
  readonly ends = new Int32Array(MOST_FIELDS);
  count = 0;
  /** A quote was left open. */
  isDamaged = false;
  /** Most names are aliases of one or two bytes, which are their own keys here. */
  private readonly shortNames = new Int32Array(1 << 16).fill(NONE);
  private readonly decimal = new Decimal();

  constructor(readonly window: ByteWindow) {}

  /** Returns where the next line starts. */
  split(at: number): number {
    const { bytes, view } = this.window;
    const { starts, ends } = this;
    let count = 0;
    this.isDamaged = false;
    for (let byte = bytes[at]; byte !== NEWLINE; ) {
      if (byte <= SPACE) byte = bytes[++at];
      else if (byte === HASH || count === MOST_FIELDS) {
        at = bytes.indexOf(NEWLINE, at);
        break;
      } else if (byte === QUOTE) {
        starts[count] = at + 1;
        do byte = bytes[++at];
        while (byte !== QUOTE && byte !== NEWLINE);
        ends[count++] = at;
        if (byte === QUOTE) byte = bytes[++at];
        else this.isDamaged = true;
      } else {
        starts[count] = at;
        at = endOfWord(view, at);
        ends[count++] = at;
        byte = bytes[at];
        if (byte === SPACE) byte = bytes[++at];
      }
    }
    this.count = count;
    return at + 1;
  }

  name(field: number): NameId {
    const from = this.starts[field];
    const length = this.ends[field] - from;
    const { view } = this.window;
    if (length > 2) return this.names.id(view, from, from + length);
    const key = view.getUint16(from, true) & ((1 << (8 * length)) - 1);
    if (this.shortNames[key] === NONE) this.shortNames[key] = this.names.id(view, from, from + length);
    return this.shortNames[key];
  }

  text(field: number): string {
    return this.names.texts[this.name(field)];
  }

  /** Valid until the next call. Its `whole` is NaN unless the field is a number. */
  number(field: number): Decimal {
    const { decimal } = this;
    if (decimal.read(this.window.bytes, this.starts[field]) !== this.ends[field]) decimal.whole = Number.NaN;
    return decimal;
  }
}
