import { type Definitions, NONE, type Rank } from '../../trace/definitions';

/** How far apart the parties to a wait are. */
export const distances = ['withinNode', 'betweenNodes', 'betweenMachines'] as const;

export type Distance = (typeof distances)[number];

/** By rank: its node and its machine, as indexes into `Definitions.system`. */
export interface Placement {
  nodes: number[];
  machines: number[];
}

/** Null if the trace does not say where its ranks ran. */
export function placementOf({ system, processes }: Definitions): Placement | null {
  const ancestors = processes.map(({ node }) => {
    const chain: number[] = [];
    for (let above = node; above in system && chain.length < system.length; above = system[above].parent)
      chain.push(above);
    return chain;
  });
  const named = (chain: number[], kind: RegExp) => chain.find((entry) => kind.test(system[entry].kind));
  const nodes = ancestors.map((chain) => named(chain, /node|host/i) ?? chain[0] ?? NONE);
  // EZTrace puts all ranks under one entry, wherever they ran.
  const isPlaceholder = new Set(nodes).size === 1 && named(ancestors[0], /node|host/i) === undefined;
  if (nodes.length === 0 || nodes.includes(NONE) || isPlaceholder) return null;
  return { nodes, machines: ancestors.map((chain) => named(chain, /machine|cluster/i) ?? NONE) };
}

/** An index into `distances`. */
export function distanceBetween({ nodes, machines }: Placement, a: Rank, b: Rank): number {
  if (nodes[a] === nodes[b]) return 0;
  return machines[a] === machines[b] ? 1 : 2;
}

export function spanOf(placement: Placement, ranks: Rank[]): number {
  return ranks.reduce((span, rank) => Math.max(span, distanceBetween(placement, ranks[0], rank)), 0);
}
