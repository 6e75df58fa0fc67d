import { sumOf } from '../base/lists';

/** `time` is a double too; the clock map applies to it. */
export type ColumnType = 'u8' | 'i32' | 'f64' | 'time';
export type Schema = Record<string, ColumnType>;
export type Column = Uint8Array | Int32Array | Float64Array;

type ColumnOf<T extends ColumnType> = T extends 'u8' ? Uint8Array : T extends 'i32' ? Int32Array : Float64Array;

/** A struct of arrays. Columns may be longer than `length`. */
export type Table<S extends Schema> = { length: number } & { [Name in keyof S]: ColumnOf<S[Name]> };

/** The rows of all locations, one location after another: those of `l` are `first[l]` to `first[l + 1] - 1`. */
export type LocatedTable<S extends Schema> = Table<S> & { first: Int32Array };

export type BufferType = new (bytes: number) => ArrayBufferLike;

export function allocateColumn(type: ColumnType, rows: number, Buffer: BufferType): Column {
  if (type === 'u8') return new Uint8Array(new Buffer(rows));
  return type === 'i32' ? new Int32Array(new Buffer(rows * 4)) : new Float64Array(new Buffer(rows * 8));
}

/** Large analysis results pass `SharedArrayBuffer`, so that other threads get them without a copy. */
export function allocateTable<S extends Schema>(schema: S, rows: number, Buffer: BufferType = ArrayBuffer): Table<S> {
  const columns = Object.entries(schema).map(([name, type]) => [name, allocateColumn(type, rows, Buffer)]);
  return Object.fromEntries([['length', rows], ...columns]) as Table<S>;
}

export function columnOf(table: { length: number }, name: string): Column {
  return (table as unknown as Record<string, Column>)[name];
}

/** A view of rows `from` to `to - 1`, or to the end. */
export function rowsOf<S extends Schema>(schema: S, table: Table<S>, from: number, to: number): Table<S> {
  const end = Math.min(to, table.length);
  const columns = Object.keys(schema).map((name) => [name, columnOf(table, name).subarray(from, end)]);
  return Object.fromEntries([['length', end - from], ...columns]);
}

/** A copy with the given rows. */
export function reorderedTable<S extends Schema>(
  schema: S,
  table: Table<S>,
  order: ArrayLike<number>,
  Buffer: BufferType = ArrayBuffer,
): Table<S> {
  const copy = allocateTable(schema, order.length, Buffer);
  for (const name in schema) {
    const [from, to] = [columnOf(table, name), columnOf(copy, name)];
    for (let row = 0; row < order.length; row++) to[row] = from[order[row]];
  }
  return copy;
}

/** The rows of several tables, one table after another. */
export function joinTables<S extends Schema>(schema: S, tables: Table<S>[]): Table<S> {
  const joined = allocateTable(
    schema,
    sumOf(tables, ({ length }) => length),
  );
  let at = 0;
  for (const table of tables) {
    for (const name in schema) columnOf(joined, name).set(columnOf(table, name).subarray(0, table.length), at);
    at += table.length;
  }
  return joined;
}

/** A table that is filled row by row. `rows` is replaced when it grows, so read it after `add`. */
export class GrowingTable<S extends Schema> {
  rows: Table<S>;
  length = 0;

  constructor(
    readonly schema: S,
    private capacity = 64,
  ) {
    this.rows = allocateTable(schema, capacity);
  }

  /** The index of a new row, whose every column the caller must set. */
  add(): number {
    if (this.length === this.capacity) {
      this.capacity = Math.max(64, this.capacity * 2);
      this.rows = this.copy(this.capacity, ArrayBuffer);
    }
    return this.length++;
  }

  /** The rows so far, valid until the next change. */
  view(): Table<S> {
    this.rows.length = this.length;
    return this.rows;
  }

  /** A copy without spare room. */
  finish(Buffer: BufferType = ArrayBuffer): Table<S> {
    return this.copy(this.length, Buffer);
  }

  private copy(capacity: number, Buffer: BufferType): Table<S> {
    const copy = allocateTable(this.schema, capacity, Buffer);
    for (const name in this.schema) columnOf(copy, name).set(columnOf(this.rows, name).subarray(0, this.length));
    return copy;
  }
}
