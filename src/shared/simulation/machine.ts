import { maxOf, minOf } from '../base/lists';
import type { Rank } from '../trace/definitions';

/** In seconds and bytes per second. LogGP if it has `logGP`; otherwise Hockney. */
export interface Link {
  latency: number;
  bandwidth: number;
  logGP?: { overhead: number; gap: number };
}

/** How far apart two ranks are: in one memory domain, node or cluster, or in none. */
export const levels = ['domain', 'node', 'cluster', 'between clusters'] as const;

export interface Network {
  /** A larger message waits for its receive to be posted. */
  eagerLimit: number;
  /** One for each of `levels`. */
  links: Link[];
}

/** Ranks fill its cores in order. A value is null if the machine file does not give it. */
export interface Machine {
  name: string;
  coresPerDomain: number;
  domainsPerNode: number;
  nodesPerCluster: number | null;
  /** In hertz. */
  clock: number | null;
  /** Of one core, in double precision. */
  flopsPerCycle: number | null;
  /** In bytes per second: what a saturated memory domain delivers, and what one core can draw from it. */
  memoryBandwidth: number | null;
  coreBandwidth: number | null;
  network: Network;
}

/** Kerncraft's files, with all their measurements, stay far below this. */
export const MOST_MACHINE_BYTES = 4 << 20;

export const defaultMachine: Machine = {
  name: 'Default cluster',
  coresPerDomain: 10,
  domainsPerNode: 2,
  nodesPerCluster: null,
  clock: 2.2e9,
  flopsPerCycle: 16,
  memoryBandwidth: 53.2e9,
  coreBandwidth: 16.4e9,
  network: {
    eagerLimit: 65535,
    links: [
      { latency: 0.4e-6, bandwidth: 10e9 },
      { latency: 0.8e-6, bandwidth: 8e9 },
      { latency: 1.5e-6, bandwidth: 6e9 },
      { latency: 1.5e-6, bandwidth: 6e9 },
    ],
  },
};

/** With the eager limit that the POP metrics assume. */
export const idealMachine: Machine = {
  ...defaultMachine,
  name: 'ideal',
  network: { eagerLimit: 32768, links: levels.map(() => ({ latency: 0, bandwidth: Infinity })) },
};

/** The same machine, with the given values on all levels of its network. */
export function withNetwork(
  machine: Machine,
  change: { latency?: number; bandwidth?: number; eagerLimit?: number },
): Machine {
  const { eagerLimit, links } = machine.network;
  return {
    ...machine,
    network: {
      eagerLimit: change.eagerLimit ?? eagerLimit,
      links: links.map((link) => ({
        ...link,
        latency: change.latency ?? link.latency,
        bandwidth: change.bandwidth ?? link.bandwidth,
      })),
    },
  };
}

export function linkBetween(machine: Machine, a: Rank, b: Rank): Link {
  const { links } = machine.network;
  let cores = machine.coresPerDomain;
  if (Math.floor(a / cores) === Math.floor(b / cores)) return links[0];
  cores *= machine.domainsPerNode;
  if (Math.floor(a / cores) === Math.floor(b / cores)) return links[1];
  cores *= machine.nodesPerCluster ?? Infinity;
  return Math.floor(a / cores) === Math.floor(b / cores) ? links[2] : links[3];
}

/** The slowest link that a group of ranks may need. */
export function linkAcross(machine: Machine, members: Int32Array): Link {
  const lowest = minOf(members);
  const highest = maxOf(members, 0);
  return linkBetween(machine, lowest, highest);
}

/** What each end of a message costs its processor. */
export function overheadOf(link: Link): number {
  return link.logGP ? link.logGP.overhead : 0;
}

/** The time that a message's bytes take, without latency. */
export function streamingTime(link: Link, bytes: number): number {
  return (link.logGP ? Math.max(0, bytes - 1) : bytes) / link.bandwidth;
}
