import { defineQuery } from '../../analysis/layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { shareTile, type TileAddress } from './share-tile';

/** The share of each cell that was spent waiting. */
export const waitShares = defineQuery({
  needs: { waits: waitsLayer },
  run: ({ trace, waits: { first, start, end } }, address: TileAddress) =>
    shareTile(trace, address, (location, row) => {
      const last = first[location + 1];
      let wait = end.firstAbove(row.range.from, first[location], last);
      for (; wait < last && start.get(wait) < row.range.to; wait++) row.add(start.get(wait), end.get(wait));
    }),
});
