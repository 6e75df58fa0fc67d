import { type Cell, csvLines, toCsv } from '../../shared/text/csv';

/** Rows that need not all exist at once. An array is such a list. */
export interface RowList<Row> {
  length: number;
  at(index: number): Row | undefined;
}

/** They take some tens of milliseconds, after which the window may draw. */
const ROWS_AT_ONCE = 20_000;

/** In pieces, since millions of rows exceed the longest string. */
export async function csvFile<Row>(heading: Cell[], rows: RowList<Row>, cellsOf: (row: Row) => Cell[]): Promise<Blob> {
  const pieces = [new Blob([toCsv([heading])])];
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
    if (first > 0) await new Promise((resolve) => setTimeout(resolve));
    const length = Math.min(ROWS_AT_ONCE, rows.length - first);
    pieces.push(new Blob([csvLines(Array.from({ length }, (_, nth) => cellsOf(rows.at(first + nth) as Row)))]));
  }
  return new Blob(pieces, { type: 'text/csv' });
}
