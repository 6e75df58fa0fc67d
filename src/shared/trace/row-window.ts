import type { PagedColumn } from './paged-column';

type Copies<Columns> = { [Name in keyof Columns]: Columns[Name] extends PagedColumn<infer P> ? P : never };

/** Plain copies of some paged columns, for one run of rows at a time. A loop is much quicker on these than through `get`. */
export class RowWindow<Columns extends Record<string, PagedColumn>> {
  /** Row `from + i` of the table is at index `i`, for `i` below `length`. Read them again after `moveTo`. */
  rows: Copies<Columns>;
  from = 0;
  length = 0;
  private capacity = 0;

  constructor(private readonly columns: Columns) {
    this.rows = this.allocate();
  }

  moveTo(from: number, to: number): Copies<Columns> {
    this.from = from;
    this.length = to - from;
    if (this.length > this.capacity) {
      this.capacity = this.length + (this.length >> 2);
      this.rows = this.allocate();
    }
    for (const name in this.columns) this.columns[name].copy(from, to, this.rows[name]);
    return this.rows;
  }

  private allocate(): Copies<Columns> {
    return Object.fromEntries(
      Object.entries(this.columns).map(([name, column]) => [name, column.allocate(this.capacity)]),
    ) as Copies<Columns>;
  }
}
