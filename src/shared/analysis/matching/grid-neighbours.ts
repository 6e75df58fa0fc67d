import type { Definitions, Grid, Rank } from '../../trace/definitions';

function neighboursIn({ sizes, periodic, coordinatesByRank }: Grid): Rank[][] {
  const rankAt = new Map(coordinatesByRank.map((place, rank) => [String(place), rank]));
  return coordinatesByRank.map((place, rank) => {
    const beside = (place ?? []).flatMap((own, axis) =>
      [own - 1, own + 1].flatMap((next) => {
        const wrapped = periodic[axis] ? (next + sizes[axis]) % sizes[axis] : next;
        return rankAt.get(String(place?.map((each, at) => (at === axis ? wrapped : each)))) ?? [];
      }),
    );
    return [...new Set(beside)].filter((other) => other !== rank);
  });
}

/** By rank: its neighbours in the first Cartesian grid that the program declared for it, which has all its axes. */
export function gridNeighbours({ grids, processes }: Definitions): Rank[][] {
  const neighbours = processes.map((): Rank[] => []);
  for (const grid of grids) {
    if (!grid.coordinatesByRank.some((place, rank) => place && neighbours[rank].length === 0)) continue;
    for (const [rank, own] of neighboursIn(grid).entries()) if (neighbours[rank].length === 0) neighbours[rank] = own;
  }
  return neighbours;
}
