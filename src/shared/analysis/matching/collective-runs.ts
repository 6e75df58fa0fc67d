import { type RowStorage, type StoredRows, storeRows } from '../../index/stored-rows';
import { type Definitions, NONE } from '../../trace/definitions';
import { allocateTable, GrowingTable, type Table } from '../../trace/table';
import { type CollectiveIndex, collectiveOperations, OperationFlag } from '../../trace/tables';
import { firstRowsIn, type Part } from '../parts';
import type { Tables } from './communication';
import { hasUnknownMembers } from './infer-collectives';
import { placeSchema } from './instances';
import { endRow, firstRow, mergedRows } from './rows';

const FIRST_HANDLE_OPERATION = collectiveOperations.indexOf('createHandle');

/** Making and freeing communicators, windows and files, which tracers record as collectives too. */
export function managesHandle(operation: number): boolean {
  return operation >= FIRST_HANDLE_OPERATION && !hasUnknownMembers(operation);
}

/** A communicator has two keys, the second for handles. Those of functions follow. */
export const firstFunctionKey = ({ communicators }: Definitions) => 2 * communicators.length;

/** A run has the places from `start`, and its operations and roots begin at `script`. The key NONE matches nothing. */
const runSchema = { key: 'i32', rank: 'i32', start: 'i32', count: 'i32', script: 'i32' } as const;
const scriptSchema = { operation: 'u8', root: 'i32' } as const;

export interface CollectiveRuns {
  runs: Table<typeof runSchema>;
  /** Runs that agree share their rows here, so many ranks take the room of one. */
  scripts: Table<typeof scriptSchema>;
  places: StoredRows;
  hasSizes: boolean;
}

/** Where the members are unknown, `functions` names the function by row. */
export function findCollectiveRuns(
  { collectives }: Tables,
  definitions: Definitions,
  functions: Int32Array | null,
  part: Part,
  storage: RowStorage,
): CollectiveRuns {
  const { communicator, operation, root, flags, sent, received } = collectives;
  // Only some members take part in calls such as MPI_Comm_create_group, which must not shift the count of the others.
  const keyOf = (row: CollectiveIndex) => {
    if (functions && functions[row] !== NONE) return firstFunctionKey(definitions) + functions[row];
    const on = communicator.get(row);
    if (definitions.communicators[on] === undefined || flags.get(row) & OperationFlag.cancelled) return NONE;
    return 2 * on + Number(managesHandle(operation.get(row)));
  };

  const scripts = new GrowingTable(scriptSchema);
  const knownScripts = new Map<number, { script: number; count: number }[]>();
  const scriptOf = (key: number, rows: CollectiveIndex[]) => {
    const known = knownScripts.get(key) ?? [];
    knownScripts.set(key, known);
    const agrees = (row: CollectiveIndex, at: number) =>
      scripts.rows.operation[at] === operation.get(row) && scripts.rows.root[at] === root.get(row);
    for (const { script, count } of known)
      if (count >= rows.length && rows.every((row, turn) => agrees(row, script + turn))) return script;
    known.push({ script: scripts.length, count: rows.length });
    for (const row of rows) {
      const at = scripts.add();
      scripts.rows.operation[at] = operation.get(row);
      scripts.rows.root[at] = root.get(row);
    }
    return scripts.length - rows.length;
  };

  const [base, end] = [collectives.first[part.firstLocation], collectives.first[part.endLocation]];
  const places = allocateTable(placeSchema, end - base);
  const runs = new GrowingTable(runSchema);
  let place = base;
  for (const [index, process] of part.processes.entries()) {
    const merged = mergedRows(collectives, collectives.posted, process);
    const rowsOfKey = new Map<number, CollectiveIndex[]>();
    for (let from = firstRow(collectives, process), at = from, to = endRow(collectives, process); at < to; at++) {
      const row = merged ? merged[at - from] : at;
      const key = keyOf(row);
      if (!rowsOfKey.get(key)?.push(row)) rowsOfKey.set(key, [row]);
    }
    for (const [key, rows] of rowsOfKey) {
      const run = runs.add();
      runs.rows.key[run] = key;
      runs.rows.rank[run] = part.firstRank + index;
      runs.rows.start[run] = place;
      runs.rows.count[run] = rows.length;
      runs.rows.script[run] = key === NONE ? NONE : scriptOf(key, rows);
      for (const row of rows) {
        places.toPlace[row - base] = place - row;
        places.toRow[place - base] = row - place++;
      }
    }
  }
  return {
    runs: runs.finish(),
    scripts: scripts.finish(),
    places: storeRows(placeSchema, places, firstRowsIn(collectives, part), storage),
    hasSizes: [sent, received].some((column) => column.some((bytes) => bytes > 0, base, end)),
  };
}
