import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { StoredRows } from '../../index/stored-rows';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import type { PagedTable } from '../../trace/paged-table';
import { locationOfRow } from '../matching/rows';
import type { WaitIndex, Waits } from '../waits/waits';
import type { Slabs } from './slabs';

// The delay costs are found in three stages. Parts compare each wait with its cause, one sweep passes the costs back
// through time, and parts charge them to the code. So the tables between them are stored in tiles, which can be read
// either way. A tile holds one part's waits in one slab of time, in the order of `waits`:
//
//               slab 0   slab 1   slab 2
//     part 0    tile 0   tile 1   tile 2
//     part 1    tile 3   tile 4   tile 5
//
// The `first` of such a table says where each tile begins.

/**
 * A wait and its `reasons`: its cause's excess time, and the `waiting` in its cause's rows `firstWait` to `endWait - 1`.
 * It keeps `workers` idle. `excesses` counts its rows in the table of excesses, or is NONE if they found no room.
 */
export const comparedSchema = {
  wait: 'f64',
  ticks: 'f64',
  pattern: 'u8',
  cause: 'i32',
  firstWait: 'i32',
  endWait: 'i32',
  waiting: 'f64',
  reasons: 'f64',
  workers: 'i32',
  excesses: 'i32',
} as const;

/** How much longer a cause was in a shared path than the waiter. Within a batch they are in order of cause, then wait. */
export const excessSchema = { path: 'i32', ticks: 'f64' } as const;

/**
 * The waiting that each wait `caused`, the time of idle workers likewise, and the largest share of it that one wait
 * took on, of `WHOLE_SHARE`. Where waits end each other in a circle, `circled` ticks of its `waiting` do not count.
 */
export const passedSchema = { caused: 'f64', idled: 'f64', share: 'i32', circled: 'f64' } as const;

export const WHOLE_SHARE = 2 ** 30;

/** The share of its reasons that a wait took on. */
export const shortFactor = (ticks: Ticks, reasons: Ticks) => (reasons > 0 ? Math.min(1, ticks / reasons) : 0);

/** The part of a wait that its cause's own waiting explains, and the part that it passed on. */
export const indirectTicks = (ticks: Ticks, waiting: Ticks, reasons: Ticks) => shortFactor(ticks, reasons) * waiting;
export const propagatingTicks = (ticks: Ticks, share: number) => (ticks * share) / WHOLE_SHARE;

/** Part `p` begins at `firstLocations[p]`. */
export interface Tiling extends Slabs {
  firstLocations: LocationIndex[];
}

export interface Comparisons extends Tiling {
  compared: StoredRows;
  excesses: StoredRows;
  hasIdleWorkers: boolean;
}

/** The first tile of the part that holds a location. Empty parts before it begin at the same location. */
export const firstTileAt = ({ firstLocations, bounds }: Tiling, location: LocationIndex): number =>
  (firstAbove(firstLocations, location) - 1) * (bounds.length - 1);

/** The runs of slabs, `from` to `to - 1`, that a part works on together. */
export function* batchesOfSlabs({ bounds, atOnce }: Slabs): Generator<{ from: number; to: number }> {
  for (let from = 0; from < bounds.length - 1; from += atOnce)
    yield { from, to: Math.min(from + atOnce, bounds.length - 1) };
}

export const tilesOfSlab = ({ firstLocations, bounds }: Tiling, slab: number): number[] =>
  firstLocations.map((_, part) => part * (bounds.length - 1) + slab);

/** Where a wait is in the tiled tables. */
export function tiledRowOf(
  tiling: Tiling,
  compared: PagedTable<typeof comparedSchema>,
  waits: Waits,
  wait: WaitIndex,
): number {
  const slab = firstAtLeast(tiling.bounds, waits.end.get(wait)) - 1;
  const tile = firstTileAt(tiling, locationOfRow(waits, wait)) + slab;
  return compared.wait.firstAtLeast(wait, compared.first[tile], compared.first[tile + 1]);
}
