import { sumOf } from '../../base/lists';
import type { Rank } from '../../trace/definitions';
import { factorisations, Grid } from '../skeleton/grid';

/** A stencil of 27 points has 26 partners. Far more is no stencil. */
const MOST_PARTNERS = 64;

/** An axis is periodic if some partners lie more than half of it apart. */
function gridWith(sizes: number[], partners: Rank[][]): Grid {
  const open = new Grid(sizes, []);
  const periodic = sizes.map(() => false);
  for (const [rank, peers] of partners.entries())
    for (const peer of peers)
      for (const [axis, offset] of open.offsetsBetween(rank, peer).entries())
        periodic[axis] ||= 2 * Math.abs(offset) > sizes[axis];
  return new Grid(sizes, periodic);
}

/** The number of offsets that give every rank exactly its partners on this grid, or Infinity if there are none such. */
function stencilSize(grid: Grid, partners: Rank[][]): number {
  const stencil = new Map<string, number[]>();
  for (const [rank, peers] of partners.entries()) {
    for (const offsets of peers.map((peer) => grid.offsetsBetween(rank, peer))) stencil.set(String(offsets), offsets);
    if (stencil.size > MOST_PARTNERS) return Infinity;
  }
  const all = [...stencil.values()];
  const expected = (rank: Rank) => sumOf(all, (offsets) => Number(grid.rankAt(rank, offsets) !== null));
  return partners.every((peers, rank) => peers.length === expected(rank)) ? stencil.size : Infinity;
}

/**
 * The grid on which all ranks have their partners at the same offsets, or null. Of several, that with the fewest
 * offsets wins, and then that with the fewest axes. `partners` lists whom each rank sends to, each once.
 */
export function findGrid(partners: Rank[][]): Grid | null {
  let best: Grid | null = null;
  let smallest = Infinity;
  for (const sizes of [1, 2, 3].flatMap((axes) => factorisations(partners.length, axes))) {
    if (sizes.length > 1 && sizes.includes(1)) continue;
    const grid = gridWith(sizes, partners);
    const size = stencilSize(grid, partners);
    if (size < smallest) [best, smallest] = [grid, size];
  }
  return best;
}
