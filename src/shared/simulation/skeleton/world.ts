import { InputError } from '../../base/input-error';
import { grouped } from '../../base/lists';
import { type Definitions, emptyDefinitions, NONE, type Rank, type RegionIndex } from '../../trace/definitions';
import { classifyRegion } from '../../trace/regions';
import { collectiveOperations } from '../../trace/tables';
import { collectiveTime, flowOfOperation } from '../collectives';
import { type Signal, Signals } from '../core/program';
import { type Link, linkAcross, type Machine } from '../machine';
import type { Noise } from '../noise';
import { Mailboxes } from './mailboxes';
import { WorkModel } from './work';

export interface Delay {
  rank: Rank;
  /** From 0. */
  iteration: number;
  seconds: number;
}

/** All that a run needs besides its skeleton. */
export interface Setup {
  ranks: number;
  iterations: number;
  machine: Machine;
  noise: Noise;
  delays: Delay[];
  parameters: Record<string, string>;
}

export const TICKS_PER_SECOND = 1e9;

/** A guess at the number of messages. Pages that are never written take no memory, so it is cheaper than growing. */
export const roomFor = ({ ranks, iterations }: Setup) => Math.min(2 ** 25, 4 * ranks * iterations);

/** A communicator, as all its members share it. */
export interface Group {
  index: number;
  members: Int32Array;
  link: Link;
  /** The collectives on it so far. A scan has a signal for each member, from the one given here. */
  collectives: { operation: number; root: number; signal: Signal; caller: Rank }[];
  /** For each split of it so far, by member: its new group, and its rank there. */
  splits: { groups: Group[]; ranks: Int32Array }[];
}

/** What the ranks of a skeleton have in common, during one pass over them. */
export class World {
  readonly signals: Signals;
  readonly mailboxes = new Mailboxes();
  readonly work: WorkModel;
  readonly groups: Group[] = [];
  readonly delays = new Map<Rank, Delay[]>();
  readonly unusedDelays: Set<Delay>;
  private readonly regions = new Map<string, RegionIndex>();

  constructor(readonly setup: Setup) {
    this.signals = new Signals(roomFor(setup));
    this.work = new WorkModel(setup.machine);
    this.addGroup(new Int32Array(setup.ranks).map((_, rank) => rank));
    this.unusedDelays = new Set(setup.delays);
    for (const delay of setup.delays) this.delays.set(delay.rank, [...(this.delays.get(delay.rank) ?? []), delay]);
  }

  region(name: string): RegionIndex {
    const known = this.regions.get(name);
    if (known !== undefined) return known;
    this.regions.set(name, this.regions.size);
    return this.regions.size - 1;
  }

  /** The signal of a group's collective. The first member to get there defines it, and the others must agree. */
  collective(group: Group, count: number, caller: Rank, operation: number, root: number, bytes: number): Signal {
    const { members, collectives, link } = group;
    const flow = flowOfOperation[operation];
    const time = collectiveTime(link, operation, members.length, bytes);
    if (count === collectives.length) {
      const signal = this.signals.add(
        flow === 'all' || flow === 'toRoot' ? members.length : 1,
        flow === 'prefix' ? 0 : time,
      );
      for (let member = 1; flow === 'prefix' && member < members.length; member++) this.signals.add(1, 0);
      collectives.push({ operation, root, signal, caller });
    }
    const first = collectives[count];
    if (first.operation !== operation || first.root !== root) {
      const named = (each: number, at: number) => collectiveOperations[each] + (at === NONE ? '' : ` with root ${at}`);
      throw new InputError(
        `Collective number ${count + 1} is ${named(operation, root)} here, but ${named(first.operation, first.root)} on rank ${first.caller}.`,
      );
    }
    const { delay } = this.signals.table.rows;
    if (flow !== 'prefix') delay[first.signal] = Math.max(delay[first.signal], time);
    return first.signal;
  }

  split(group: Group, count: number, colourOf: (rank: number) => number, keyOf: (rank: number) => number) {
    if (count === group.splits.length) {
      const split = { groups: new Array<Group>(group.members.length), ranks: new Int32Array(group.members.length) };
      for (const part of grouped(group.members.keys(), colourOf).values()) {
        part.sort((a, b) => keyOf(a) - keyOf(b));
        const made = this.addGroup(Int32Array.from(part, (member) => group.members[member]));
        for (const [rank, member] of part.entries()) [split.groups[member], split.ranks[member]] = [made, rank];
      }
      group.splits.push(split);
    }
    return group.splits[count];
  }

  /** Complete once all ranks have been gone through. */
  get definitions(): Definitions {
    const { ranks, machine } = this.setup;
    const definitions = emptyDefinitions('Simulation', TICKS_PER_SECOND);
    const { system, processes, locations } = definitions;
    definitions.regions = [...this.regions.keys()].map((name) => classifyRegion(name));
    definitions.communicators = this.groups.map(({ index, members }) => ({
      name: index === 0 ? 'MPI_COMM_WORLD' : `Communicator ${index}`,
      kind: 'processes',
      members,
    }));
    const add = (kind: string, number: number, parent: number) =>
      system.push({ name: `${kind} ${number}`, kind, parent }) - 1;
    system.push({ name: machine.name, kind: 'machine', parent: NONE });
    const perNode = machine.coresPerDomain * machine.domainsPerNode;
    const perCluster = perNode * (machine.nodesPerCluster ?? Infinity);
    for (let rank = 0, cluster = 0, node = 0, domain = 0; rank < ranks; rank++) {
      if (ranks > perCluster && rank % perCluster === 0) cluster = add('cluster', rank / perCluster, 0);
      if (rank % perNode === 0) node = add('node', rank / perNode, cluster);
      if (rank % machine.coresPerDomain === 0) domain = add('domain', rank / machine.coresPerDomain, node);
      processes.push({ name: `MPI Rank ${rank}`, node: domain, firstLocation: rank, locationCount: 1 });
      locations.push({ name: 'Master thread', rank, kind: 'thread' });
    }
    return definitions;
  }

  private addGroup(members: Int32Array): Group {
    const link = linkAcross(this.setup.machine, members);
    const group = { index: this.groups.length, members, link, collectives: [], splits: [] };
    this.groups.push(group);
    return group;
  }
}
