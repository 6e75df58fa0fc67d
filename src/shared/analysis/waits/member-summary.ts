import { type Definitions, NONE, type Rank } from '../../trace/definitions';
import type { Table } from '../../trace/table';
import type { CollectiveIndex } from '../../trace/tables';
import { definePartedLayer } from '../layer';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { DataFlow, promisedFlows } from '../matching/data-flow';
import { InstanceSummary } from '../matching/instance-summary';
import type { InstanceIndex } from '../matching/instances';
import { latestEntryFor } from './evidence';
import { flagsOfWait } from './message-waits';

/** Members are rows of `collectives`. Of those that entered together, the lowest counts as the last. */
const memberSchema = {
  /** The last to enter of those that others need, or NONE. The remote side of an inter-communicator has its own. */
  giver: 'i32',
  giverEntry: 'f64',
  remoteGiver: 'i32',
  remoteGiverEntry: 'f64',
  /** The last of all to enter. */
  last: 'i32',
  lastEntry: 'f64',
  /** The first exit of a member that takes data, and the least `latestEntryFor` of any. */
  takerExit: 'f64',
  leastLatestEntry: 'f64',
} as const;

/** By instance. */
export type MemberSummary = Table<typeof memberSchema>;

const summary = new InstanceSummary(memberSchema, (into, at, from, row) => {
  if (from.giverEntry[row] > into.giverEntry[at]) {
    into.giver[at] = from.giver[row];
    into.giverEntry[at] = from.giverEntry[row];
  }
  if (from.remoteGiverEntry[row] > into.remoteGiverEntry[at]) {
    into.remoteGiver[at] = from.remoteGiver[row];
    into.remoteGiverEntry[at] = from.remoteGiverEntry[row];
  }
  if (from.lastEntry[row] > into.lastEntry[at]) {
    into.last[at] = from.last[row];
    into.lastEntry[at] = from.lastEntry[row];
  }
  into.takerExit[at] = Math.min(into.takerExit[at], from.takerExit[row]);
  into.leastLatestEntry[at] = Math.min(into.leastLatestEntry[at], from.leastLatestEntry[row]);
});

export const Side = { only: 0, local: 1, remote: 2 } as const;

/** What MPI says of a member of a collective: whether others need it, and whether it needs them. */
export class MemberRoles {
  /** All members are taken to have data if the tracer records no sizes, or not the collective itself. */
  readonly data: DataFlow;
  private readonly remoteRanks = new Map<number, Set<Rank>>();

  constructor(
    private readonly communication: Communication,
    private readonly definitions: Definitions,
  ) {
    const { collectives, instances } = communication;
    this.data = new DataFlow(
      collectives,
      (row) => !instances.hasSizes || flagsOfWait(collectives.flags.get(row)) !== 0,
    );
  }

  sideOf(row: CollectiveIndex, rank: Rank): number {
    const communicator = this.communication.collectives.communicator.get(row);
    const remoteMembers = this.definitions.communicators[communicator]?.remoteMembers;
    if (!remoteMembers) return Side.only;
    const remote = this.remoteRanks.get(communicator) ?? new Set(remoteMembers);
    this.remoteRanks.set(communicator, remote);
    return remote.has(rank) ? Side.remote : Side.local;
  }

  isNeeded(row: CollectiveIndex, instance: InstanceIndex, rank: Rank, side: number): boolean {
    const { instances } = this.communication;
    return this.isRooted('fromRoot', instance, side) ? rank === instances.root[instance] : this.data.gives(row);
  }

  needs(row: CollectiveIndex, instance: InstanceIndex, rank: Rank, side: number): boolean {
    const { instances } = this.communication;
    return this.isRooted('toRoot', instance, side) ? rank === instances.root[instance] : this.data.takes(row);
  }

  /** Where the root is unknown, any member may be it. */
  private isRooted(flow: 'fromRoot' | 'toRoot', instance: InstanceIndex, side: number): boolean {
    const { operation, root } = this.communication.instances;
    return (
      promisedFlows[operation[instance]] === flow &&
      (side !== Side.only || this.definitions.processes[root[instance]] !== undefined)
    );
  }
}

export const memberSummaryLayer = definePartedLayer({
  name: 'memberSummary',
  needs: { communication: communicationLayer },
  stored: true,
  computePart({ trace: { definitions }, communication, storage }, part) {
    const { collectives } = communication;
    const roles = new MemberRoles(communication, definitions);
    return summary.ofPart(communication, part, storage, (into, at, row, instance, location) => {
      const { rank } = definitions.locations[location];
      const entry = collectives.posted.get(row);
      const side = roles.sideOf(row, rank);
      const isNeeded = roles.isNeeded(row, instance, rank, side);
      const isGiver = isNeeded && side !== Side.remote;
      const isRemoteGiver = isNeeded && side === Side.remote;
      into.giver[at] = isGiver ? row : NONE;
      into.giverEntry[at] = isGiver ? entry : -Infinity;
      into.remoteGiver[at] = isRemoteGiver ? row : NONE;
      into.remoteGiverEntry[at] = isRemoteGiver ? entry : -Infinity;
      into.last[at] = row;
      into.lastEntry[at] = entry;
      into.takerExit[at] = roles.data.takes(row) ? collectives.time.get(row) : Infinity;
      into.leastLatestEntry[at] = latestEntryFor(collectives, row);
    });
  },
  join: (parts, { communication, storage }) => summary.join(parts, communication, storage),
});
