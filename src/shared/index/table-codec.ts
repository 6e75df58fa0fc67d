import { NONE } from '../trace/definitions';
import { allocateTable, type Column, columnOf, type Schema, type Table } from '../trace/table';
import type { ByteWriter } from './byte-writer';

// A table is a header of doubles, then its columns, each padded to eight bytes:
//
//     rows │ width, first value │ width, first value │ … │ column │ column │ …
//
// A column has the narrowest width that fits all of it: 0 if it is constant, else 1, 2, 4 or 8 bytes. Doubles that
// are whole, such as times, are stored as differences. Varints would be a third smaller, but decode five times slower.

const DOUBLES = 8;
const arrayOfWidth = { 1: Int8Array, 2: Int16Array, 4: Int32Array, 8: Float64Array };
type Width = 0 | keyof typeof arrayOfWidth;

const padded = (bytes: number) => Math.ceil(bytes / 8) * 8;

export const headerBytes = (schema: Schema) => 8 + 16 * Object.keys(schema).length;

let scratch = new Int32Array(1 << 13);

function scratchFor(rows: number): Int32Array {
  if (scratch.length < rows) scratch = new Int32Array(2 * rows);
  return scratch;
}

/** `magnitudes` is the OR of all values, with the negative ones complemented. */
function widthFor(magnitudes: number): 1 | 2 | 4 {
  return magnitudes < 0x80 ? 1 : magnitudes < 0x8000 ? 2 : 4;
}

// Nothing is computed before or after these loops: V8 compiles them before it has seen that, and then gives up.

/** Four at a time, since most columns of messages are constant. */
function isConstant(values: Int32Array, rows: number): boolean {
  const first = values[0];
  let row = rows - 1;
  for (; row > 3; row -= 4)
    if ((values[row] ^ first) | (values[row - 1] ^ first) | (values[row - 2] ^ first) | (values[row - 3] ^ first))
      return false;
  for (; row > 0; row--) if (values[row] !== first) return false;
  return true;
}

/** Four to a word. */
function isConstantBytes(values: Uint8Array, rows: number): boolean {
  const words = values.byteOffset % 4 === 0 ? rows >> 2 : 0;
  if (words > 0 && !isConstant(new Int32Array(values.buffer, values.byteOffset, words), words)) return false;
  const isFirst = (value: number) => value === values[0];
  return values.subarray(0, Math.min(4, rows)).every(isFirst) && values.subarray(4 * words, rows).every(isFirst);
}

function magnitudesOf(values: Int32Array, rows: number): number {
  let magnitudes = 0;
  for (let row = 0; row < rows; row++) {
    const value = values[row];
    magnitudes |= value ^ (value >> 31);
  }
  return magnitudes;
}

/** Returns their magnitudes, which are 0 only if all differences are, or NONE if one does not fit. */
function takeDifferences(values: Float64Array, rows: number, previous: number, into: Int32Array): number {
  let magnitudes = 0;
  for (let row = 0; row < rows; row++) {
    const value = values[row];
    const difference = (value - previous) | 0;
    if (previous + difference !== value) return NONE;
    into[row] = difference;
    magnitudes |= (difference ^ (difference >> 31)) | (difference & 1);
    previous = value;
  }
  return magnitudes;
}

/** The differences of whole doubles are left in `scratch`. */
function widthOf(column: Column, rows: number): Width {
  if (column instanceof Float64Array) {
    const magnitudes = Number.isSafeInteger(column[0])
      ? takeDifferences(column, rows, column[0], scratchFor(rows))
      : NONE;
    return magnitudes === NONE ? DOUBLES : magnitudes === 0 ? 0 : widthFor(magnitudes);
  }
  if (column instanceof Uint8Array && isConstantBytes(column, rows)) return 0;
  // A loop that meets two kinds of array is slower than a copy.
  const values = column instanceof Int32Array ? column : scratchFor(rows);
  if (values !== column) values.set(column.subarray(0, rows));
  return isConstant(values, rows) ? 0 : widthFor(magnitudesOf(values, rows));
}

function sumDifferences(differences: Int32Array, rows: number, first: number, into: Float64Array, at: number): void {
  for (let row = 0, value = first; row < rows; row++) {
    value += differences[row];
    into[at + row] = value;
  }
}

export function encodeTable<S extends Schema>(schema: S, table: Table<S>, out: ByteWriter): void {
  const rows = table.length;
  const header = [rows];
  const start = out.extend(headerBytes(schema));
  for (const name in schema) {
    const column = columnOf(table, name);
    const width = rows === 0 ? 0 : widthOf(column, rows);
    header.push(width, column[0] ?? 0);
    if (width === 0) continue;
    const at = out.extend(padded(rows * width));
    out.bytes.fill(0, at + rows * width, out.length);
    const values = column instanceof Float64Array && width !== DOUBLES ? scratch : column;
    new arrayOfWidth[width](out.bytes.buffer, at, rows).set(values.subarray(0, rows));
  }
  new Float64Array(out.bytes.buffer, start, header.length).set(header);
}

/** `offset` counts bytes from the start of the table. */
export interface ColumnPlace {
  width: Width;
  first: number;
  offset: number;
}

export interface TableLayout {
  rows: number;
  bytes: number;
  columns: Record<string, ColumnPlace>;
}

/** Typed arrays need aligned memory, which bytes from a socket may not be. */
const aligned = (bytes: Uint8Array) => (bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes));

/** What the header at `at` says. */
export function layoutOf(schema: Schema, bytes: Uint8Array, at = 0): TableLayout {
  let offset = headerBytes(schema);
  const header = new Float64Array(bytes.buffer, bytes.byteOffset + at, offset / 8);
  // `| 0` keeps counts small integers, which loops over the rows depend on for their speed.
  const rows = header[0] | 0;
  const columns: TableLayout['columns'] = {};
  let field = 1;
  for (const name in schema) {
    const width = (header[field++] | 0) as Width;
    columns[name] = { width, first: header[field++], offset };
    offset += padded(rows * width);
  }
  return { rows, bytes: offset, columns };
}

/** Fills `column` from row `at` with the values that begin at `start` in `bytes`. */
export function decodeColumn(
  bytes: Uint8Array,
  start: number,
  { width, first }: ColumnPlace,
  rows: number,
  column: Column,
  at: number,
): void {
  if (width === 0) {
    column.fill(first, at, at + rows);
    return;
  }
  const stored = new arrayOfWidth[width](bytes.buffer as ArrayBuffer, bytes.byteOffset + start, rows);
  if (!(column instanceof Float64Array) || width === DOUBLES) column.set(stored, at);
  else if (stored instanceof Int32Array) sumDifferences(stored, rows, first, column, at);
  else {
    scratchFor(rows).set(stored);
    sumDifferences(scratch, rows, first, column, at);
  }
}

/** Reads one table after another. */
export class TableReader {
  private readonly bytes: Uint8Array;
  private at = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = aligned(bytes);
  }

  read<S extends Schema>(schema: S): Table<S> {
    const table = allocateTable(schema, layoutOf(schema, this.bytes, this.at).rows);
    this.readInto(schema, table, 0);
    return table;
  }

  /** Fills `table` from row `at`, and returns the number of rows. */
  readInto<S extends Schema>(schema: S, table: Table<S>, at: number): number {
    const { rows, bytes, columns } = layoutOf(schema, this.bytes, this.at);
    for (const name in schema)
      decodeColumn(this.bytes, this.at + columns[name].offset, columns[name], rows, columnOf(table, name), at);
    this.at += bytes;
    return rows;
  }
}
