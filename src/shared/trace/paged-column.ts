import { NONE } from './definitions';
import { currentJob, doublePages, intPages, PAGE_BITS, PAGE_ROWS, type Page, type PageCache } from './page-cache';

const IN_PAGE = PAGE_ROWS - 1;

/** Puts rows `from` to `to - 1` of a column at the start of `into`. */
export type ColumnSource = (from: number, to: number, into: Page) => void;

/**
 * A column of any length, of which only the pages in use are in memory. It belongs to one thread. The row NONE and
 * those past the end read as NaN, or as NONE in a column of integers.
 */
export abstract class PagedColumn<P extends Page = Page> {
  /** Slot 0 stands for the rows before the first, which saves `get` a test. */
  protected readonly pages: (P | undefined)[];
  private readonly edited = new Set<number>();
  private readonly loads: Uint8Array;
  private loadsCountFor = NONE;

  constructor(
    readonly length: number,
    readonly source: ColumnSource,
    private readonly cache: PageCache<P>,
    private readonly outside: P,
  ) {
    this.pages = new Array((length >> PAGE_BITS) + 2).fill(undefined);
    this.loads = new Uint8Array(this.pages.length);
  }

  /** Each kind of column has its own, because V8 is quick only at code that meets one kind of array. */
  abstract get(row: number): number;

  get isEdited(): boolean {
    return this.edited.size > 0;
  }

  /** Only for a column that nobody else reads. A changed page stays in memory. */
  set(row: number, value: number): void {
    this.pageOf(row)[row & IN_PAGE] = value;
    this.edited.add((row + PAGE_ROWS) >> PAGE_BITS);
  }

  /** An array for values of this column. */
  allocate(rows: number): P {
    return new (this.outside.constructor as new (rows: number) => P)(rows);
  }

  /** A copy of some rows. */
  slice(from = 0, to = this.length): P {
    const values = this.allocate(to - from);
    this.copy(from, to, values);
    return values;
  }

  /** The same into the start of an array that the caller uses again and again. */
  copy(from: number, to: number, into: Page): void {
    if (this.isEdited) for (let row = from; row < to; row++) into[row - from] = this.get(row);
    else if (from < to) this.source(from, to, into);
  }

  some(test: (value: number) => unknown, from = 0, to = this.length): boolean {
    for (let row = from; row < to; row++) if (test(this.get(row))) return true;
    return false;
  }

  includes(value: number, from = 0, to = this.length): boolean {
    return this.some((each) => each === value, from, to);
  }

  /** In rows that rise: the first in [from, to) whose value is at least `value`, or `to`. */
  firstAtLeast(value: number, from = 0, to = this.length): number {
    return this.search(value, false, from, to);
  }

  /** In rows that rise: the first in [from, to) whose value is above `value`, or `to`. */
  firstAbove(value: number, from = 0, to = this.length): number {
    return this.search(value, true, from, to);
  }

  /** The same, searched outwards from `hint`. That takes a few steps when searches are close, as in a sweep through time. */
  firstAboveNear(value: number, hint: number, from: number, to: number): number {
    let low = hint;
    let high = hint;
    for (let stride = 1; low > from && this.get(low - 1) > value; stride *= 2) {
      high = low - 1;
      low = Math.max(from, high - stride);
    }
    for (let stride = 1; high < to && this.get(high) <= value; stride *= 2) {
      low = high + 1;
      high = Math.min(to, low + stride);
    }
    return this.search(value, true, low, high);
  }

  *[Symbol.iterator](): Generator<number> {
    for (let row = 0; row < this.length; row++) yield this.get(row);
  }

  /** @internal */
  release(slot: number): boolean {
    // One that is not in its slot is still being filled.
    if (!this.pages[slot] || (this.isEdited && this.edited.has(slot))) return false;
    this.pages[slot] = undefined;
    return true;
  }

  protected load(row: number): P {
    const [from, slot] = [row & ~IN_PAGE, (row + PAGE_ROWS) >> PAGE_BITS];
    if (!(row >= 0 && from < this.length)) return this.outside;
    if (this.loadsCountFor !== currentJob()) this.loads.fill(0);
    this.loadsCountFor = currentJob();
    this.loads[slot] = Math.min(this.loads[slot] + 1, 0xff);
    const page = this.cache.take(this, slot, this.loads[slot]);
    const to = Math.min(from + PAGE_ROWS, this.length);
    page.fill(this.outside[0], to - from);
    this.source(from, to, page);
    this.pages[slot] = page;
    return page;
  }

  private pageOf(row: number): P {
    return this.pages[(row + PAGE_ROWS) >> PAGE_BITS] ?? this.load(row);
  }

  private search(value: number, passesEqual: boolean, from: number, to: number): number {
    while (from < to) {
      const middle = (from + to) >>> 1;
      const found = this.get(middle);
      if (found < value || (passesEqual && found === value)) from = middle + 1;
      else to = middle;
    }
    return from;
  }
}

const NO_DOUBLES = new Float64Array(PAGE_ROWS).fill(Number.NaN);
const NO_INTS = new Int32Array(PAGE_ROWS).fill(NONE);

export class DoubleColumn extends PagedColumn<Float64Array> {
  constructor(length: number, source: ColumnSource) {
    super(length, source, doublePages, NO_DOUBLES);
  }

  get(row: number): number {
    return (this.pages[(row + PAGE_ROWS) >> PAGE_BITS] ?? this.load(row))[row & IN_PAGE];
  }
}

export class IntColumn extends PagedColumn<Int32Array> {
  constructor(length: number, source: ColumnSource) {
    super(length, source, intPages, NO_INTS);
  }

  get(row: number): number {
    return (this.pages[(row + PAGE_ROWS) >> PAGE_BITS] ?? this.load(row))[row & IN_PAGE];
  }
}
