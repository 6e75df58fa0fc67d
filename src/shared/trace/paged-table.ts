import { firstAbove } from '../base/sorted';
import { type ClockMap, correctTimes, timeColumns } from './clock-map';
import { type ColumnSource, DoubleColumn, IntColumn, type PagedColumn } from './paged-column';
import { columnOf, type LocatedTable, type Schema } from './table';

/** Like a `LocatedTable`, but it is read through `get`, and takes memory only for the pages in use. */
export type PagedTable<S extends Schema> = { length: number; first: Int32Array } & {
  [Name in keyof S]: S[Name] extends 'u8' | 'i32' ? IntColumn : DoubleColumn;
};

export function pagedColumnOf(table: { length: number }, name: string): PagedColumn {
  return (table as unknown as Record<string, PagedColumn>)[name];
}

export function pagedTable<S extends Schema>(
  schema: S,
  first: Int32Array,
  sourceOf: (name: string) => ColumnSource,
): PagedTable<S> {
  const length = first[first.length - 1];
  const columns = Object.entries(schema).map(([name, type]) => {
    const Column = type === 'u8' || type === 'i32' ? IntColumn : DoubleColumn;
    return [name, new Column(length, sourceOf(name))];
  });
  return Object.fromEntries([['length', length], ['first', first], ...columns]);
}

/** For a table that is in memory anyway. */
export function asPaged<S extends Schema>(schema: S, table: LocatedTable<S>): PagedTable<S> {
  return pagedTable(schema, table.first, (name) => (from, to, into) => {
    into.set(columnOf(table, name).subarray(from, to));
  });
}

/** The same table with its times corrected as they are read. */
export function onClock<S extends Schema>(map: ClockMap | null, schema: S, table: PagedTable<S>): PagedTable<S> {
  if (!map) return table;
  const { first, length } = table;
  const corrected = (raw: PagedColumn) =>
    new DoubleColumn(length, (from, to, into) => {
      raw.copy(from, to, into);
      for (let location = firstAbove(first, from) - 1; first[location] < to; location++)
        correctTimes(
          map,
          location,
          into,
          Math.max(first[location] - from, 0),
          Math.min(first[location + 1], to) - from,
        );
    });
  const columns = timeColumns(schema).map((name) => [name, corrected(pagedColumnOf(table, name))]);
  return { ...table, ...Object.fromEntries(columns) };
}
