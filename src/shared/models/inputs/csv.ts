import { InputError } from '../../base/input-error';
import { groupBy, grouped } from '../../base/lists';
import { at, type Collector, DEFAULT_METRIC, WHOLE_PROGRAM } from './collector';
import { spansGrid } from './grid';
import { isRepetition } from './run-parameters';
import { filled, splitTable } from './split-table';
import { decimalMarkOf, isNumeric, spreadsheetNumber } from './spreadsheet-numbers';
import { type Amount, amountIn, commonUnit, type Scale, scaleOfHeading } from './units';

const REGION = /^(region|function|call ?path|kernel|name|routine)s?( name)?$/i;
const PARAMETER =
  /^([a-su-z]|n[pxyz]|(#|n|num|number of|mpi)? ?(ranks?|procs?|process(es|ors)?|tasks?|threads?|nodes?|cores?|gpus?)|(problem |input |grid )?size)$/i;
/** Where or when a repetition ran. */
const PLACE = /^(host|node|date|day|user|comment|note)s?( ?name)?$/i;
const MISSING = /^(|-|–|n\/?a|#n\/a|nan|null|none)$/i;
/** A column of this name is a metric, whatever its cells look like. */
const DURATION = /^(?!.*(start|end|date|stamp)).*(time|seconds|duration|elapsed)/i;

interface Column {
  name: string;
  /** "time (ms)" is `time`, in seconds. */
  scale: Scale;
  cells: string[];
  amounts: (Amount | null)[];
}

function columnOf(heading: string, cells: string[]): Column {
  const [, name = heading, unit = ''] = /^(.+?) ?[([]([^()[\]]+)[)\]]$/.exec(heading) ?? [];
  return { name, scale: scaleOfHeading(unit), cells, amounts: cells.map(amountIn) };
}

const matching = (pattern: RegExp) => (column: Column) => pattern.test(column.name.replace(/[_-]/g, ' '));
const numbersOf = ({ amounts }: Column) => amounts.flatMap((amount) => amount?.number ?? []);

function holdsNumbers(column: Column): boolean {
  const { cells, amounts } = column;
  if (cells.some(isNumeric) || (matching(DURATION)(column) && cells.some((cell) => /^\d/.test(cell)))) return true;
  return amounts.some(Boolean) && cells.every((cell, row) => amounts[row] || MISSING.test(cell));
}

/** What each column is for. `variants` are columns of text that tell measurements of one function apart. */
function rolesOf(columns: Column[], parameterNames?: string[]) {
  // Only single letters, such as n and N, may differ by case alone.
  const keyOf = ({ name }: Column) => (name.length > 1 ? name.toLowerCase() : name);
  const twice = groupBy(columns, keyOf).find(({ length }) => length > 1)?.[0];
  if (twice) throw new InputError(`two columns are called "${twice.name}"; rename or remove one.`);
  const [metric, value, unit, named] = [/^metric$/i, /^values?$/i, /^units?$/i, REGION].map((pattern) =>
    columns.find(matching(pattern)),
  );
  if (value && unit)
    value.amounts = value.cells.map((cell, row) => amountIn(`${cell} ${unit.cells[row]}`) ?? amountIn(cell));
  const others = columns.filter(
    (column) => ![metric, named, value && unit].includes(column) && !isRepetition(column.name),
  );
  const numeric = others.filter(holdsNumbers);
  const texts = others.filter((column) => !numeric.includes(column) && column.cells.some(Boolean));
  const region = named ?? texts.shift();
  const known = numeric.filter(value ? (column) => column !== value : matching(PARAMETER));
  const parameters =
    parameterNames?.map((name) => {
      const column = numeric.find((column) => column.name === name);
      if (column) return column;
      throw new InputError(
        `no column of numbers is called "${name}"; there are ${columns.map(({ name }) => name).join(', ')}.`,
      );
    }) ?? (known.length > 0 ? known : numeric.slice(0, 1));

  const variants: Column[] = [];
  const wasSet = ({ cells }: Column) =>
    spansGrid(cells, (row) =>
      [region, metric, ...parameters, ...variants].map((column) => column?.cells[row]).join('\0'),
    );
  const measured = () => (value ? [value] : numeric.filter((column) => !parameters.includes(column)));
  for (const column of parameterNames ? [] : measured()) {
    const mayBeSet = !matching(DURATION)(column) && column.cells.every((cell) => /^[^0-]|^0[.,]\d/.test(cell));
    if (measured().length > 1 && mayBeSet && wasSet(column)) parameters.push(column);
  }
  for (const column of texts) if (!matching(PLACE)(column) && wasSet(column)) variants.push(column);
  if (measured().length === 0) throw new InputError('all its numbers are parameters; add a column "value" or "time".');
  return { region, variants, metric, value, parameters, measured: measured() };
}

/**
 * A table with a row for each measurement. Either a `value` column holds it, and the other numbers are parameters, or
 * each metric has its own column.
 */
export function readCsv(text: string, collector: Collector, parameterNames?: string[]): void {
  const { delimiter, headings, lines } = splitTable(text);
  const cellsOf = (index: number) => lines.map(({ cells }) => cells[index] ?? '');
  const columns = headings.flatMap((heading, index) => (heading ? columnOf(heading, cellsOf(index)) : []));
  const { region, variants, metric, value, parameters, measured } = rolesOf(columns, parameterNames);

  const numeric = [...parameters, ...measured];
  const fileMark = decimalMarkOf(numeric.flatMap(numbersOf));
  const marks = new Map(numeric.map((column) => [column, decimalMarkOf(numbersOf(column)) ?? fileMark]));
  const numberAt = (column: Column, row: number) => {
    const { number = column.cells[row], scale } = column.amounts[row] ?? {};
    // Where semicolons separate cells, the point may well group thousands.
    const usual = delimiter !== ';' && number.includes('.') ? '.' : null;
    const mark = marks.get(column) ?? usual;
    return (scale ?? column.scale).factor * at(`column ${column.name}`, () => spreadsheetNumber(number, mark));
  };
  const nameOf = (column: Column, row: number) => (value ? metric?.cells[row] || DEFAULT_METRIC : column.name);
  for (const column of numeric)
    for (const [name, rows] of grouped(lines.keys(), (row) =>
      measured.includes(column) ? nameOf(column, row) : null,
    )) {
      const amounts = rows.flatMap((row) => column.amounts[row] ?? []);
      const unit = at(`column ${column.name}`, () => commonUnit(amounts, column.scale));
      if (name !== null) collector.setUnit(name, unit);
    }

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
      const variant = variants.map((column) => ` (${column.cells[row]})`).join('');
      for (const column of measured)
        if (!MISSING.test(column.cells[row]))
          collector.add(
            point,
            (region?.cells[row] ?? WHOLE_PROGRAM) + variant,
            nameOf(column, row),
            numberAt(column, row),
          );
    });
}
