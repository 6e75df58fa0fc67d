import { type ByteWindow, NEWLINE } from '../bytes/byte-window';
import { Decimal } from '../bytes/decimal';
import { type NameId, Names } from '../bytes/names';

const [SPACE, QUOTE, HASH] = [32, 34, 35];
const MOST_FIELDS = 256;

/** The values on one line of a Pajé file. */
export class Line {
  readonly names = new Names();
  readonly starts = new Int32Array(MOST_FIELDS);
  readonly ends = new Int32Array(MOST_FIELDS);
  count = 0;
  /** A quote was left open. */
  isDamaged = false;
  private readonly decimal = new Decimal();

  constructor(readonly window: ByteWindow) {}

  /** Returns where the next line starts. */
  split(at: number): number {
    const { bytes } = this.window;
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
        do byte = bytes[++at];
        while (byte > SPACE);
        ends[count++] = at;
      }
    }
    this.count = count;
    return at + 1;
  }

  name(field: number): NameId {
    return this.names.id(this.window.view, this.starts[field], this.ends[field]);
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
