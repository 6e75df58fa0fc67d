import { dsvFormat } from 'd3-dsv';
import { InputError } from '../../base/input-error';
import { isNumeric } from './spreadsheet-numbers';
import { amountIn, scaleOfHeading } from './units';

const SUMMARY = /^((grand )?totals?|sum|average|mean):?$/i;
/** Enough to get past any title. */
const HEAD_LENGTH = 1 << 14;

const tidy = (cell: string) => cell.replace(/\s+/g, ' ').trim();
export const filled = (row: string[] = []) => row.filter(Boolean).length;
const rowsOf = (text: string, delimiter: string) => dsvFormat(delimiter).parseRows(text, (row) => row.map(tidy));

/** Such as ",,ms" or "[-],[s]". */
const isRowOfUnits = (row: string[]) =>
  !row.some(amountIn) &&
  (row.every((cell) => /^(|-|[([].*[)\]])$/.test(cell)) || row.some((cell) => scaleOfHeading(cell).unit === 's'));

/** The fullest row without numbers above the first row that has several. Titles have fewer cells. */
function headingsIn(rows: string[][]): number {
  const firstData = rows.findIndex((row) => row.filter(amountIn).length >= 2);
  let best = -1;
  for (let row = 0; row < firstData; row++)
    if (
      filled(rows[row]) >= Math.max(2, filled(rows[best])) &&
      !rows[row].some(isNumeric) &&
      !(best >= 0 && best === row - 1 && isRowOfUnits(rows[row]))
    )
      best = row;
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
  const hasUnits = lines.length > 0 && isRowOfUnits(lines[0].cells);
  const units = hasUnits ? lines[0].cells.map((cell) => cell.replace(/^[([]|[)\]]$|^-$/g, '')) : [];
  const headings = rows[top].map((name, at) => (units[at] && !/[)\]]$/.test(name) ? `${name} (${units[at]})` : name));
  return { delimiter, headings, lines: lines.slice(Number(hasUnits)) };
}
