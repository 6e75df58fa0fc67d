import { markPaths } from '../../analysis/matching/call-roles';
import type { Communication } from '../../analysis/matching/communication';
import { gridNeighbours } from '../../analysis/matching/grid-neighbours';
import { hasUnknownMembers, NEIGHBOURS } from '../../analysis/matching/infer-collectives';
import { locationOfRow } from '../../analysis/matching/rows';
import { latestEntryFor } from '../../analysis/waits/evidence';
import { firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import { allocateTable, GrowingTable } from '../../trace/table';
import type { CallIndex, CollectiveIndex } from '../../trace/tables';
import { OperationFlag } from '../../trace/tables';
import { flowOfOperation } from '../collectives';
import type { Signal } from '../core/program';

/** Signals of one kind cost the same for each byte. Messages have the first kinds, and collectives those after them. */
export const messageKind = (isRemote: boolean, isRendezvous: boolean) => (isRemote ? 2 : 0) + (isRendezvous ? 1 : 0);
const MESSAGE_KINDS = 4;

const signalSchema = { ready: 'f64', bytes: 'f64', kind: 'i32', posts: 'i32', forward: 'i32' } as const;

/** Which sends wait for their receive. */
export interface Protocol {
  eagerLimit: number;
  /** Rows of `sends` that did so in the measured run, or null to leave that run's MPI library behind. */
  blocked: Int32Array | null;
}

/**
 * The messages and collectives of a trace as signals. A message's signal is its row of `sends`. A collective's is
 * `sends.length` plus a row of `collectives`: that of its first member, or in a scan each member's own. After
 * those comes one for the entry of each member.
 *
 * It keeps only dependencies that the measured run obeyed, so they form no circle.
 */
export class Graph {
  /** The number of signals. */
  readonly length: number;
  /** Those after the messages, counted from there. Messages are too many for a table, and need none. */
  private readonly signals;
  /** By row of `sends`. */
  private readonly kindOfSend: Uint8Array;
  readonly isRendezvous: Uint8Array;
  /** By row of `collectives`: the signal that it posts, or NONE. */
  readonly postOfCollective: Int32Array;
  /** By row of `calls`: the first of its `waits`, a linked list. */
  readonly firstWait: Int32Array;
  readonly waits: GrowingTable<{ signal: 'i32'; next: 'i32' }>;
  kinds = MESSAGE_KINDS;
  private neighbours: Rank[][] | undefined;

  constructor(
    private readonly trace: Trace,
    private readonly communication: Communication,
    protocol: Protocol,
  ) {
    const { calls, sends, collectives } = communication;
    this.length = sends.length + 2 * collectives.length;
    this.signals = allocateTable(signalSchema, 2 * collectives.length);
    this.signals.forward.fill(NONE);
    this.kindOfSend = new Uint8Array(sends.length);
    this.isRendezvous = new Uint8Array(sends.length);
    this.postOfCollective = new Int32Array(collectives.length).fill(NONE);
    this.firstWait = new Int32Array(calls.length).fill(NONE);
    this.waits = new GrowingTable({ signal: 'i32', next: 'i32' }, sends.length + collectives.length);
    this.addMessages(protocol);
    this.addCollectives(protocol.blocked !== null);
  }

  /** When its last post was measured. */
  readyOf(signal: Signal): Ticks {
    const { sends, receives, receiveOfSend } = this.communication;
    if (signal >= sends.length) return this.signals.ready[signal - sends.length];
    const posted = sends.posted.get(signal);
    return this.isRendezvous[signal] ? Math.max(posted, receives.posted.get(receiveOfSend.get(signal))) : posted;
  }

  /** A call that waits for it, or NONE. */
  callOf(signal: Signal): CallIndex {
    const { sends, receives, receiveOfSend, collectives } = this.communication;
    return signal < sends.length
      ? receives.call.get(receiveOfSend.get(signal))
      : collectives.call.get((signal - sends.length) % collectives.length);
  }

  bytesOf(signal: Signal): number {
    const { sends } = this.communication;
    return signal < sends.length ? sends.bytes.get(signal) : this.signals.bytes[signal - sends.length];
  }

  /** A signal of kind NONE has no delay. */
  kindOf(signal: Signal): number {
    const { length } = this.kindOfSend;
    return signal < length ? this.kindOfSend[signal] : this.signals.kind[signal - length];
  }

  postsOf(signal: Signal): number {
    const { length } = this.isRendezvous;
    return signal < length ? 1 + this.isRendezvous[signal] : this.signals.posts[signal - length];
  }

  /** The signal to post after waiting for this one, or NONE. */
  forwardOf(signal: Signal): Signal {
    const { length } = this.kindOfSend;
    return signal < length ? NONE : this.signals.forward[signal - length];
  }

  private addMessages({ eagerLimit, blocked }: Protocol): void {
    const { calls, sends, receives, receiveOfSend } = this.communication;
    const { kindOfSend, isRendezvous } = this;
    const nodes = Int32Array.from(this.trace.definitions.processes, ({ node }) => node);
    const synchronous = markPaths(this.trace, ({ name, role }) => role === 'send' && /ssend/i.test(name));
    for (const send of blocked ?? []) isRendezvous[send] = 1;
    for (let send = 0; send < sends.length; send++) {
      const receive = receiveOfSend.get(send);
      const call = sends.call.get(send);
      if (receive === NONE) continue;
      const couldBlock = call !== NONE && calls.leave.get(call) >= receives.posted.get(receive);
      const blocks =
        isRendezvous[send] === 1 ||
        (couldBlock && (sends.bytes.get(send) > eagerLimit || synchronous[calls.path.get(call)] === 1));
      isRendezvous[send] = blocks ? 1 : 0;
      kindOfSend[send] = messageKind(nodes[sends.peer.get(send)] !== nodes[receives.peer.get(receive)], blocks);
      this.addWait(receives.call.get(receive), send);
      if (blocks) this.addWait(call, send);
    }
  }

  private addCollectives(keepsAlgorithm: boolean): void {
    const { calls, sends, collectives, instances } = this.communication;
    const { signals } = this;
    const { locations } = this.trace.definitions;
    const manages = markPaths(this.trace, ({ role }) => role === 'management');
    const kinds = new Map<number, number>();
    const isRoot = (row: number) =>
      collectives.root.get(row) !== NONE &&
      collectives.root.get(row) === locations[locationOfRow(collectives, row)].rank;
    for (let instance = 0; instance < instances.length; instance++) {
      const members = instances.membersOf(instance);
      const operation = collectives.operation.get(members[0]);
      // As in the POP tools, making a communicator is free on another network.
      if (!keepsAlgorithm && hasUnknownMembers(operation) && manages[calls.path.get(collectives.call.get(members[0]))])
        continue;
      const flow = flowOfOperation[operation];
      if (flow === 'prefix') {
        this.addScan(members);
        continue;
      }
      const root = flow === 'all' ? undefined : members.find(isRoot);
      const [first] = members;
      const signal = sends.length + first;
      const key = members.length * flowOfOperation.length + operation;
      if (!kinds.has(key)) kinds.set(key, this.kinds++);
      signals.kind[first] = kinds.get(key) as number;
      signals.ready[first] = -Infinity;
      for (const row of members) {
        signals.bytes[first] = Math.max(
          signals.bytes[first],
          flow === 'fromRoot' ? collectives.received.get(row) : collectives.sent.get(row),
        );
        if (flow === 'fromRoot' && (root ?? row) !== row) continue;
        this.postOfCollective[row] = signal;
        signals.posts[first]++;
        signals.ready[first] = Math.max(signals.ready[first], collectives.posted.get(row));
      }
      const obeys = (row: CollectiveIndex) => this.endOf(row) >= signals.ready[first];
      // Where the trace does not say who needed whom, one member that left early shows that they need only some.
      const needSome = hasUnknownMembers(operation) && !members.every(obeys);
      const unbound: number[] = [];
      for (const row of members) {
        const needsOthers = root === undefined ? !needSome : (row === root) === (flow === 'toRoot');
        const isBound = needsOthers && obeys(row);
        if (isBound) this.addWait(collectives.call.get(row), signal);
        if (!isBound || flow === 'fromRoot') unbound.push(row);
      }
      if ((keepsAlgorithm || needSome) && unbound.length > 0) this.addRelays(members, unbound);
      if (needSome && operation === NEIGHBOURS) this.addNeighbours(members);
    }
  }

  entryOf(collective: number): Signal {
    return this.communication.sends.length + this.communication.collectives.length + collective;
  }

  /** When a member left, or NaN. Nothing makes the clocks agree with an inferred collective, so that gets some slack. */
  private endOf(member: CollectiveIndex): Ticks {
    const { calls, collectives } = this.communication;
    const leave = calls.leave.get(collectives.call.get(member));
    return collectives.flags.get(member) & OperationFlag.inferred
      ? Math.max(leave, latestEntryFor(collectives, member))
      : leave;
  }

  /** Members that MPI would let go may still have waited, as inner nodes of a tree do, for one that entered meanwhile. */
  private addRelays(members: Int32Array, unbound: number[]): void {
    const { calls, collectives } = this.communication;
    const byEntry = members.slice().sort((a, b) => collectives.posted.get(a) - collectives.posted.get(b));
    const entries = Float64Array.from(byEntry, (row) => collectives.posted.get(row));
    for (const row of unbound) {
      const call = collectives.call.get(row);
      const last = firstAtLeast(entries, this.endOf(row)) - 1;
      if (!(entries[last] > calls.enter.get(call))) continue;
      this.addRelay(call, byEntry[last], members[0]);
    }
  }

  /** Each member needs its neighbours in the program's grid, whichever of them came last this time. */
  private addNeighbours(members: Int32Array): void {
    const { collectives } = this.communication;
    const { definitions } = this.trace;
    this.neighbours ??= gridNeighbours(definitions);
    const byRank = new Map(
      Array.from(members, (row) => [definitions.locations[locationOfRow(collectives, row)].rank, row]),
    );
    for (const [rank, row] of byRank) {
      const call = collectives.call.get(row);
      for (const neighbour of this.neighbours[rank].flatMap((other) => byRank.get(other) ?? []))
        if (collectives.posted.get(neighbour) <= this.endOf(row)) this.addRelay(call, neighbour, members[0]);
    }
  }

  /** Makes a call wait for the entry of one member, at the cost of the collective whose first member is given. */
  private addRelay(call: CallIndex, member: CollectiveIndex, first: CollectiveIndex): void {
    const { collectives } = this.communication;
    const { signals } = this;
    const entry = collectives.length + member;
    signals.kind[entry] = signals.kind[first];
    signals.posts[entry] = 1;
    signals.ready[entry] = collectives.posted.get(member);
    signals.bytes[entry] = signals.bytes[first];
    this.addWait(call, this.entryOf(member));
  }

  private addScan(members: Int32Array): void {
    const { sends, collectives } = this.communication;
    const { signals } = this;
    let ready = -Infinity;
    for (const [index, row] of members.entries()) {
      const signal = sends.length + row;
      ready = Math.max(ready, collectives.posted.get(row));
      this.postOfCollective[row] = signal;
      signals.kind[row] = NONE;
      signals.ready[row] = ready;
      signals.bytes[row] = collectives.sent.get(members[0]);
      signals.posts[row] = index > 0 && collectives.call.get(members[index - 1]) !== NONE ? 2 : 1;
      if (index + 1 < members.length) signals.forward[row] = sends.length + members[index + 1];
      this.addWait(collectives.call.get(row), signal);
    }
  }

  private addWait(call: number, signal: Signal): void {
    if (call === NONE) return;
    const wait = this.waits.add();
    const { rows } = this.waits;
    rows.signal[wait] = signal;
    rows.next[wait] = this.firstWait[call];
    this.firstWait[call] = wait;
  }
}
