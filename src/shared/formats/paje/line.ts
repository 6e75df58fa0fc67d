import { NONE } from '../../trace/definitions';
import { viewOf } from '../bytes/batches';
import { Decimal } from '../bytes/decimal';
import { type NameId, Names } from '../bytes/names';
import type { Batch } from '../format';

/** The values on one line of a Pajé file. */
export class Line {
  readonly names = new Names();
  bytes: Uint8Array = new Uint8Array(0);
  view = viewOf(this.bytes);
  count = 0;
  /** A quote was left open. */
  isDamaged = false;
  /** Most names are aliases of one or two bytes, which are their own keys here. */
  private readonly shortNames = new Int32Array(1 << 16).fill(NONE);
  private readonly decimal = new Decimal();
  private rows: Int32Array = new Int32Array(0);
  private first = 0;

  begin({ bytes, rows }: Batch): void {
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.rows = rows;
  }

  /** Moves to the line at a row of the batch, and returns the row of the next. */
  moveTo(row: number): number {
    const count = this.rows[row];
    this.isDamaged = count < 0;
    this.count = Math.abs(count);
    this.first = row + 1;
    return this.first + 2 * this.count;
  }

  start(field: number): number {
    return this.rows[this.first + 2 * field];
  }

  end(field: number): number {
    return this.rows[this.first + 2 * field + 1];
  }

  /** Drops the line's first byte. False if nothing is left of its first field. */
  dropFirstByte(): boolean {
    return ++this.rows[this.first] < this.end(0);
  }

  name(field: number): NameId {
    const from = this.start(field);
    const length = this.end(field) - from;
    const { view } = this;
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
    if (decimal.read(this.bytes, this.view, this.start(field)) !== this.end(field)) decimal.whole = Number.NaN;
    return decimal;
  }
}
