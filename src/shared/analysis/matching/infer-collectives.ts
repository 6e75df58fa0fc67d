import { sumOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import { NONE, type Region } from '../../trace/definitions';
import { asPaged, pagedColumnOf } from '../../trace/paged-table';
import { managesCollectively } from '../../trace/regions';
import { allocateTable, columnOf } from '../../trace/table';
import { type AllRows, type CallIndex, collectiveOperations, OperationFlag, schemas } from '../../trace/tables';
import { calledRegions, markPaths, pathsWithRole, regionsHolding } from './call-roles';
import type { Tables } from './communication';
import { GlobalBarriers } from './global-barriers';
import { endRow, firstRow, locationOfRow } from './rows';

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

export const NEIGHBOURS = collectiveOperations.indexOf('neighbours');
const SHMEM = collectiveOperations.indexOf('shmem');
const OTHER = collectiveOperations.indexOf('otherCollective');

/** Whether the trace does not say who took part in a collective with this operation. */
export const hasUnknownMembers = (operation: number) => operation >= NEIGHBOURS;

export const exchangesData = (operation: number) => operation === NEIGHBOURS || operation === SHMEM;

const isCollective = (region: Region) =>
  region.paradigm === 'mpi' &&
  (region.role === 'collective' || region.role === 'postCollective' || managesCollectively(region));

/**
 * EZTrace records no messages of MPI_Sendrecv. If all ranks call it equally often, it works like a neighbourhood
 * collective. Only the times can then show who waited for whom, so a barrier must have tied the clocks together.
 */
function unrecordedExchanges(trace: Trace, tables: Tables): Region[] {
  const { calls, sends, receives } = tables;
  const { definitions, callTree } = trace;
  const exchanges = calledRegions(trace).filter(({ role }) => role === 'sendReceive');
  if (exchanges.length === 0) return [];
  const recorded = regionsHolding(trace, calls, [sends, receives]);
  const silent = exchanges.filter((region) => !recorded.has(region));
  if (silent.length === 0 || new GlobalBarriers(tables, definitions).entries[0].length === 0) return [];
  return silent.filter((region) => {
    const counts = definitions.processes.map((process) =>
      sumOf(calls.path.slice(firstRow(calls, process), endRow(calls, process)), (path) =>
        Number(definitions.regions[callTree.region[path]] === region),
      ),
    );
    return counts.length > 1 && counts.every((count) => count === counts[0]);
  });
}

/** Whether the program posted collectives of which the trace has only the calls. */
export function lacksPostedCollectives(trace: Trace, { collectives }: Tables): boolean {
  const posts = calledRegions(trace).some((region) => isCollective(region) && region.role === 'postCollective');
  return posts && !collectives.flags.some((flags) => flags & OperationFlag.nonBlocking);
}

/** By call path: 1 for collectives that the tracer records as mere calls. */
function unrecordedPaths(trace: Trace, tables: Tables): Uint8Array {
  const { calls, collectives } = tables;
  const exchanges = unrecordedExchanges(trace, tables);
  const postsRecorded = !lacksPostedCollectives(trace, tables);
  const paths = markPaths(
    trace,
    (region) =>
      exchanges.includes(region) || (isCollective(region) && !(postsRecorded && region.role === 'postCollective')),
  );
  // Mostly the first rank shows that all are recorded.
  for (let row = 0, left = sumOf(paths); left > 0 && row < collectives.length; row++) {
    const path = calls.path.get(collectives.call.get(row));
    if (paths[path]) left--;
    paths[path] = 0;
  }
  return paths;
}

/** The call that began each unrecorded collective, and the one that completed it or NONE. Both rise. */
function findPosts(trace: Trace, tables: Tables, unrecorded: Uint8Array) {
  const { calls } = tables;
  const nonBlocking = pathsWithRole(trace, 'postCollective');
  const waits = pathsWithRole(trace, 'wait', 'test');
  const waitsForAll = markPaths(trace, ({ name }) => /waitall/i.test(name));
  const anyNonBlocking = unrecorded.some((marked, path) => marked && nonBlocking[path]);
  const busy = anyNonBlocking ? callsWithRecords(tables) : null;
  const posts: CallIndex[] = [];
  const completions: CallIndex[] = [];
  for (const location of trace.definitions.locations.keys()) {
    let oldest = posts.length;
    for (let call = calls.first[location], end = calls.first[location + 1]; call < end; call++) {
      const path = calls.path.get(call);
      if (unrecorded[path]) {
        posts.push(call);
        completions.push(nonBlocking[path] ? NONE : call);
      } else if (busy && (waitsForAll[path] || (waits[path] && !busy[call]))) {
        for (let left = waitsForAll[path] ? Infinity : 1; left > 0 && oldest < posts.length; oldest++) {
          if (completions[oldest] !== NONE) continue;
          completions[oldest] = call;
          left--;
        }
      }
    }
  }
  return { posts, completions };
}

/** Whether all ranks made the same sequence of those calls whose operation is known. */
function allAgree(
  { definitions }: Trace,
  { calls }: Tables,
  posts: CallIndex[],
  operationOf: (post: CallIndex) => number,
) {
  const sequences = definitions.processes.map((): number[] => []);
  for (const post of posts)
    if (operationOf(post) !== NONE)
      sequences[definitions.locations[locationOfRow(calls, post)].rank].push(operationOf(post));
  const [first] = sequences;
  return sequences.every((own) => own.length === first.length && own.every((each, index) => each === first[index]));
}

export interface InferredCollectives {
  collectives: AllRows<'collectives'>;
  /** By row, for those with unknown members: the function that began it. Null if nothing was inferred. */
  functions: Int32Array | null;
}

/**
 * Adds the collectives that a tracer records as mere calls, as Score-P 6 does with non-blocking and neighbourhood
 * ones. Their roots and sizes remain unknown. So do their members, unless all ranks made the same such calls and the
 * program had only one communicator that they could have been on.
 */
export function inferCollectives(trace: Trace, tables: Tables): InferredCollectives {
  const { calls, collectives } = tables;
  const { definitions, callTree } = trace;
  const unrecorded = unrecordedPaths(trace, tables);
  if (definitions.isProfile || !unrecorded.includes(1)) return { collectives, functions: null };
  const { posts, completions } = findPosts(trace, tables, unrecorded);
  const regionOf = (call: CallIndex) => callTree.region[calls.path.get(call)];
  const known = definitions.regions.map(operationOfRegion);
  const unknown = definitions.regions.map(({ name }) =>
    /neighbor|sendrecv/i.test(name) ? NEIGHBOURS : /shmem/i.test(name) ? SHMEM : OTHER,
  );
  const world = allAgree(trace, tables, posts, (post) => known[regionOf(post)]) ? onlyCommunicator(trace) : NONE;

  const merged = allocateTable(schemas.collectives, collectives.length + posts.length);
  const functions = new Int32Array(merged.length).fill(NONE);
  const columns = Object.keys(schemas.collectives).map(
    (name) => [pagedColumnOf(collectives, name), columnOf(merged, name)] as const,
  );
  const first = new Int32Array(collectives.first.length);
  for (let location = 0, old = 0, added = 0; location < definitions.locations.length; location++) {
    for (;;) {
      const row = old + added;
      const hasOld = old < collectives.first[location + 1];
      const hasNew = added < posts.length && posts[added] < calls.first[location + 1];
      if (hasOld && !(hasNew && calls.enter.get(posts[added]) < collectives.posted.get(old))) {
        for (const [from, to] of columns) to[row] = from.get(old);
        old++;
      } else if (hasNew) {
        const [post, call] = [posts[added], completions[added++]];
        const region = regionOf(post);
        const isOnWorld = world !== NONE && known[region] !== NONE;
        merged.posted[row] = calls.enter.get(post);
        merged.time[row] = calls.leave.get(call === NONE ? post : call);
        merged.call[row] = call;
        merged.operation[row] = isOnWorld ? known[region] : unknown[region];
        merged.communicator[row] = isOnWorld ? world : NONE;
        merged.root[row] = NONE;
        merged.flags[row] = OperationFlag.inferred | (call === post ? 0 : OperationFlag.nonBlocking);
        if (!isOnWorld) functions[row] = region;
      } else break;
    }
    first[location + 1] = old + added;
  }
  return { collectives: asPaged(schemas.collectives, { ...merged, first }), functions };
}
