import type { Cell } from '../text/csv';
import { formatBytes, formatNumber, formatSeconds, formatShare } from '../text/format';
import { MANY_NAMES, shortName, shortNames } from '../text/short-names';

/** Whether something is good news, a reason for doubt, or bad news. */
export type Tone = 'good' | 'warning' | 'danger';

const units = {
  seconds: { format: formatSeconds, suffix: ' (s)' },
  bytes: { format: formatBytes, suffix: ' (bytes)' },
  share: { format: formatShare, suffix: ' (share)' },
  number: { format: formatNumber, suffix: '' },
  /** A rank or a tag: no digit grouping. */
  index: { format: String, suffix: '' },
};

export type Unit = keyof typeof units;

/** One column, for every output. Each output uses what it can show. */
export interface Column<Row> {
  title: string;
  /** What is sorted, filtered and exported. Null is "not available". */
  value(row: Row): Cell;
  /** Makes it a column of numbers, aligned right. */
  unit?: Unit;
  /** What people read in place of the formatted value. It is not asked where the value is null. */
  text?(row: Row): string;
  /** What people read where the value is null, if not "n/a". */
  missing?: string;
  /** What the column means: a tooltip in the window, and a line below the table in HTML. */
  hint?: string;
  /** Holds names of functions. They can be of any length, so they are shortened, and the terminal prints them last. */
  isName?: boolean;
  /** Only for the window and CSV. The terminal and a printed page have no room for it. */
  isDetail?: boolean;
  /** Holds sentences. They need line breaks, so the terminal leaves this column out. */
  isProse?: boolean;
  /** Indents the text, for rows that are parts of the row above. */
  depth?(row: Row): number;
  /** Draws a bar for the number. The longest bar fills the column. */
  bar?: boolean;
  /** The value that fills the column at the least, such as 1 for an efficiency. */
  fullBar?: number;
  /** The value at which the bar begins, for a waterfall. */
  barStart?(row: Row): number;
  /** A CSS colour, for the bar or for a swatch before the text. `var(--series-1)` to 6 exist in every output. */
  colour?(row: Row): string;
  /** Tints the cell. */
  tone?(row: Row): Tone | null;
  /** In pixels. By default numbers are narrow and text shares the rest. */
  width?: number;
  /** The least width of a column that shares the rest. */
  least?: number;
}

export interface Table<Row> {
  /** Names the table for screen readers, and its exported file. */
  label: string;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  /** Shown in place of a table that has no rows. */
  empty: string;
}

export const formatUnit = (value: number, unit: Unit = 'number') => units[unit].format(value);

export function cellText<Row>(column: Column<Row>, row: Row): string {
  const value = column.value(row);
  if (value === null) return column.missing ?? 'n/a';
  return column.text?.(row) ?? (typeof value === 'string' ? value : formatUnit(value, column.unit));
}

/** A table that follows the view gets the same names with each answer, so those of the last long one are kept. */
let shortsOfLongTable: Map<string, string> | undefined;

/** Like `cellText`, but without the templates and paths in names. Names that would read the same are told apart. */
function shortTextsOf<Row>(column: Column<Row>, rows: readonly Row[]): (row: Row) => string {
  const isLong = rows.length >= MANY_NAMES;
  let shortOf = isLong ? shortsOfLongTable : undefined;
  return (row) => {
    const whole = cellText(column, row);
    if (!column.isName || shortName(whole) === whole) return whole;
    if (!shortOf?.has(whole)) {
      const all = rows.map((each) => ({ name: cellText(column, each) }));
      shortOf = new Map(shortNames(all).map((short, at) => [all[at].name, short]));
      if (isLong) shortsOfLongTable = shortOf;
    }
    return shortOf.get(whole) ?? whole;
  };
}

/** An exported cell is a bare number, so its heading names the unit. */
export function exportedTitle<Row>({ title, unit }: Column<Row>): string {
  return unit ? title + units[unit].suffix : title;
}

export const mainColumns = <Row>({ columns }: Table<Row>) => columns.filter(({ isDetail }) => !isDetail);

/** Where a bar begins and how long it is, as shares of the column's width. */
type BarOf<Row> = (row: Row) => { start: number; length: number } | null;

/** Scales the bars of a column to these rows. */
export function barsOf<Row>(column: Column<Row>, rows: readonly Row[]): BarOf<Row> {
  if (!column.bar) return () => null;
  const endsOf = (row: Row) => {
    const value = column.value(row);
    if (typeof value !== 'number' || !Number.isFinite(value)) return null;
    if (!column.barStart) return [0, Math.abs(value)];
    const start = column.barStart(row);
    return [Math.min(start, start + value), Math.max(start, start + value)];
  };
  let [least, most] = [0, column.fullBar ?? 0];
  for (const row of rows) {
    const [from, to] = endsOf(row) ?? [0, 0];
    least = Math.min(least, from);
    most = Math.max(most, to);
  }
  const range = most - least || 1;
  return (row) => {
    const ends = endsOf(row);
    return ends && { start: (ends[0] - least) / range, length: (ends[1] - ends[0]) / range };
  };
}

/** A column with what depends on all of its rows. */
export interface LaidOutColumn<Row> extends Column<Row> {
  textOf(row: Row): string;
  barOf: BarOf<Row>;
}

export function layOutColumns<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): LaidOutColumn<Row>[] {
  return columns.map((column) => ({ ...column, textOf: shortTextsOf(column, rows), barOf: barsOf(column, rows) }));
}

/** A column of seconds that shows one field. */
export function secondsColumn<Key extends string>(
  title: string,
  key: Key,
  hint?: string,
): Column<Record<Key, number | null>> {
  return { title, value: (row) => row[key], unit: 'seconds', hint };
}

/** Changes some columns of a shared table for one output, such as by adding the window's colours. */
export function withColumns<Row>(
  columns: readonly Column<Row>[],
  changesByTitle: Record<string, Partial<Column<Row>>>,
): Column<Row>[] {
  return columns.map((column) => ({ ...column, ...changesByTitle[column.title] }));
}

/** For a narrow panel that shows these values in another place. */
export function withoutColumns<Row>(table: Table<Row>, ...titles: string[]): Table<Row> {
  return { ...table, columns: table.columns.filter(({ title }) => !titles.includes(title)) };
}
