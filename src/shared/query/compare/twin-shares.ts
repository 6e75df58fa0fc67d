import { LRUCache } from 'lru-cache';
import { both } from '../../analysis/compare/names';
import { OrderMatcher } from '../../analysis/compare/order-matcher';
import type { Pairing } from '../../analysis/compare/pairing';
import { SLOT } from '../../analysis/compare/token-stream';
import { FULL_SHARE } from '../../index/cells';
import { summaryTileWidth } from '../../index/summaries';
import type { Trace } from '../../index/trace';
import { defineTask } from '../task';
import { ShareRow, type TileAddress } from '../timeline/share-tile';
import { type NameParameters, pairingOf, twoOf } from './paired-runs';

/** A cell has this value where the calls are as long as their twins, 1 where they are half as long, and 255 for twice. */
export const SAME_LENGTH = 128;
/** Matching starts at a row's beginning, so one pass fills all tiles of about a screen's width. */
const CELLS_AT_ONCE = 4096;
const KEPT_BYTES = 32 << 20;

const kept = new WeakMap<Pairing, LRUCache<string, Uint8Array>>();

/** From −1 to 1. The root makes a change of a few per cent visible. */
function scaled(inA: number, inB: number): number {
  const doublings = Math.log2(inB / inA);
  return Math.sign(doublings) * Math.sqrt(Math.min(1, Math.abs(doublings)));
}

/** A block's rows of `CELLS_AT_ONCE` cells. That of a location without a twin is all 0. */
function wideTile(traces: [Trace, Trace], pairing: Pairing, address: TileAddress): Uint8Array {
  const { firstLocation, locationCount } = traces[1].manifest.plans[address.block];
  const tile = new Uint8Array(locationCount * CELLS_AT_ONCE);
  const row = new ShareRow(CELLS_AT_ONCE, address);
  const matcher = new OrderMatcher(traces, pairing);
  const [a, b] = matcher.streams;
  const rate = traces[0].seconds(1) / traces[1].seconds(1);
  for (const locations of pairing.locations) {
    const member = locations[1] - firstLocation;
    if (member < 0 || member >= locationCount || !matcher.open(locations)) continue;
    row.shares.fill(0);
    for (let fromA = a.time[0], fromB = b.time[0]; fromB < row.range.to && matcher.next(); ) {
      const toA = a.time[a.at & SLOT];
      const toB = b.time[b.at & SLOT];
      if (toB > row.range.from && toB > fromB) row.add(fromB, toB, scaled((toA - fromA) * rate, toB - fromB));
      fromA = toA;
      fromB = toB;
    }
    const cells = row.shares.map((share) => Math.round(SAME_LENGTH + share * (FULL_SHARE - SAME_LENGTH)));
    tile.set(cells, member * CELLS_AT_ONCE);
  }
  return tile;
}

/** A tile of run B (see `shareTile`): how much longer or shorter its calls are than their twins in A. */
export const twinShares = defineTask({
  needs: {},
  run(inputs, { block, level, x, ...names }: TileAddress & NameParameters): Uint8Array {
    const runs = twoOf(inputs);
    const traces = both((side) => runs[side].trace);
    const pairing = pairingOf(runs, names);
    const plan = traces[1].manifest.plans[block];
    const width = summaryTileWidth(plan);
    const address = { block, level, x: Math.floor((x * width) / CELLS_AT_ONCE) };
    const key = JSON.stringify([address, traces.map(({ clock }) => clock !== null)]);
    const tiles = kept.get(pairing) ?? new LRUCache({ maxSize: KEPT_BYTES, sizeCalculation: ({ length }) => length });
    const wide = tiles.get(key) ?? wideTile(traces, pairing, address);
    kept.set(pairing, tiles.set(key, wide));

    const tile = new Uint8Array(plan.locationCount * width);
    for (let member = 0; member < plan.locationCount; member++) {
      const first = (member - address.x) * CELLS_AT_ONCE + x * width;
      tile.set(wide.subarray(first, first + width), member * width);
    }
    return tile;
  },
});
