import type { Trace } from '../../index/trace';
import { type Definitions, NONE, type Process } from '../../trace/definitions';
import { type CollectiveIndex, type CollectiveOperation, collectiveOperations } from '../../trace/tables';
import type { Communication } from '../matching/communication';
import { BARRIER, DataFlow, promisedFlows } from '../matching/data-flow';
import { endRow, firstRow, locationOfRow } from '../matching/rows';
import { findLateMembers } from './late-members';
import type { LatestCauses } from './latest-causes';
import { flagsOfWait } from './message-waits';
import { Pattern, WaitFlag, type WaitPattern } from './waits';

const patternOfFlow = {
  allToAll: Pattern.waitAtNxN,
  fromRoot: Pattern.lateBroadcast,
  toRoot: Pattern.earlyReduce,
  prefix: Pattern.earlyScan,
};

/** By `collectives.operation`: the pattern of the waits that MPI says it must have, or NONE. */
export const patternOfOperation = promisedFlows.map((flow, operation) =>
  operation === BARRIER ? Pattern.waitAtBarrier : flow ? patternOfFlow[flow] : NONE,
);

/** All members are taken to have data if the tracer records no sizes, or not the collective itself. */
export function dataFlowOf({ collectives }: Communication): DataFlow {
  return new DataFlow(collectives, (row, hasSizes) => !hasSizes || flagsOfWait(collectives.flags.get(row)) !== 0);
}

/** By row of `collectives`: the row of the member that it had to wait for, or NONE. */
function findNeededMembers(
  communication: Communication,
  { communicators, locations, processes }: Definitions,
): Int32Array {
  const { collectives, instances } = communication;
  const { posted } = collectives;
  const data = dataFlowOf(communication);
  const causes = new Int32Array(collectives.length).fill(NONE);
  const later = (a: CollectiveIndex, b: CollectiveIndex) =>
    a === NONE || posted.get(b) > posted.get(a) || (posted.get(b) === posted.get(a) && b < a) ? b : a;

  const link = (pattern: number, takers: Int32Array, givers: Int32Array, root: Process | undefined) => {
    const isRoot = (row: CollectiveIndex) =>
      !!root && row >= firstRow(collectives, root) && row < endRow(collectives, root);
    let latest = NONE;
    if (pattern === Pattern.earlyScan) {
      for (const row of takers) causes[row] = latest = later(latest, row);
      return;
    }
    for (const row of givers) {
      if (pattern === Pattern.lateBroadcast ? isRoot(row) : data.gives(row)) latest = later(latest, row);
    }
    for (const row of takers) if (pattern === Pattern.earlyReduce ? isRoot(row) : data.takes(row)) causes[row] = latest;
  };

  const remoteRanks = communicators.map(({ remoteMembers }) => remoteMembers && new Set(remoteMembers));
  for (let instance = 0; instance < instances.length; instance++) {
    const pattern = patternOfOperation[collectives.operation.get(instances.members[instances.first[instance]])];
    if (pattern === NONE || instances.first[instance + 1] - instances.first[instance] < 2) continue;
    const members = instances.members.subarray(instances.first[instance], instances.first[instance + 1]);
    // On an inter-communicator, the root's own side does not name it.
    const root = processes[members.reduce((named, row) => Math.max(named, collectives.root.get(row)), NONE)];
    const remote = remoteRanks[collectives.communicator.get(members[0])];
    if (!remote && !root && pattern !== Pattern.earlyScan) link(Pattern.waitAtNxN, members, members, root);
    else if (!remote) link(pattern, members, members, root);
    else {
      const local = members.filter((row) => !remote.has(locations[locationOfRow(collectives, row)].rank));
      link(pattern, local, members.subarray(local.length), root);
      link(pattern, members.subarray(local.length), local, root);
    }
  }
  return causes;
}

const patternsOfLateMembers: Partial<Record<CollectiveOperation, WaitPattern>> = {
  alltoallv: 'waitAtAlltoallv',
  alltoallw: 'waitAtAlltoallv',
  neighbours: 'waitForNeighbours',
  shmem: 'waitAtShmemCollective',
};

/** By `collectives.operation`: the pattern of a wait for a member that only the times show to have been needed. */
const patternOfLateMember = collectiveOperations.map((name) => Pattern[patternsOfLateMembers[name] ?? 'lateMember']);

/** By row of `collectives`: the member that MPI says it needed, and a later one that the times show it waited for. */
export interface AwaitedMembers {
  needed: Int32Array;
  late: Int32Array;
}

export function findAwaitedMembers(trace: Trace, communication: Communication): AwaitedMembers {
  const { operation } = communication.collectives;
  const needed = findNeededMembers(communication, trace.definitions);
  // An Allgatherv with MPI_IN_PLACE has no bytes sent, just like one to which a member gives nothing.
  const isSettled = promisedFlows.map(
    (flow, each) => flow === 'allToAll' && collectiveOperations[each] !== 'allgatherv',
  );
  return { needed, late: findLateMembers(trace, communication, needed, (row) => !isSettled[operation.get(row)]) };
}

/** Waits in collectives, blocking or not, a process at a time. */
export class CollectiveWaits {
  constructor(
    private readonly communication: Communication,
    private readonly awaited: AwaitedMembers,
  ) {}

  find(process: Process, needed: LatestCauses, lateMembers: LatestCauses): void {
    const { calls, collectives } = this.communication;
    const offer = (
      causes: LatestCauses,
      row: CollectiveIndex,
      cause: CollectiveIndex,
      pattern: number,
      flags: number,
    ) =>
      causes.offer(
        collectives.call.get(row),
        collectives.posted.get(cause),
        locationOfRow(collectives, cause),
        pattern,
        row,
        flags,
        collectives.time.get(row),
      );

    for (let row = firstRow(collectives, process), end = endRow(collectives, process); row < end; row++) {
      const call = collectives.call.get(row);
      if (call === NONE) continue;
      const operation = collectives.operation.get(row);
      if (this.awaited.late[row] !== NONE)
        offer(lateMembers, row, this.awaited.late[row], patternOfLateMember[operation], WaitFlag.inferred);
      const cause = this.awaited.needed[row];
      if (cause === NONE || collectives.posted.get(cause) <= calls.enter.get(call)) continue;
      const pattern = patternOfOperation[operation];
      // Where the root is unknown, a call that returned before the last member came did not need that member.
      const rooted = pattern === Pattern.lateBroadcast || pattern === Pattern.earlyReduce;
      if (rooted && collectives.root.get(row) === NONE && collectives.posted.get(cause) > calls.leave.get(call))
        continue;
      offer(needed, row, cause, pattern, flagsOfWait(collectives.flags.get(row)));
    }
  }
}
