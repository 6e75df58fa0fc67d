import type { Trace } from '../../index/trace';
import { type Definitions, NONE, type Rank, type Ticks } from '../../trace/definitions';
import { type CollectiveIndex, OperationFlag } from '../../trace/tables';
import { markPaths } from '../matching/call-roles';
import type { Matches } from '../matching/communication';
import { DataFlow, type Flow, promisedFlows } from '../matching/data-flow';
import type { InstanceIndex } from '../matching/instances';

/**
 * Receives what must have happened before what. An arrival follows all sources since the last `begin`, so a
 * collective of n members takes 2n calls rather than n².
 */
export interface OrderVisitor {
  begin(): void;
  source(rank: Rank, time: Ticks): void;
  arrival(rank: Rank, time: Ticks): void;
}

/** What messages and collectives say of the order of events on different clocks. */
export class HappenedBefore {
  readonly data: DataFlow;
  readonly definitions: Definitions;

  /** Without `trustsInferred`, only the messages whose both ends are recorded count. */
  constructor(
    trace: Trace,
    readonly communication: Matches,
    private readonly trustsInferred = true,
  ) {
    const { definitions } = trace;
    const { flags, call } = communication.collectives;
    this.definitions = definitions;
    // An inferred MPI collective is too unsure to move clocks. Those of NCCL and Gloo were checked by their reader.
    const isChecked = markPaths(trace, ({ paradigm }) => paradigm === 'ccl');
    this.data = new DataFlow(communication.collectives, (row) =>
      flags.get(row) & OperationFlag.inferred
        ? isChecked[communication.calls.path.get(call.get(row))] === 1
        : !communication.instances.hasSizes,
    );
  }

  flowOf(row: CollectiveIndex): Flow | undefined {
    const { operation, communicator } = this.communication.collectives;
    const betweenGroups = this.definitions.communicators[communicator.get(row)]?.remoteMembers;
    return betweenGroups ? undefined : promisedFlows[operation.get(row)];
  }

  visit(visitor: OrderVisitor): void {
    const { sends, receives, sendOfReceive, instances } = this.communication;
    for (const [location, { rank }] of this.definitions.locations.entries()) {
      for (let row = receives.first[location], end = receives.first[location + 1]; row < end; row++) {
        const send = sendOfReceive.get(row);
        if (send === NONE || receives.peer.get(row) === rank) continue;
        if (!this.trustsInferred && receives.flags.get(row) & OperationFlag.inferred) continue;
        visitor.begin();
        visitor.source(receives.peer.get(row), sends.time.get(send));
        visitor.arrival(rank, receives.time.get(row));
      }
    }
    for (let instance = 0; instance < instances.length; instance++) this.visitCollective(visitor, instance);
  }

  private visitCollective(visitor: OrderVisitor, instance: InstanceIndex): void {
    const { instances } = this.communication;
    const [members, ranks] = [instances.membersOf(instance), instances.ranksOf(instance)];
    const { posted, time, root } = this.communication.collectives;
    const flow = members.length > 1 && this.flowOf(members[0]);
    if (!flow) return;
    visitor.begin();
    for (let member = 0; member < members.length; member++) {
      const row = members[member];
      const rank = ranks[member];
      if (flow === 'prefix' && this.data.takes(row)) visitor.arrival(rank, time.get(row));
      if (flow === 'fromRoot' ? rank === root.get(row) : this.data.gives(row)) visitor.source(rank, posted.get(row));
    }
    if (flow === 'prefix') return;
    for (let member = 0; member < members.length; member++) {
      const row = members[member];
      const rank = ranks[member];
      if (flow === 'toRoot' ? rank === root.get(row) : this.data.takes(row)) visitor.arrival(rank, time.get(row));
    }
  }
}
