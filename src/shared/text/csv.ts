import { csvFormatRows, tsvFormatRows } from 'd3-dsv';

export type Cell = string | number | null;

/** A spreadsheet runs text that starts like a formula, even in quotes. An apostrophe keeps it text. */
function inert(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  return /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
}

export function csvLines(rows: Cell[][]): string {
  return `${csvFormatRows(rows.map((row) => row.map(inert)))}\n`;
}

/** The byte order mark makes Excel read it as UTF-8. */
export function toCsv(rows: Cell[][]): string {
  return `\ufeff${csvLines(rows)}`;
}

/** What a spreadsheet expects on the clipboard. */
export function toTsv(rows: Cell[][]): string {
  return tsvFormatRows(rows.map((row) => row.map(inert)));
}
