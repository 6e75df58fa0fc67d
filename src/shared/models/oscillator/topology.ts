import { InputError } from '../../base/input-error';

/** Who influences whom: those that act on rank i are `ranks[first[i]]` up to `ranks[first[i + 1]]`. */
export interface Influences {
  first: Int32Array;
  ranks: Int32Array;
}

export const topologies = ['ring', 'chain', 'grid', 'torus', 'all-to-all'] as const;

export interface Topology {
  topology: (typeof topologies)[number];
  ranks: number;
  /** A rank has partners at every distance up to this one. */
  distance: number;
  /** Only lower ranks act on higher ones. */
  oneWay: boolean;
}

const MOST_LINKS = 2 ** 22;

export function influencesFrom(ranks: number, sourcesOf: (rank: number) => Iterable<number>): Influences {
  const first = new Int32Array(ranks + 1);
  const sources: number[] = [];
  for (let rank = 0; rank < ranks; rank++) {
    for (const source of sourcesOf(rank)) if (source !== rank) sources.push(source);
    if (sources.length > MOST_LINKS)
      throw new InputError(`The model takes up to ${MOST_LINKS} links between ranks; use fewer ranks or partners.`);
    first[rank + 1] = sources.length;
  }
  return { first, ranks: new Int32Array(sources) };
}

export function influencesOf({ topology, ranks, distance, oneWay }: Topology): Influences {
  if (topology === 'all-to-all') return influencesFrom(ranks, (rank) => Array(oneWay ? rank : ranks).keys());
  const wraps = topology === 'ring' || topology === 'torus';
  // A line is a grid of one row.
  let rows = topology === 'grid' || topology === 'torus' ? Math.floor(Math.sqrt(ranks)) : 1;
  while (ranks % rows !== 0) rows--;
  const axes = [
    { size: ranks / rows, stride: 1 },
    { size: rows, stride: ranks / rows },
  ];
  return influencesFrom(ranks, (rank) => {
    const sources = new Set<number>();
    for (const { size, stride } of axes) {
      const own = Math.floor(rank / stride) % size;
      const reach = Math.min(distance, size - 1);
      for (let offset = -reach; offset <= (oneWay ? 0 : reach); offset++) {
        const other = wraps ? (own + offset + size) % size : own + offset;
        if (other >= 0 && other < size) sources.add(rank + (other - own) * stride);
      }
    }
    return sources;
  });
}

export function mostInfluences({ first }: Influences): number {
  let most = 0;
  for (let rank = 1; rank < first.length; rank++) most = Math.max(most, first[rank] - first[rank - 1]);
  return most;
}
