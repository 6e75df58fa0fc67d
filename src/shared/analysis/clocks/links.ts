import { type Definitions, NONE, type Rank, type Ticks } from '../../trace/definitions';
import { type CollectiveOperation, collectiveOperations, OperationFlag } from '../../trace/tables';
import type { Matches } from '../matching/communication';

/**
 * Receives what must have happened before what. An arrival follows all sources since the last `begin`, so a
 * collective of n members takes 2n calls rather than n².
 */
export interface LinkSink {
  begin(): void;
  source(rank: Rank, time: Ticks): void;
  arrival(rank: Rank, time: Ticks): void;
}

export type Flow = 'allToAll' | 'fromRoot' | 'toRoot' | 'upwards';

/** The others promise no order, or move data between only some pairs. */
const flows: Partial<Record<CollectiveOperation, Flow>> = {
  barrier: 'allToAll',
  allreduce: 'allToAll',
  allgather: 'allToAll',
  allgatherv: 'allToAll',
  alltoall: 'allToAll',
  reduceScatter: 'allToAll',
  reduceScatterBlock: 'allToAll',
  bcast: 'fromRoot',
  scatter: 'fromRoot',
  scatterv: 'fromRoot',
  reduce: 'toRoot',
  gather: 'toRoot',
  gatherv: 'toRoot',
  scan: 'upwards',
  exscan: 'upwards',
};

const BARRIER = collectiveOperations.indexOf('barrier');

/** Messages and collectives as links between the clocks of processes. */
export class Links {
  readonly rankOfCollective: Int32Array;
  private readonly hasSizes: boolean;

  constructor(
    readonly definitions: Definitions,
    readonly communication: Matches,
  ) {
    const { first, length, sent } = communication.collectives;
    this.hasSizes = sent.some((bytes) => bytes > 0);
    this.rankOfCollective = new Int32Array(length);
    for (const [location, { rank }] of definitions.locations.entries())
      this.rankOfCollective.fill(rank, first[location], first[location + 1]);
  }

  /** By row of `collectives`. */
  flowOf(row: number): Flow | undefined {
    const { operation, communicator } = this.communication.collectives;
    const betweenGroups = this.definitions.communicators[communicator[row]]?.remoteMembers;
    return betweenGroups ? undefined : flows[collectiveOperations[operation[row]]];
  }

  /** Nobody has to wait for a member without data. */
  gives(row: number): boolean {
    return this.communication.collectives.sent[row] > 0 || this.bindsWithoutData(row);
  }

  takes(row: number): boolean {
    return this.communication.collectives.received[row] > 0 || this.bindsWithoutData(row);
  }

  visit(sink: LinkSink): void {
    const { sends, receives, sendOfReceive, instances } = this.communication;
    for (const [location, { rank }] of this.definitions.locations.entries()) {
      for (let row = receives.first[location], end = receives.first[location + 1]; row < end; row++) {
        const send = sendOfReceive[row];
        if (send === NONE || receives.peer[row] === rank) continue;
        sink.begin();
        sink.source(receives.peer[row], sends.time[send]);
        sink.arrival(rank, receives.time[row]);
      }
    }
    for (let instance = 0; instance < instances.length; instance++)
      this.visitCollective(sink, instances.first[instance], instances.first[instance + 1]);
  }

  /** Where the tracer records no sizes, all members are taken to have data. An inferred one is too unsure to move clocks. */
  private bindsWithoutData(row: number): boolean {
    const { operation, flags } = this.communication.collectives;
    return operation[row] === BARRIER || (!this.hasSizes && !(flags[row] & OperationFlag.inferred));
  }

  private visitCollective(sink: LinkSink, first: number, end: number): void {
    const { members } = this.communication.instances;
    const { posted, time, root } = this.communication.collectives;
    const flow = end - first > 1 && this.flowOf(members[first]);
    if (!flow) return;
    sink.begin();
    for (let member = first; member < end; member++) {
      const row = members[member];
      const rank = this.rankOfCollective[row];
      if (flow === 'upwards' && this.takes(row)) sink.arrival(rank, time[row]);
      if (flow === 'fromRoot' ? rank === root[row] : this.gives(row)) sink.source(rank, posted[row]);
    }
    if (flow === 'upwards') return;
    for (let member = first; member < end; member++) {
      const row = members[member];
      const rank = this.rankOfCollective[row];
      if (flow === 'toRoot' ? rank === root[row] : this.takes(row)) sink.arrival(rank, time[row]);
    }
  }
}
