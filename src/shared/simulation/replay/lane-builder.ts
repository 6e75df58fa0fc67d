import type { Communication } from '../../analysis/matching/communication';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { Lane, Signal } from '../core/program';
import type { Changes } from './changes';
import type { Costs } from './costs';
import type { Graph } from './graph';
import type { Handovers } from './handovers';
import { LocalClock, type OnKnot } from './local-clock';
import { Waiting } from './loosened-calls';

/** All that the lanes of one replay are made from. Their time 0 is `origin`. */
export interface Plan {
  communication: Communication;
  graph: Graph;
  handovers: Handovers;
  costs: Costs;
  changes: Changes;
  /** By row of `calls`: its `Waiting`, or null if all wait as measured. */
  waiting: Uint8Array | null;
  origin: Ticks;
}

/** Turns one location into a lane: its posts and its stops in measured order, with its own work between them. */
export class LaneBuilder {
  /** The stalls that the lane keeps, in ticks. */
  stalled = 0;
  private readonly clock: LocalClock;
  /** The next row of each source of posts. */
  private send: number;
  private receive: number;
  private collective: number;
  private handover = 0;
  private readonly handoverPosts: number[];
  /** No post that is still to be made comes before this. */
  private nextPost: Ticks = -Infinity;
  /** What deferred calls wait for. They run side by side, so only the longest overhead and stall count. */
  private deferred = { signals: [] as Signal[], overhead: 0, stall: 0 };

  constructor(
    private readonly plan: Plan,
    private readonly location: LocationIndex,
    private readonly lane: Lane,
    onKnot: OnKnot | null = null,
  ) {
    const { sends, receives, collectives } = plan.communication;
    this.clock = new LocalClock(plan.changes, location, plan.origin, lane, onKnot);
    this.send = sends.first[location];
    this.receive = receives.first[location];
    this.collective = collectives.first[location];
    this.handoverPosts = plan.handovers.posts.of(location);
  }

  build(): this {
    const { location } = this;
    const { communication, graph, handovers, changes, waiting } = this.plan;
    const { calls } = communication;
    const stops = handovers.stops.of(location);
    const { from, time, signal } = handovers.stops.table.rows;
    let next = 0;
    const stopUpTo = (limit: Ticks) => {
      for (; next < stops.length && time[stops[next]] < limit; next++) {
        const stop = stops[next];
        if (!this.approach(from[stop], time[stop], time[stop])) continue;
        this.lane.wait(signal[stop]);
        this.clock.skipTo(time[stop]);
      }
    };
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
      const endsDeferral =
        waiting !== null &&
        (waiting[call] === Waiting.defersLast ||
          (waiting[call] !== Waiting.defers && this.deferred.signals.length > 0));
      if (graph.firstWait[call] === NONE && !endsDeferral) continue;
      stopUpTo(calls.leave.get(call));
      if (graph.firstWait[call] !== NONE) this.stopIn(call);
      if (endsDeferral && this.approach(calls.leave.get(call), calls.leave.get(call))) this.waitForDeferred();
    }
    stopUpTo(Infinity);
    this.postUpTo(Infinity, Infinity);
    this.clock.workUntil(changes.trace.rangeOf(location)?.to ?? -Infinity);
    return this;
  }

  private stopIn(call: number): void {
    const { lane, clock } = this;
    const { communication, graph, costs, changes, waiting } = this.plan;
    const { enter, leave, path } = communication.calls;
    const { signal, next } = graph.waits.rows;
    const isReplayed = this.approach(enter.get(call), leave.get(call));
    const rule = waiting?.[call] ?? Waiting.asMeasured;
    const scale = rule === Waiting.skips ? 0 : changes.scale[path.get(call)];
    costs.look(call, clock.now);
    if (isReplayed && rule === Waiting.asMeasured) lane.work(costs.before * scale);
    else this.deferred.overhead = Math.max(this.deferred.overhead, isReplayed ? costs.before * scale : 0);
    for (let wait = graph.firstWait[call]; wait !== NONE; wait = next[wait]) {
      if (isReplayed && rule === Waiting.asMeasured) lane.wait(signal[wait]);
      else if (isReplayed && rule !== Waiting.skips) this.deferred.signals.push(signal[wait]);
      const forward = graph.forwardOf(signal[wait]);
      if (forward !== NONE) lane.post(forward);
    }
    if (!isReplayed) return;
    const after = changes.scenario.network ? costs.after : clock.stallOf(costs.after, path.get(call), leave.get(call));
    const stall = (after + costs.transfer) * scale;
    if (rule === Waiting.asMeasured) lane.work(stall);
    else this.deferred.stall = Math.max(this.deferred.stall, stall);
    this.stalled += after;
    clock.skipTo(leave.get(call));
  }

  /** Whether the next operation is posted by a call that lasts. The times are those of the next send and receive. */
  private blocksAt(time: Ticks, send: Ticks, receive: Ticks): boolean {
    const { calls, sends, receives, collectives } = this.plan.communication;
    const call =
      time === receive
        ? receives.call.get(this.receive)
        : time === send
          ? sends.call.get(this.send)
          : collectives.call.get(this.collective);
    return calls.enter.get(call) <= time && calls.leave.get(call) > time;
  }

  private waitForDeferred(): void {
    this.lane.work(Math.max(0, this.deferred.overhead - this.deferred.stall));
    for (const signal of this.deferred.signals) this.lane.wait(signal);
    this.lane.work(this.deferred.stall);
    this.deferred = { signals: [], overhead: 0, stall: 0 };
  }

  /** Goes to the start of a stop, unless it ends before the replayed range and so stays as it was. */
  private approach(from: Ticks, to: Ticks, operationsEnd = Infinity): boolean {
    const { range } = this.plan.changes;
    if (to <= range.from) return false;
    const start = Math.max(from, range.from);
    if (this.nextPost <= start || this.nextPost < to) this.postUpTo(start, to, operationsEnd);
    this.clock.workUntil(start);
    if (to > start) this.clock.takeOverNow();
    return true;
  }

  /**
   * Makes the posts that precede a stop. One that lies inside the stop is made at its start. Messages and
   * collectives from `operationsEnd` on wait for the stop even if it has no length, as a kernel does for its launch.
   */
  private postUpTo(start: Ticks, end: Ticks, operationsEnd = Infinity): void {
    const { location, lane, handoverPosts } = this;
    const { communication, graph, handovers, costs, changes } = this.plan;
    const { sends, receives, collectives, sendOfReceive } = communication;
    const endOfReceives = receives.first[location + 1];
    const posts = handovers.posts.table.rows;
    for (;;) {
      while (
        this.receive < endOfReceives &&
        (sendOfReceive.get(this.receive) === NONE || !graph.isRendezvous[sendOfReceive.get(this.receive)])
      )
        this.receive++;
      const send = this.send < sends.first[location + 1] ? sends.posted.get(this.send) : Infinity;
      const receive = this.receive < endOfReceives ? receives.posted.get(this.receive) : Infinity;
      const collective =
        this.collective < collectives.first[location + 1] ? collectives.posted.get(this.collective) : Infinity;
      const handover = this.handover < handoverPosts.length ? posts.time[handoverPosts[this.handover]] : Infinity;
      const operation = Math.min(send, receive, collective);
      this.nextPost = Math.min(operation, handover);
      const time = Math.min(operation < operationsEnd ? operation : Infinity, handover);
      if (time === Infinity || (time > start && time >= end)) return;
      this.clock.workUntil(Math.min(time, start));
      if (changes.levelled.hasTakers && (time === handover ? time < operation : this.blocksAt(time, send, receive)))
        this.clock.takeOverNow();
      if (time === handover) lane.post(posts.signal[handoverPosts[this.handover++]]);
      else if (time === receive) lane.post(sendOfReceive.get(this.receive++));
      else if (time === send) {
        if (time >= changes.range.from) lane.work(costs.postingOf(this.send));
        lane.post(this.send++);
      } else {
        const row = this.collective++;
        if (graph.postOfCollective[row] !== NONE) lane.post(graph.postOfCollective[row]);
        if (graph.postsOf(graph.entryOf(row)) > 0) lane.post(graph.entryOf(row));
      }
    }
  }
}
