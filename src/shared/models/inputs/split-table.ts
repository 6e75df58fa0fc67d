import { dsvFormat } from 'd3-dsv';
import { InputError } from '../../base/input-error';
import { isNumeric } from './spreadsheet-numbers';
import { amountIn } from './units';

const SUMMARY = /^((grand )?totals?|sum|average|mean):?$/i;
/** Enough to get past any title. */
const HEAD_LENGTH = 1 << 14;

const tidy = (cell: string) =>
  cell
    .replace(/[\u200b\u200e\u200f\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
export const filled = (row: string[] = []) => row.filter(Boolean).length;
const rowsOf = (text: string, delimiter: string) => dsvFormat(delimiter).parseRows(text, (row) => row.map(tidy));

/** The fullest row without numbers above the first row that has several. Titles have fewer cells. */
function headingsIn(rows: string[][]): number {
  const firstData = rows.findIndex((row) => row.filter(amountIn).length >= 2);
  let best = -1;
  for (let row = 0; row < firstData; row++)
    if (filled(rows[row]) >= Math.max(2, filled(rows[best])) && !rows[row].some(isNumeric)) best = row;
  return best;
}

/** Finds the delimiter, the headings and the lines of data among titles, comments and totals. */
export function splitTable(text: string) {
  const [{ delimiter, top }] = [';', '\t', ',', '|']
    .map((delimiter) => {
      const rows = rowsOf(text.slice(0, HEAD_LENGTH), delimiter);
      const top = headingsIn(rows);
      return { delimiter, top, width: filled(rows[top]) };
    })
    .sort((a, b) => b.width - a.width);
  if (top < 0) throw new InputError('it is neither in a format of Extra-P nor a table of numbers under headings.');
  const rows = rowsOf(text, delimiter);
  const lines = rows
    .map((cells, index) => ({ cells, line: index + 1 }))
    .slice(top + 1)
    .filter(({ cells }) => filled(cells) > 0 && !/^#( |$)/.test(cells[0]) && cells.join() !== rows[top].join());
  // A timer may be called "total" too, but then it has a line at every point.
  const labelOf = ({ cells }: (typeof lines)[number]) => cells.find(Boolean) ?? '';
  const last = lines.at(-1);
  if (last && SUMMARY.test(labelOf(last)) && lines.filter((line) => labelOf(line) === labelOf(last)).length === 1)
    lines.pop();
  return { delimiter, headings: rows[top], lines };
}
