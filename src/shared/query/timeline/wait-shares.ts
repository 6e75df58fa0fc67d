import { defineQuery } from '../../analysis/layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { firstAbove } from '../../base/sorted';
import { shareTile, type TileAddress } from './share-tile';

/** The share of each cell that was spent waiting. */
export const waitShares = defineQuery({
  needs: { waits: waitsLayer },
  run: ({ trace, waits: { first, start, end } }, address: TileAddress) =>
    shareTile(trace, address, (location, row) => {
      const last = first[location + 1];
      let wait = firstAbove(end, row.range.from, first[location], last);
      for (; wait < last && start[wait] < row.range.to; wait++) row.add(start[wait], end[wait]);
    }),
});
