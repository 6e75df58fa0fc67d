import { fstatSync, writeFileSync } from 'node:fs';
import { printable } from '../../shared/text/escape';

const STANDARD_OUTPUT = 1;

/** Writes all of the text, or fails. To a file, `process.stdout` writes what fits on the disk and reports nothing. */
export function print(text: string): void {
  if (!fstatSync(STANDARD_OUTPUT).isFile()) return void process.stdout.write(text);
  try {
    writeFileSync(STANDARD_OUTPUT, text);
  } catch (error) {
    throw Object.assign(error as Error, { path: 'standard output' });
  }
}

/** One line on standard error. */
export function tell(message: string): void {
  process.stderr.write(`idlewave: ${printable(message)}\n`);
}

/** Prints a command's result: as JSON under --json, otherwise the lines that `describe` gives. */
export function printResult<Result>(
  result: Result,
  { json }: { json?: boolean },
  describe: (result: Result) => string[],
): void {
  const lines = json ? JSON.stringify(result, listTypedArrays, 2).split('\n') : describe(result);
  // Inside a JSON string, the escape that `printable` writes means the same character.
  print(`${lines.map(printable).join('\n')}\n`);
}

function listTypedArrays(_key: string, value: unknown): unknown {
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}

export interface Column<Row> {
  title: string;
  cell(row: Row): string;
  /** The default, right, is for numbers. */
  align?: 'left' | 'right';
}

/** The lines of a table. Put names last: they can be of any length, and the last column is not padded. */
export function table<Row>(rows: Row[], columns: Column<Row>[]): string[] {
  const cells = [
    columns.map(({ title }) => title),
    ...rows.map((row) => columns.map(({ cell }) => printable(cell(row)))),
  ];
  const widths = columns.map((_, column) => cells.reduce((width, line) => Math.max(width, line[column].length), 0));
  const pad = (text: string, column: number) => {
    if (columns[column].align !== 'left') return text.padStart(widths[column]);
    return column === columns.length - 1 ? text : text.padEnd(widths[column]);
  };
  return cells.map((line) => line.map(pad).join('  '));
}
