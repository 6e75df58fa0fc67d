import { markPaths } from '../../analysis/matching/call-roles';
import type { Communication } from '../../analysis/matching/communication';
import type { Trace } from '../../index/trace';
import { type Definitions, NONE, type Ticks } from '../../trace/definitions';
import { collectiveTime, countsEachMember, flowOfOperation } from '../collectives';
import type { Signal } from '../core/program';
import { type Link, linkAcross, linkBetween, type Machine, overheadOf, streamingTime } from '../machine';
import { CallModel, type Fit } from './fit';
import type { Graph } from './graph';
import { costOn } from './lines';

/** What communication costs in a replay, in ticks. */
export interface Costs {
  delayOf(signal: Signal): number;
  /** Sets what a call costs `before` and `after` its waiting. */
  look(call: number, enter: Ticks): void;
  before: number;
  after: number;
  /** What follows its waiting too, but is no stall. */
  transfer: number;
  /** What posting a send costs, besides the measured time that the replay keeps. */
  postingOf(send: number): number;
}

/** The calls of NCCL and its like keep the transfer time that was measured, since they seldom record their sizes. */
export class FittedCosts implements Costs {
  before = 0;
  after = 0;
  transfer = 0;
  private readonly model: CallModel;
  /** By call path. */
  private readonly isMeasured: Uint8Array;

  constructor(
    trace: Trace,
    private readonly communication: Communication,
    private readonly graph: Graph,
    private readonly fit: Fit,
  ) {
    this.model = new CallModel(trace, communication.calls, graph, fit);
    this.isMeasured = markPaths(trace, ({ paradigm }) => paradigm === 'ccl');
  }

  delayOf(signal: Signal): number {
    if (this.isMeasured[this.communication.calls.path.get(this.graph.callOf(signal))]) return 0;
    return costOn(this.fit.transfers, this.graph.kindOf(signal), this.graph.bytesOf(signal));
  }

  look(call: number, enter: Ticks): void {
    const { graph } = this;
    const { path, leave } = this.communication.calls;
    this.before = this.after = this.transfer = 0;
    if (this.isMeasured[path.get(call)]) {
      let ready = enter;
      for (let wait = graph.firstWait[call]; wait !== NONE; wait = graph.waits.rows.next[wait])
        ready = Math.max(ready, graph.readyOf(graph.waits.rows.signal[wait]));
      this.transfer = Math.max(0, leave.get(call) - ready);
      return;
    }
    this.model.look(call, enter);
    this.before = this.model.overhead;
    this.after = this.model.stall;
  }

  postingOf(): number {
    return 0;
  }
}

/** Nothing of the measured time in MPI remains. */
export class MachineCosts implements Costs {
  readonly before = 0;
  readonly transfer = 0;
  after = 0;
  private readonly ticksPerSecond: number;
  private readonly links: Link[];
  private readonly definitions: Definitions;

  constructor(
    { definitions }: Trace,
    private readonly communication: Communication,
    private readonly graph: Graph,
    private readonly machine: Machine,
  ) {
    this.ticksPerSecond = definitions.ticksPerSecond;
    this.links = definitions.communicators.map(({ members }) => linkAcross(machine, members));
    this.definitions = definitions;
  }

  delayOf(signal: Signal): number {
    const { sends } = this.communication;
    if (signal >= sends.length) return this.graph.kindOf(signal) === NONE ? 0 : this.ofCollective(signal);
    const link = this.linkOf(signal);
    return (link.latency + streamingTime(link, sends.bytes.get(signal))) * this.ticksPerSecond;
  }

  look(call: number): void {
    const { sends, receives, receiveOfSend } = this.communication;
    const { signal, next } = this.graph.waits.rows;
    this.after = 0;
    for (let wait = this.graph.firstWait[call]; wait !== NONE; wait = next[wait]) {
      const own = signal[wait];
      if (this.graph.kindOf(own) === NONE) this.after += this.ofCollective(own);
      else if (own < sends.length && receives.call.get(receiveOfSend.get(own)) === call)
        this.after += this.postingOf(own);
    }
  }

  postingOf(send: number): number {
    return overheadOf(this.linkOf(send)) * this.ticksPerSecond;
  }

  private linkOf(send: number): Link {
    const { sends, receives, receiveOfSend } = this.communication;
    const receive = receiveOfSend.get(send);
    return linkBetween(
      this.machine,
      sends.peer.get(send),
      receive === NONE ? sends.peer.get(send) : receives.peer.get(receive),
    );
  }

  private ofCollective(signal: Signal): number {
    const { sends, collectives, instances, instanceOfCollective } = this.communication;
    const row = (signal - sends.length) % collectives.length;
    const instance = instanceOfCollective.get(row);
    const members = instances.sizeOf(instance);
    const operation = collectives.operation.get(row);
    const isRooted = flowOfOperation[operation].endsWith('Root');
    const blocks = !isRooted && countsEachMember(this.definitions, operation) ? members : 1;
    const link = this.links[collectives.communicator.get(row)] ?? linkBetween(this.machine, 0, members - 1);
    return collectiveTime(link, operation, members, this.graph.bytesOf(signal) / blocks) * this.ticksPerSecond;
  }
}
