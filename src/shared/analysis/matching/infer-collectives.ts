import type { Trace } from '../../index/trace';
import { NONE, type Region } from '../../trace/definitions';
import { allocateTable, columnOf } from '../../trace/table';
import { type AllRows, collectiveOperations, OperationFlag, schemas } from '../../trace/tables';
import { calledRegions, markPaths, pathsWithRole } from './call-roles';
import type { Tables } from './communication';
import { locationOfRow } from './rows';

const operationNames = collectiveOperations.map((name) => name.toLowerCase());

/** The index in `collectiveOperations` that a function such as MPI_Iallreduce performs, or NONE. */
export function operationOfRegion({ name, role }: Region): number {
  if (role !== 'collective' && role !== 'postCollective') return NONE;
  return operationNames.indexOf(name.toLowerCase().replace(/^p?mpi_i?|_(c|f|f08)_*$|_/g, ''));
}

/** By row of `calls`: 1 if an operation was completed in it. */
function callsWithRecords({ calls, sends, receives, collectives }: Tables): Uint8Array {
  const marks = new Uint8Array(calls.length);
  for (const { call } of [sends, receives, collectives]) for (const row of call) if (row !== NONE) marks[row] = 1;
  return marks;
}

/** Formats without communicators show only by such calls that the program had smaller ones. */
const MAKES_SUBSET = /^p?mpi_(comm_(split|create)|cart_sub|intercomm_create)/i;

/** The communicator of all ranks, if the program had no smaller one that a collective could have been on. */
function onlyCommunicator(trace: Trace): number {
  const { communicators, processes } = trace.definitions;
  const candidates = communicators.filter(
    ({ kind, members, remoteMembers }) => kind === 'processes' && (members.length > 1 || remoteMembers),
  );
  if (candidates.some(({ members }) => members.length !== processes.length)) return NONE;
  if (candidates.length === 1 && calledRegions(trace).some(({ name }) => MAKES_SUBSET.test(name))) return NONE;
  return communicators.indexOf(candidates.find(({ name }) => name === 'MPI_COMM_WORLD') ?? candidates[0]);
}

/**
 * Adds the collectives that a tracer records as mere calls, as Score-P before version 8 does with non-blocking ones.
 * That takes a program in which all ranks made the same such calls. Their roots and sizes remain unknown.
 */
export function inferCollectives(trace: Trace, tables: Tables): AllRows<'collectives'> {
  const { calls, collectives } = tables;
  const { definitions, callTree } = trace;
  const operationOf = (call: number) => operationOfRegion(definitions.regions[callTree.region[calls.path[call]]]);
  const nonBlocking = pathsWithRole(trace, 'postCollective');
  const postsRecorded = collectives.flags.some((flags) => flags & OperationFlag.nonBlocking);
  const candidates = markPaths(
    trace,
    (region) => operationOfRegion(region) !== NONE && !(postsRecorded && region.role === 'postCollective'),
  );
  const recorded = new Set<number>();
  for (const call of collectives.call) recorded.add(calls.path[call]);
  for (const path of recorded) candidates[path] = 0;
  const communicator = onlyCommunicator(trace);
  if (communicator === NONE || !candidates.includes(1)) return collectives;

  const waits = pathsWithRole(trace, 'wait');
  const waitsForAll = markPaths(trace, ({ name }) => /waitall/i.test(name));
  const busy = callsWithRecords(tables);
  const posts: number[] = [];
  const completions: number[] = [];
  const sequences = definitions.processes.map((): number[] => []);
  definitions.locations.forEach(({ rank }, location) => {
    let oldest = posts.length;
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
      const path = calls.path[call];
      if (candidates[path]) {
        posts.push(call);
        completions.push(nonBlocking[path] ? NONE : call);
        sequences[rank].push(operationOf(call));
      } else if (waitsForAll[path] || (waits[path] && !busy[call])) {
        for (let left = waitsForAll[path] ? Infinity : 1; left > 0 && oldest < posts.length; oldest++) {
          if (completions[oldest] !== NONE) continue;
          completions[oldest] = call;
          left--;
        }
      }
    }
  });
  const agrees = (sequence: number[]) =>
    sequence.length === sequences[0].length && sequence.every((operation, index) => operation === sequences[0][index]);
  if (!sequences.every(agrees)) return collectives;

  const merged = allocateTable(schemas.collectives, collectives.length + posts.length, SharedArrayBuffer);
  const columns = Object.keys(schemas.collectives).map((name) => [columnOf(collectives, name), columnOf(merged, name)]);
  const first = new Int32Array(new SharedArrayBuffer(collectives.first.byteLength));
  for (let location = 0, old = 0, added = 0; location < definitions.locations.length; location++) {
    for (;;) {
      const row = old + added;
      const hasOld = old < collectives.first[location + 1];
      const hasNew = added < posts.length && locationOfRow(calls, posts[added]) === location;
      if (hasOld && !(hasNew && calls.enter[posts[added]] < collectives.posted[old])) {
        for (const [from, to] of columns) to[row] = from[old];
        old++;
      } else if (hasNew) {
        const [post, call] = [posts[added], completions[added++]];
        merged.posted[row] = calls.enter[post];
        merged.time[row] = calls.leave[call === NONE ? post : call];
        merged.call[row] = call;
        merged.operation[row] = operationOf(post);
        merged.communicator[row] = communicator;
        merged.root[row] = NONE;
        merged.flags[row] = OperationFlag.inferred | (call === post ? 0 : OperationFlag.nonBlocking);
      } else break;
    }
    first[location + 1] = old + added;
  }
  return { ...merged, first };
}
