import { joinRows, openRows, type RowStorage, type StoredRows, storeRows } from '../../index/stored-rows';
import { pagedColumnOf } from '../../trace/paged-table';
import { allocateTable, columnOf, type Table } from '../../trace/table';

type Sums = Record<string, 'f64'>;

/** A part's sums by call path. They are stored, since all parts together may have very many. */
export const storeSums = <S extends Sums>(schema: S, sums: Table<S>, storage: RowStorage): StoredRows =>
  storeRows(schema, sums, Int32Array.of(0, sums.length), storage);

export function addUpSums<S extends Sums>(schema: S, parts: StoredRows[], storage: RowStorage): Table<S> {
  const stored = openRows(schema, joinRows(parts), storage);
  const paths = stored.first[1];
  const total = allocateTable(schema, paths);
  const own = new Float64Array(paths);
  for (const name in schema) {
    const sums = columnOf(total, name);
    for (let from = 0; from < stored.length; from += paths) {
      pagedColumnOf(stored, name).copy(from, from + paths, own);
      for (let path = 0; path < paths; path++) sums[path] += own[path];
    }
  }
  return total;
}
