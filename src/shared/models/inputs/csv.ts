import { dsvFormat } from 'd3-dsv';
import { InputError } from '../../base/input-error';
import { parseSeconds } from '../../text/parse';
import { at, type Collector, DEFAULT_METRIC, WHOLE_PROGRAM } from './collector';
import { isRepetition } from './run-parameters';
import { decimalMarkOf, isNumeric, spreadsheetNumber } from './spreadsheet-numbers';

const REGION = /^(region|function|call ?path|kernel|name|routine)s?( name)?$/i;
const PARAMETER =
  /^([a-su-z]|n[pxyz]|(#|n|num|number of|mpi)? ?(ranks?|procs?|process(es|ors)?|tasks?|threads?|nodes?|cores?|gpus?)|(problem |input |grid )?size)$/i;
const SUMMARY = /^((grand )?totals?|sum|average|mean):?$/i;
const MISSING = /^(|-|–|n\/?a|#n\/a|nan|null|none)$/i;
/** Enough to get past any title. */
const HEAD_LENGTH = 1 << 14;

const tidy = (cell: string) =>
  cell
    .replace(/[\u200b\u200e\u200f\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
const filled = (row: string[] = []) => row.filter(Boolean).length;
const rowsOf = (text: string, delimiter: string) => dsvFormat(delimiter).parseRows(text, (row) => row.map(tidy));

/** The fullest row without numbers above the first row that has several. Titles have fewer cells. */
function headingsIn(rows: string[][]): number {
  const firstData = rows.findIndex((row) => row.filter(isNumeric).length >= 2);
  let best = -1;
  for (let row = 0; row < firstData; row++)
    if (filled(rows[row]) >= Math.max(2, filled(rows[best])) && !rows[row].some(isNumeric)) best = row;
  return best;
}

function splitTable(text: string) {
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

/** "time (ms)" is `time`, in seconds. */
function parseHeading(heading: string): { name: string; unit: string; scale: number } {
  const [, name = heading, unit = ''] = /^(.+?) ?[([]([^()[\]]+)[)\]]$/.exec(heading) ?? [];
  if (/^([mnuµμ]?s|min|h)$/.test(unit)) return { name, unit: 's', scale: parseSeconds(`1${unit}`) };
  return { name, unit: /^sec(onds)?$/i.test(unit) ? 's' : unit, scale: 1 };
}

/**
 * A table with a row for each measurement. Either a `value` column holds it, and the other numbers are parameters, or
 * each metric has its own column.
 */
export function readCsv(text: string, collector: Collector, parameterNames?: string[]): void {
  const { delimiter, headings, lines } = splitTable(text);
  const columns = headings
    .map((heading, index) => {
      const cells = lines.map(({ cells }) => cells[index] ?? '');
      return { ...parseHeading(heading), cells, mark: decimalMarkOf(cells) };
    })
    .filter(({ name }) => name);
  type Column = (typeof columns)[number];
  const matching = (pattern: RegExp) => (column: Column) => pattern.test(column.name.replace(/[_-]/g, ' '));
  const twice = columns.find(({ name }, index) => columns.findIndex((other) => other.name === name) < index);
  if (twice) throw new InputError(`two columns are called "${twice.name}"; rename or remove one.`);

  const [metric, value] = [columns.find(matching(/^metric$/i)), columns.find(matching(/^values?$/i))];
  const named = columns.find(matching(REGION));
  const others = columns.filter((column) => column !== metric && column !== named && !isRepetition(column.name));
  const numeric = others.filter(({ cells }) => cells.some(isNumeric));
  const region = named ?? others.find((column) => !numeric.includes(column) && column.cells.some(Boolean));
  const known = numeric.filter(value ? (column) => column !== value : matching(PARAMETER));
  const parameters =
    parameterNames?.map((name) => {
      const column = numeric.find((column) => column.name === name);
      if (column) return column;
      throw new InputError(`no column of numbers is called "${name}"; there are ${headings.join(', ')}.`);
    }) ?? (known.length > 0 ? known : numeric.slice(0, 1));
  const measured = value ? [value] : numeric.filter((column) => !parameters.includes(column));
  if (measured.length === 0) throw new InputError('all its numbers are parameters; add a column "value" or "time".');

  // Where semicolons separate cells, the point may well group thousands.
  const fileMark = decimalMarkOf(numeric.flatMap(({ cells }) => cells));
  const numberAt = ({ cells, mark, name, scale }: Column, row: number) => {
    const usual = delimiter !== ';' && cells[row].includes('.') ? '.' : null;
    return scale * at(`column ${name}`, () => spreadsheetNumber(cells[row], mark ?? fileMark ?? usual));
  };
  const names = parameters.map(({ name }) => name);
  for (const [row, { line, cells }] of lines.entries())
    at(`line ${line}`, () => {
      if (filled(cells.slice(headings.length)) > 0)
        throw new InputError('it has more cells than there are headings; put quotes around text with commas.');
      if (region?.cells[row] === '') throw new InputError(`column ${region.name} is empty; fill it in on every line.`);
      const point = collector.point(
        names,
        parameters.map((column) => numberAt(column, row)),
      );
      for (const column of measured) {
        if (MISSING.test(column.cells[row])) continue;
        const name = value ? metric?.cells[row] || DEFAULT_METRIC : column.name;
        collector.setUnit(name, column.unit);
        collector.add(point, region?.cells[row] ?? WHOLE_PROGRAM, name, numberAt(column, row));
      }
    });
}
