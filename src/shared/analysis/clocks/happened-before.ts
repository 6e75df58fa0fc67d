import type { Trace } from '../../index/trace';
import { type Definitions, type LocationIndex, NONE, type Rank, type Ticks } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { type CollectiveIndex, OperationFlag } from '../../trace/tables';
import { markPaths } from '../matching/call-roles';
import type { Matches } from '../matching/communication';
import { DataFlow, type Flow, promisedFlows } from '../matching/data-flow';
import type { InstanceIndex } from '../matching/instances';

/**
 * Receives what must have happened before what in one collective. An arrival follows all sources so far, so n members
 * take 2n calls rather than n².
 */
export interface OrderVisitor {
  source(rank: Rank, time: Ticks): void;
  arrival(rank: Rank, time: Ticks): void;
}

/** One location's ends of its messages, each with the rank and the time of the other end. Valid until the next call. */
export interface Links {
  length: number;
  time: Float64Array;
  peer: Int32Array;
  peerTime: Float64Array;
}

/** What messages and collectives say of the order of events on different clocks. */
export class HappenedBefore {
  readonly data: DataFlow;
  readonly definitions: Definitions;
  private readonly windows;
  private peerTime = new Float64Array(0);

  /** Without `trustsInferred`, only the messages whose both ends are recorded count. */
  constructor(
    trace: Trace,
    readonly communication: Matches,
    private readonly trustsInferred = true,
  ) {
    const { calls, sends, receives, collectives, instances, receiveOfSend, sendOfReceive } = communication;
    this.definitions = trace.definitions;
    // An inferred MPI collective is too unsure to move clocks. Those of NCCL and Gloo were checked by their reader.
    let isChecked: Uint8Array | undefined;
    this.data = new DataFlow(collectives, (row) => {
      if (!(collectives.flags.get(row) & OperationFlag.inferred)) return !instances.hasSizes;
      isChecked ??= markPaths(trace, ({ paradigm }) => paradigm === 'ccl');
      return isChecked[calls.path.get(collectives.call.get(row))] === 1;
    });
    this.windows = {
      sends: new RowWindow({ time: sends.time, peer: sends.peer, partner: receiveOfSend }),
      receives: new RowWindow({ time: receives.time, peer: receives.peer, partner: sendOfReceive }),
    };
  }

  linksOf(location: LocationIndex, side: 'sends' | 'receives'): Links {
    const { sends, receives } = this.communication;
    const isSender = side === 'sends';
    const { first } = isSender ? sends : receives;
    const otherTime = (isSender ? receives : sends).time;
    const { rank } = this.definitions.locations[location];
    const [from, rows] = [first[location], first[location + 1] - first[location]];
    const { time, peer, partner } = this.windows[side].moveTo(from, from + rows);
    if (this.peerTime.length < rows) this.peerTime = new Float64Array(time.length);
    const { peerTime, trustsInferred } = this;
    let length = 0;
    for (let row = 0; row < rows; row++) {
      if (partner[row] === NONE || peer[row] === rank) continue;
      if (!trustsInferred && receives.flags.get(isSender ? partner[row] : from + row) & OperationFlag.inferred)
        continue;
      time[length] = time[row];
      peer[length] = peer[row];
      peerTime[length++] = otherTime.get(partner[row]);
    }
    return { length, time, peer, peerTime };
  }

  /** Of a row of a matched collective. */
  flowOf(row: CollectiveIndex, instance: InstanceIndex): Flow | undefined {
    const { collectives, instances } = this.communication;
    const betweenGroups = this.definitions.communicators[collectives.communicator.get(row)]?.remoteMembers;
    return betweenGroups || instances.sizeOf(instance) < 2 ? undefined : promisedFlows[instances.operation[instance]];
  }

  /** Whether others cannot end before this member has entered. */
  isSource(row: CollectiveIndex, rank: Rank, flow: Flow): boolean {
    return flow === 'fromRoot' ? rank === this.communication.collectives.root.get(row) : this.data.gives(row);
  }

  /** Whether this member cannot end before others have entered. */
  isArrival(row: CollectiveIndex, rank: Rank, flow: Flow): boolean {
    return flow === 'toRoot' ? rank === this.communication.collectives.root.get(row) : this.data.takes(row);
  }

  visit(instance: InstanceIndex, visitor: OrderVisitor): void {
    const { instances, collectives } = this.communication;
    const { posted, time } = collectives;
    const [members, ranks] = [instances.membersOf(instance), instances.ranksOf(instance)];
    const flow = this.flowOf(members[0], instance);
    if (!flow) return;
    const arrive = (member: number) => {
      if (this.isArrival(members[member], ranks[member], flow))
        visitor.arrival(ranks[member], time.get(members[member]));
    };
    for (let member = 0; member < members.length; member++) {
      if (flow === 'prefix') arrive(member);
      if (this.isSource(members[member], ranks[member], flow))
        visitor.source(ranks[member], posted.get(members[member]));
    }
    if (flow !== 'prefix') for (let member = 0; member < members.length; member++) arrive(member);
  }
}
