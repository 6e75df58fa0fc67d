import { firstAbove } from '../../base/sorted';
import { type LocationIndex, NONE, type Process } from '../../trace/definitions';
import type { DoubleColumn } from '../../trace/paged-column';
import type { AllRows } from '../../trace/tables';

interface Located {
  first: Int32Array;
}

/** The location that holds a row. Naming its process, where that is known, saves the search. */
export function locationOfRow(table: Located, row: number, process?: Process): LocationIndex {
  if (!process) return firstAbove(table.first, row) - 1;
  const { firstLocation, locationCount } = process;
  return firstAbove(table.first, row, firstLocation + 1, firstLocation + locationCount) - 1;
}

/** Finds the locations of many rows, of which most lie near others that were asked about. */
export class RowLocator {
  /** By a hash of every 64 rows: the location that was found there last. */
  private readonly guesses = new Int32Array(1024);
  private readonly first: Int32Array;

  constructor({ first }: Located) {
    this.first = first;
  }

  locationOf(row: number): LocationIndex {
    const { first, guesses } = this;
    const place = (row >> 6) & 1023;
    const guess = guesses[place];
    if (row >= first[guess] && row < first[guess + 1]) return guess;
    guesses[place] = firstAbove(first, row) - 1;
    return guesses[place];
  }
}

/** The rows of all locations of a process are `firstRow` up to `endRow`. */
export function firstRow(table: Located, process: Process): number {
  return table.first[process.firstLocation];
}

export function endRow(table: Located, process: Process): number {
  return table.first[process.firstLocation + process.locationCount];
}

/** A process's rows in the order of `times`, or null if they already are, as with one thread. */
export function mergedRows(table: Located, times: DoubleColumn, process: Process): Int32Array | null {
  const from = firstRow(table, process);
  const to = endRow(table, process);
  if (to === table.first[process.firstLocation + 1]) return null;
  return Int32Array.from({ length: to - from }, (_, index) => from + index).sort(
    (a, b) => times.get(a) - times.get(b) || a - b,
  );
}

/** The rows of group `g` are `rows[first[g]]` up to `rows[first[g + 1]]`. */
export interface Groups {
  first: Int32Array;
  rows: Int32Array;
}

/** Groups rows by a key below `keys`, leaving out those with NONE. Within a group they keep their order. */
export function groupByKey(length: number, keys: number, keyOf: (row: number) => number): Groups {
  const first = new Int32Array(keys + 1);
  for (let row = 0; row < length; row++) {
    const key = keyOf(row);
    if (key !== NONE) first[key + 1]++;
  }
  for (let key = 0; key < keys; key++) first[key + 1] += first[key];
  const next = first.slice();
  const rows = new Int32Array(first[keys]);
  for (let row = 0; row < length; row++) {
    const key = keyOf(row);
    if (key !== NONE) rows[next[key]++] = row;
  }
  return { first, rows };
}

/** As `groupByKey`, with each group in order of rank, then of `times`. */
export function groupRows(
  table: Located & { length: number },
  times: DoubleColumn,
  processes: Process[],
  keys: number,
  keyOf: (row: number) => number,
): Groups {
  let order: Int32Array | undefined;
  for (const process of processes) {
    const merged = mergedRows(table, times, process);
    if (!merged) continue;
    order ??= new Int32Array(table.length).map((_, row) => row);
    order.set(merged, firstRow(table, process));
  }
  if (!order) return groupByKey(table.length, keys, keyOf);
  const { first, rows } = groupByKey(table.length, keys, (index) => keyOf(order[index]));
  return { first, rows: rows.map((index) => order[index]) };
}

/** A process's records of the given kinds, thread by thread. */
export function recordsOfKind(records: AllRows<'records'>, process: Process, ...kinds: number[]): number[] {
  const found: number[] = [];
  for (let record = firstRow(records, process), end = endRow(records, process); record < end; record++)
    if (kinds.includes(records.kind.get(record))) found.push(record);
  return found;
}
