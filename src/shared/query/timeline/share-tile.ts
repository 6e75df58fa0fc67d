import { FULL_SHARE } from '../../index/cells';
import { summaryTileWidth } from '../../index/summaries';
import type { Trace } from '../../index/trace';
import type { LocationIndex, Ticks, TimeRange } from '../../trace/definitions';

/** Names a tile of one byte a cell, laid out like the summary tile of the same name, but on corrected clocks. */
export interface TileAddress {
  block: number;
  level: number;
  x: number;
}

/** The cells of one location in a tile. */
export class ShareRow {
  readonly range: TimeRange;
  /** Most rows of most tiles have no wait, and then cost nothing. */
  isEmpty = true;
  private readonly cells: Float64Array;
  private readonly cellTicks: number;

  constructor(cells: number, { level, x }: TileAddress) {
    this.cellTicks = 2 ** level;
    this.range = { from: x * cells * this.cellTicks, to: (x + 1) * cells * this.cellTicks };
    this.cells = new Float64Array(cells);
  }

  get shares(): Float64Array {
    this.isEmpty = false;
    return this.cells;
  }

  /** Adds `weight` to the cells that a stretch covers, and a part of it to those that it covers in part. */
  add(from: Ticks, to: Ticks, weight = 1): void {
    const { shares } = this;
    const start = Math.max(0, (from - this.range.from) / this.cellTicks);
    const end = Math.min(shares.length, (to - this.range.from) / this.cellTicks);
    for (let cell = Math.floor(start); cell < end; cell++) {
      shares[cell] += (Math.min(end, cell + 1) - Math.max(start, cell)) * weight;
    }
  }
}

/** A tile of shares in 255ths. `fill` adds each location's stretches. */
export function shareTile(
  trace: Trace,
  address: TileAddress,
  fill: (location: LocationIndex, row: ShareRow) => void,
): Uint8Array {
  const plan = trace.manifest.plans[address.block];
  const cells = summaryTileWidth(plan);
  const tile = new Uint8ClampedArray(plan.locationCount * cells);
  const row = new ShareRow(cells, address);
  for (let member = 0; member < plan.locationCount; member++) {
    fill(plan.firstLocation + member, row);
    if (row.isEmpty) continue;
    const { shares } = row;
    for (let cell = 0; cell < cells; cell++)
      if (shares[cell] > 0) tile[member * cells + cell] = shares[cell] * FULL_SHARE;
    shares.fill(0);
    row.isEmpty = true;
  }
  return new Uint8Array(tile.buffer);
}
