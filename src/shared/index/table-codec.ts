import { allocateTable, type Column, columnOf, type Schema, type Table } from '../trace/table';
import { VarintReader, type VarintWriter } from './varint';

// A table is its row count, then column after column, each in the cheapest of three forms.
const CONSTANT = 0;
const DIFFERENCES = 1;
const DOUBLES = 2;

const LARGEST_DIFFERENCE = 2 ** 51;

export function encodeTable<S extends Schema>(schema: S, table: Table<S>, out: VarintWriter): void {
  out.reserve(8);
  out.write(table.length);
  if (table.length === 0) return;
  for (const name in schema) {
    const column = columnOf(table, name);
    const start = out.length;
    out.reserve(1 + 8 * table.length);
    const constant = isConstant(column, table.length);
    out.write(constant ? CONSTANT : DIFFERENCES);
    if (writeDifferences(column, constant ? 1 : table.length, out)) continue;
    out.length = start;
    out.write(DOUBLES);
    out.append(new Uint8Array(column.buffer, column.byteOffset, 8 * table.length));
  }
}

function isConstant(column: Column, rows: number): boolean {
  for (let row = 1; row < rows; row++) if (column[row] !== column[0]) return false;
  return true;
}

/** False if the column holds a fraction or a number too large for this form. */
function writeDifferences(column: Column, rows: number, out: VarintWriter): boolean {
  for (let row = 0, previous = 0; row < rows; row++) {
    const value = column[row];
    if (Math.floor(value) !== value || Math.abs(value) > LARGEST_DIFFERENCE) return false;
    const difference = value - previous;
    out.write(difference < 0 ? -2 * difference - 1 : 2 * difference);
    previous = value;
  }
  return true;
}

/** Decodes into `table` from row `at`, and returns the number of rows. */
export function decodeRows<S extends Schema>(schema: S, input: VarintReader, table: Table<S>, at: number): number {
  const rows = input.read();
  if (rows === 0) return 0;
  for (const name in schema) {
    const column = columnOf(table, name);
    const form = input.read();
    if (form === DOUBLES) {
      const doubles = input.bytes.subarray(input.position, input.position + 8 * rows);
      new Uint8Array(column.buffer).set(doubles, column.byteOffset + 8 * at);
      input.position += doubles.length;
    } else {
      readDifferences(input, column, at, at + (form === CONSTANT ? 1 : rows));
      if (form === CONSTANT) column.fill(column[at], at, at + rows);
    }
  }
  return rows;
}

function readDifferences(input: VarintReader, column: Column, from: number, to: number): void {
  for (let row = from, value = 0; row < to; row++) {
    const code = input.read();
    value += code & 1 ? -(code + 1) / 2 : code / 2;
    column[row] = value;
  }
}

export function decodeTable<S extends Schema>(schema: S, input: VarintReader): Table<S> {
  const rows = new VarintReader(input.bytes.subarray(input.position)).read();
  const table = allocateTable(schema, rows);
  decodeRows(schema, input, table, 0);
  return table;
}
