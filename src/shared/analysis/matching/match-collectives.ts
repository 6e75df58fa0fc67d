import { grouped } from '../../base/lists';
import { type Communicator, type Definitions, NONE, type Rank } from '../../trace/definitions';
import { collectiveOperations, OperationFlag } from '../../trace/tables';
import type { Matches, Tables } from './communication';
import { exchangesData, hasUnknownMembers } from './infer-collectives';
import { endRow, firstRow, groupRows, locationOfRow, sharedRows } from './rows';

const FIRST_HANDLE_OPERATION = collectiveOperations.indexOf('createHandle');

/** Making and freeing communicators, windows and files, which tracers record as collectives too. */
export function managesHandle(operation: number): boolean {
  return operation >= FIRST_HANDLE_OPERATION && !hasUnknownMembers(operation);
}

/**
 * The k-th collective that each member posted on a communicator is one operation. Where the members are unknown,
 * `functions` names the function by row, and the ranks that called it equally often stand in for the communicator.
 */
export function matchCollectives(
  { collectives, calls }: Tables,
  { communicators, processes, locations, regions }: Definitions,
  functions: Int32Array | null,
): Pick<Matches, 'instances' | 'instanceOfCollective'> {
  const { communicator, operation, flags } = collectives;
  // Only some members take part in calls such as MPI_Comm_create_group, which must not shift the count of the others.
  const firstFunctionKey = 2 * communicators.length;
  const sequences = groupRows(collectives, collectives.posted, processes, firstFunctionKey + regions.length, (row) => {
    if (functions && functions[row] !== NONE) return firstFunctionKey + functions[row];
    if (communicators[communicator.get(row)] === undefined || flags.get(row) & OperationFlag.cancelled) return NONE;
    return 2 * communicator.get(row) + Number(managesHandle(operation.get(row)));
  });
  const instanceOfCollective = sharedRows(collectives.length);
  const members = sharedRows(collectives.length);
  const first = new Int32Array(new SharedArrayBuffer(4 * (collectives.length + 1)));
  let length = 0;

  /** `starts` are each member's first position in `rows`. */
  const addInstances = (rows: Int32Array, starts: number[], count: number) => {
    for (let k = 0; k < count; k++) {
      const kind = operation.get(rows[starts[0] + k]);
      if (starts.some((start) => operation.get(rows[start + k]) !== kind)) continue;
      let end = first[length];
      for (const start of starts) {
        members[end++] = rows[start + k];
        instanceOfCollective[rows[start + k]] = length;
      }
      first[++length] = end;
    }
  };

  // A rank whose file is missing would otherwise void every operation of the others.
  const isTraced = (rank: Rank) =>
    rank in processes && endRow(calls, processes[rank]) > firstRow(calls, processes[rank]);
  const ranksOf = ({ members, remoteMembers = new Int32Array(0) }: Communicator) =>
    [...members, ...remoteMembers].filter(isTraced);

  for (let key = 0; key + 1 < sequences.first.length; key++) {
    const rows = sequences.rows.subarray(sequences.first[key], sequences.first[key + 1]);
    if (rows.length === 0) continue;
    if (key < firstFunctionKey && communicators[key >> 1].kind !== 'processes') {
      addInstances(rows, [0], rows.length);
      continue;
    }
    const runs = new Map<Rank, { start: number; count: number }>();
    for (let position = 0; position < rows.length; ) {
      const { rank } = locations[locationOfRow(collectives, rows[position])];
      const start = position;
      for (const end = endRow(collectives, processes[rank]); position < rows.length && rows[position] < end; )
        position++;
      runs.set(rank, { start, count: position - start });
    }
    if (key >= firstFunctionKey) {
      // A rank may open a file by itself, but one that is alone with its count of exchanges has partners with another.
      const needsPartners = exchangesData(operation.get(rows[0])) && processes.length > 1;
      for (const [count, group] of grouped(runs.values(), (run) => run.count))
        if (group.length > 1 || !needsPartners)
          addInstances(
            rows,
            group.map((run) => run.start),
            count,
          );
      continue;
    }
    const ofMembers = [...new Set(ranksOf(communicators[key >> 1]))].map(
      (rank) => runs.get(rank) ?? { start: 0, count: 0 },
    );
    if (ofMembers.length === 0) continue;
    const completed = ofMembers.reduce((least, run) => Math.min(least, run.count), Infinity);
    addInstances(
      rows,
      ofMembers.map((run) => run.start),
      completed,
    );
  }
  return { instances: { length, first: first.subarray(0, length + 1), members }, instanceOfCollective };
}
