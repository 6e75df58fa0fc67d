import type { Trace } from '../../index/trace';
import { type Definitions, NONE, type Process } from '../../trace/definitions';
import { type CollectiveOperation, collectiveOperations } from '../../trace/tables';
import { pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { endRow, firstRow, locationOfRow } from '../matching/rows';
import type { LatestCauses } from './latest-causes';
import { flagsOfWait } from './message-waits';
import { Pattern, type WaitPattern } from './waits';

/** Alltoallv and Alltoallw are missing because their records do not say who needs data from whom. */
const operationsByPattern: Partial<Record<WaitPattern, CollectiveOperation[]>> = {
  waitAtBarrier: ['barrier'],
  waitAtNxN: ['allreduce', 'allgather', 'allgatherv', 'alltoall', 'reduceScatter', 'reduceScatterBlock'],
  lateBroadcast: ['bcast', 'scatter', 'scatterv'],
  earlyReduce: ['reduce', 'gather', 'gatherv'],
  earlyScan: ['scan', 'exscan'],
};

/** By `collectives.operation`: the pattern of waits in it, or NONE. */
export const patternOfOperation = collectiveOperations.map((operation) => {
  const [pattern] = Object.entries(operationsByPattern).find(([, list]) => list.includes(operation)) ?? [];
  return pattern ? Pattern[pattern as WaitPattern] : NONE;
});

/** Which members of a collective give and take data. All do, if the tracer records no sizes. */
export function dataFlow({ collectives }: Communication) {
  const { sent, received, operation } = collectives;
  const sized = sent.some((bytes) => bytes > 0);
  const always = (row: number) =>
    !sized || patternOfOperation[operation[row]] === Pattern.waitAtBarrier || flagsOfWait(collectives.flags[row]) !== 0;
  return {
    gives: (row: number) => sent[row] > 0 || always(row),
    takes: (row: number) => received[row] > 0 || always(row),
  };
}

/** By row of `collectives`: the row of the member that it had to wait for, or NONE. */
function findCauses(communication: Communication, { communicators, locations, processes }: Definitions): Int32Array {
  const { collectives, instances } = communication;
  const { posted } = collectives;
  const { gives, takes } = dataFlow(communication);
  const causes = new Int32Array(collectives.length).fill(NONE);
  const later = (a: number, b: number) =>
    a === NONE || posted[b] > posted[a] || (posted[b] === posted[a] && b < a) ? b : a;

  const link = (pattern: number, takers: Int32Array, givers: Int32Array, root: Process | undefined) => {
    const isRoot = (row: number) => !!root && row >= firstRow(collectives, root) && row < endRow(collectives, root);
    let latest = NONE;
    if (pattern === Pattern.earlyScan) {
      for (const row of takers) causes[row] = latest = later(latest, row);
      return;
    }
    for (const row of givers) {
      if (pattern === Pattern.lateBroadcast ? isRoot(row) : gives(row)) latest = later(latest, row);
    }
    for (const row of takers) if (pattern === Pattern.earlyReduce ? isRoot(row) : takes(row)) causes[row] = latest;
  };

  const remoteRanks = communicators.map(({ remoteMembers }) => remoteMembers && new Set(remoteMembers));
  for (let instance = 0; instance < instances.length; instance++) {
    const pattern = patternOfOperation[collectives.operation[instances.members[instances.first[instance]]]];
    if (pattern === NONE || instances.first[instance + 1] - instances.first[instance] < 2) continue;
    const members = instances.members.subarray(instances.first[instance], instances.first[instance + 1]);
    // On an inter-communicator, the root's own side does not name it.
    const root = processes[members.reduce((named, row) => Math.max(named, collectives.root[row]), NONE)];
    const remote = remoteRanks[collectives.communicator[members[0]]];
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

/** Waits in collectives, blocking or not, a process at a time. */
export class CollectiveWaits {
  private readonly causes: Int32Array;
  private readonly polls: Uint8Array;

  constructor(
    trace: Trace,
    private readonly communication: Communication,
  ) {
    this.causes = findCauses(communication, trace.definitions);
    this.polls = pathsWithRole(trace, 'test');
  }

  find(process: Process, causes: LatestCauses): void {
    const { calls, collectives } = this.communication;
    for (let row = firstRow(collectives, process), end = endRow(collectives, process); row < end; row++) {
      const call = collectives.call[row];
      const cause = this.causes[row];
      if (call === NONE || cause === NONE || this.polls[calls.path[call]]) continue;
      const time = collectives.posted[cause];
      if (time <= calls.enter[call]) continue;
      const pattern = patternOfOperation[collectives.operation[row]];
      // Where the root is unknown, a call that returned before the last member came did not need that member.
      const rooted = pattern === Pattern.lateBroadcast || pattern === Pattern.earlyReduce;
      if (rooted && collectives.root[row] === NONE && time > calls.leave[call]) continue;
      const flags = flagsOfWait(collectives.flags[row]);
      causes.offer(call, time, locationOfRow(collectives, cause), pattern, row, flags, collectives.time[row]);
    }
  }
}
