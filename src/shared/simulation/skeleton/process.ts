import { InputError } from '../../base/input-error';
import { formatNumber } from '../../text/format';
import { NONE, type Rank } from '../../trace/definitions';
import { RequestKind } from '../../trace/tables';
import { collectiveTime, flowOfOperation } from '../collectives';
import type { Lane, Signal } from '../core/program';
import { type Link, linkBetween, overheadOf, streamingTime } from '../machine';
import type { Channel } from './mailboxes';
import type { Observer, Pending } from './observer';
import type { Group, World } from './world';

interface Partner {
  link: Link;
  outgoing: Channel;
  incoming: Channel;
}

/** It also ends a skeleton that loops without end. */
export const MOST_CALLS = 200_000_000;
/** A run is judged by one part in this many of its ranks, so that a refusal is quick. */
export const SAMPLE = 16;

/** The MPI library of one rank: it turns calls into the work, posts and waits of a lane. */
export class Process {
  calls = 0;
  private readonly partners = new Map<Rank, Partner>();
  /** The first `begun` are those since none was open. Their requests count from `firstRequest`. */
  private readonly records: Pending[] = [];
  private begun = 0;
  private open = 0;
  private firstRequest = 0;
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
    const { lane } = this;
    const { signals, mailboxes, setup } = this.world;
    const { link, outgoing: channel } = this.partner(to);
    const isEager = !synchronous && bytes <= setup.machine.network.eagerLimit;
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
    const channel = this.partner(from).incoming;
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

  pendingOf(request: number): Pending {
    const pending = this.records[request - this.firstRequest];
    if (!pending?.isOpen || pending.request !== request)
      throw new InputError(`Request ${request} is not open: wait once for each result of isend or irecv.`);
    return pending;
  }

  complete(pending: Pending): void {
    if (pending.waits) {
      this.observer?.block(pending);
      this.lane.wait(pending.signal);
    }
    if (pending.kind === RequestKind.receive) this.lane.work(overheadOf(this.partner(pending.peer).link));
    this.observer?.complete(pending);
    pending.isOpen = false;
    if (--this.open > 0) return;
    this.firstRequest += this.begun;
    this.begun = 0;
  }

  finish(): void {
    if (this.open > 0) throw new InputError('It ends with open requests; wait for each of them.');
    this.world.mailboxes.close(this.rank);
  }

  private partner(peer: Rank): Partner {
    let partner = this.partners.get(peer);
    if (!partner) {
      const { rank, world } = this;
      const [outgoing, incoming] = [world.mailboxes.channel(rank, peer), world.mailboxes.channel(peer, rank)];
      partner = { link: linkBetween(world.setup.machine, rank, peer), outgoing, incoming };
      this.partners.set(peer, partner);
    }
    return partner;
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
    const request = blocking ? NONE : this.firstRequest + this.begun;
    this.records[this.begun] ??= { kind, isOpen: true, request, signal, waits, group, peer, tag, bytes };
    const pending = this.records[this.begun++];
    this.open++;
    pending.isOpen = true;
    pending.kind = kind;
    pending.request = request;
    pending.signal = signal;
    pending.waits = waits;
    pending.group = group;
    pending.peer = peer;
    pending.tag = tag;
    pending.bytes = bytes;
    this.observer?.begin(pending);
    return pending;
  }
}

export function tooLarge(): InputError {
  const limit = formatNumber(MOST_CALLS);
  return new InputError(
    `The run would make more than ${limit} calls, which is the limit; use fewer ranks or iterations.`,
  );
}
