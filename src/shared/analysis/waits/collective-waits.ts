import { NONE, type Process } from '../../trace/definitions';
import { type CollectiveIndex, type CollectiveOperation, collectiveOperations } from '../../trace/tables';
import type { Input } from '../layer';
import { BARRIER, promisedFlows } from '../matching/data-flow';
import { endRow, firstRow, locationOfRow } from '../matching/rows';
import { LateMembers, lateMemberNeeds, lateMembersLayer } from './late-members';
import type { LatestCauses } from './latest-causes';
import { flagsOfWait } from './message-waits';
import type { Awaited } from './needed-members';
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

const patternsOfLateMembers: Partial<Record<CollectiveOperation, WaitPattern>> = {
  alltoallv: 'waitAtAlltoallv',
  alltoallw: 'waitAtAlltoallv',
  neighbours: 'waitForNeighbours',
  shmem: 'waitAtShmemCollective',
};

/** By `collectives.operation`: the pattern of a wait for a member that only the times show to have been needed. */
const patternOfLateMember = collectiveOperations.map((name) => Pattern[patternsOfLateMembers[name] ?? 'lateMember']);

export const collectiveWaitNeeds = { ...lateMemberNeeds, listedLate: lateMembersLayer };

/** Waits in collectives, blocking or not, a process at a time. */
export class CollectiveWaits {
  private readonly late: LateMembers;

  constructor(private readonly input: Input<typeof collectiveWaitNeeds>) {
    this.late = new LateMembers(input);
  }

  find(process: Process, needed: LatestCauses, lateMembers: LatestCauses): void {
    const { trace, communication, listedLate } = this.input;
    const { calls, collectives, instanceOfCollective } = communication;
    const offer = (causes: LatestCauses, row: CollectiveIndex, cause: Awaited, pattern: number, flags: number) =>
      causes.offer(
        collectives.call.get(row),
        cause.entry,
        locationOfRow(collectives, cause.member),
        pattern,
        row,
        flags,
        collectives.time.get(row),
      );

    for (let row = firstRow(collectives, process), end = endRow(collectives, process); row < end; row++) {
      const call = collectives.call.get(row);
      const instance = instanceOfCollective.get(row);
      if (call === NONE || instance === NONE) continue;
      const { rank } = trace.definitions.locations[process.firstLocation];
      const operation = collectives.operation.get(row);
      const late = this.late.of(row, instance, rank, listedLate);
      if (late) offer(lateMembers, row, late, patternOfLateMember[operation], WaitFlag.inferred);
      const cause = this.late.needed.of(row, instance, rank);
      if (!cause || cause.entry <= calls.enter.get(call)) continue;
      const pattern = patternOfOperation[operation];
      // Where the root is unknown, a call that returned before the last member came did not need that member.
      const rooted = pattern === Pattern.lateBroadcast || pattern === Pattern.earlyReduce;
      if (rooted && collectives.root.get(row) === NONE && cause.entry > calls.leave.get(call)) continue;
      offer(needed, row, cause, pattern, flagsOfWait(collectives.flags.get(row)));
    }
  }
}
