import { defineQuery } from '../../analysis/layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { waveFrontsLayer } from '../../analysis/waves/fronts-layer';
import type { Wave } from '../../analysis/waves/waves';
import { firstAtLeast } from '../../base/sorted';
import { shareTile, type TileAddress } from './share-tile';
import { unshared } from './unshared';

/** The share of each cell that was spent in waiting that is charged to a wave. */
export const waveShares = defineQuery({
  needs: { waits: waitsLayer, waves: waveFrontsLayer },
  run: ({ trace, waits: { first, start, end }, waves: { charges } }, address: TileAddress) =>
    shareTile(trace, address, (location, row) => {
      const last = first[location + 1];
      const firstWait = end.firstAbove(row.range.from, first[location], last);
      for (let charge = firstAtLeast(charges.wait, firstWait, 0, charges.length); charge < charges.length; charge++) {
        const wait = charges.wait[charge];
        if (wait >= last || start.get(wait) >= row.range.to) break;
        row.add(start.get(wait), end.get(wait), charges.ticks[charge] / (end.get(wait) - start.get(wait)));
      }
    }),
});

/** The waves, costliest first, as the timeline draws them. */
export const waveMarks = defineQuery({
  needs: { waves: waveFrontsLayer },
  run: ({ waves }, _: Record<string, never>): Wave[] =>
    waves.waves.map((wave) => ({ ...wave, front: unshared(wave.front) })),
});
