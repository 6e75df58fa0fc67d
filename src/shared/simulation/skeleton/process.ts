import { InputError } from '../../input-error';
import { NONE, type Rank } from '../../trace/definitions';
import { RequestKind } from '../../trace/tables';
import { collectiveTime, flowOfOperation } from '../collectives';
import type { Lane, Signal } from '../core/program';
import { linkBetween, overheadOf, streamingTime } from '../machine';
import type { Group, World } from './world';

/** A begun operation. Records are reused once they are complete. */
export interface Pending {
  kind: number;
  /** NONE for a blocking call. */
  request: number;
  signal: Signal;
  /** Whether completing it waits for the signal. */
  waits: boolean;
  group: Group;
  /** In the whole run. The root of a collective, or NONE. */
  peer: Rank;
  /** The operation of a collective. */
  tag: number;
  bytes: number;
}

/** Is told what a rank does, in the second pass. */
export interface Observer {
  enter(region: number): void;
  leave(): void;
  begin(operation: Pending): void;
  /** Just before the rank waits. */
  block(operation: Pending): void;
  complete(operation: Pending): void;
}

/** It also ends a skeleton that loops without end. */
export const MOST_CALLS = 200_000_000;
/** A run is judged by one part in this many of its ranks, so that a refusal is quick. */
export const SAMPLE = 16;

/** The MPI library of one rank: it turns calls into the work, posts and waits of a lane. */
export class Process {
  calls = 0;
  private readonly open = new Map<number, Pending>();
  private readonly spare: Pending[] = [];
  private requests = 0;
  /** Under LogGP, fires when the next message may be sent. */
  private gap: Signal = NONE;

  constructor(
    readonly world: World,
    readonly rank: Rank,
    readonly lane: Lane,
    private readonly observer: Observer | null,
  ) {}

  enter(name: string): void {
    if (++this.calls * Math.min(this.world.setup.ranks, SAMPLE) > MOST_CALLS) throw tooLarge();
    const region = this.world.region(name);
    this.observer?.enter(region);
  }

  leave(): void {
    this.observer?.leave();
  }

  send(group: Group, to: Rank, bytes: number, tag: number, blocking: boolean, synchronous = false): Pending {
    const { lane, rank } = this;
    const { signals, mailboxes, setup } = this.world;
    const link = linkBetween(setup.machine, rank, to);
    const isEager = !synchronous && bytes <= setup.machine.network.eagerLimit;
    const channel = mailboxes.channel(rank, to);
    const end = mailboxes.take(channel.receives, group.index, tag);
    const signal = end === NONE ? signals.add(0, 0) : mailboxes.ends.rows.signal[end];
    signals.set(signal, isEager ? 1 : 2, link.latency + streamingTime(link, bytes));
    if (end === NONE) mailboxes.put(channel.sends, group.index, tag, signal, NONE, isEager);
    else if (isEager) lane.withdraw(mailboxes.ends.rows.operation[end]);

    const pending = this.begin(RequestKind.send, blocking, signal, !isEager, group, to, tag, bytes);
    if (link.logGP) {
      if (this.gap !== NONE) lane.wait(this.gap);
      this.gap = signals.add(1, link.logGP.gap + streamingTime(link, bytes));
      lane.post(this.gap);
      lane.work(link.logGP.overhead);
    }
    lane.post(signal);
    return pending;
  }

  receive(group: Group, from: Rank, tag: number, blocking: boolean): Pending {
    const { signals, mailboxes } = this.world;
    const channel = mailboxes.channel(from, this.rank);
    const end = mailboxes.take(channel.sends, group.index, tag);
    const signal = end === NONE ? signals.add(2, 0) : mailboxes.ends.rows.signal[end];
    // Only the send decides whether this post counts, and its rank may be yet to come.
    if (end === NONE) mailboxes.put(channel.receives, group.index, tag, signal, this.lane.post(signal), false);
    else if (!mailboxes.ends.rows.isEager[end]) this.lane.post(signal);
    return this.begin(RequestKind.receive, blocking, signal, true, group, from, tag, 0);
  }

  /** `member` and `root` are ranks in the group, and `count` is how many collectives this rank has called on it. */
  collective(
    group: Group,
    member: number,
    count: number,
    operation: number,
    root: number,
    bytes: number,
    blocking: boolean,
  ): Pending {
    const { lane } = this;
    const flow = flowOfOperation[operation];
    const first = this.world.collective(group, count, this.rank, operation, root, bytes);
    const signal = flow === 'prefix' ? first + Math.max(0, member - 1) : first;
    const waits = flow === 'all' || flow === 'fromRoot' || (flow === 'toRoot' && member === root);
    const pending = this.begin(
      RequestKind.collective,
      blocking,
      signal,
      waits,
      group,
      group.members[root] ?? NONE,
      operation,
      bytes,
    );
    if (flow === 'prefix') {
      this.observer?.block(pending);
      if (member > 0) lane.wait(signal);
      lane.post(first + member);
      lane.work(collectiveTime(group.link, operation, group.members.length, bytes));
    } else if (flow !== 'fromRoot' || member === root) lane.post(signal);
    return pending;
  }

  /** A request that is still open, which it then no longer is. */
  take(request: number): Pending {
    const pending = this.open.get(request);
    if (!pending) throw new InputError(`Request ${request} is not open: wait once for each result of isend or irecv.`);
    this.open.delete(request);
    return pending;
  }

  complete(pending: Pending): void {
    if (pending.waits) {
      this.observer?.block(pending);
      this.lane.wait(pending.signal);
    }
    if (pending.kind === RequestKind.receive)
      this.lane.work(overheadOf(linkBetween(this.world.setup.machine, this.rank, pending.peer)));
    this.observer?.complete(pending);
    this.spare.push(pending);
  }

  finish(): void {
    if (this.open.size > 0) throw new InputError('It ends with open requests; wait for each of them.');
    this.world.mailboxes.close(this.rank);
  }

  private begin(
    kind: number,
    blocking: boolean,
    signal: Signal,
    waits: boolean,
    group: Group,
    peer: Rank,
    tag: number,
    bytes: number,
  ): Pending {
    const request = blocking ? NONE : this.requests++;
    const pending = this.spare.pop() ?? { kind, request, signal, waits, group, peer, tag, bytes };
    pending.kind = kind;
    pending.request = request;
    pending.signal = signal;
    pending.waits = waits;
    pending.group = group;
    pending.peer = peer;
    pending.tag = tag;
    pending.bytes = bytes;
    if (!blocking) this.open.set(request, pending);
    this.observer?.begin(pending);
    return pending;
  }
}

export function tooLarge(): InputError {
  const limit = MOST_CALLS.toLocaleString('en-US');
  return new InputError(
    `The run would make more than ${limit} calls, which is the limit; use fewer ranks or iterations.`,
  );
}
