import { firstAbove } from '../base/sorted';
import { BYTES_PER_CELL } from '../index/cells';
import { wordsOf } from '../index/packed-rows';
import { rawTime } from '../trace/clock-map';
import { type LocationIndex, NONE, type TimeRange } from '../trace/definitions';
import { type CellPaper, resampleShares } from './line';
import type { ShareLayer } from './share-layer';
import type { Stage } from './stage';
import { TileLevel } from './tiles';

/** The columns of a picture, and the level of the cells that fill them. */
export interface Grid {
  range: TimeRange;
  columns: number;
  level: number;
}

/** One column for each cell of a level. */
export function gridOfCells(range: TimeRange, level: number): Grid {
  const [first, end] = [Math.floor(range.from / 2 ** level), Math.ceil(range.to / 2 ** level)];
  return { range: { from: first * 2 ** level, to: end * 2 ** level }, columns: Math.max(1, end - first) | 0, level };
}

/** The finest level that covers a range with no more than so many cells. */
export function levelFor({ from, to }: TimeRange, cells: number): number {
  return Math.max(0, Math.ceil(Math.log2((to - from) / cells)));
}

/** Paints locations from summary tiles, and lays the share layers over them. */
export class SummaryRows {
  readonly summaries: TileLevel;
  private readonly layers: { layer: ShareLayer; tiles: TileLevel }[];
  private readonly firstLocations: number[];
  private readonly firstCell: number;
  /** Of the columns, in cells from `firstCell`: on corrected clocks, and on the raw clock of one location. */
  private readonly edges: Float64Array;
  private readonly rawEdges: Float64Array;
  private readonly shares: Float32Array;
  /** The blocks whose tiles were asked for last. Most rows follow one of the same block. */
  private readonly requested = { calls: NONE, shares: NONE };

  /** The clock map is exact at every `clockStride`-th column, and linear between. */
  constructor(
    private readonly stage: Stage,
    private readonly grid: Grid,
    layers: ShareLayer[],
    private readonly clockStride: number,
  ) {
    const { range, columns, level } = grid;
    this.summaries = new TileLevel(stage.lookup, level, stage.lookup.source.summaryNeed, BYTES_PER_CELL);
    this.layers = layers.map((layer) => ({ layer, tiles: new TileLevel(stage.lookup, level, layer.needOf, 1) }));
    this.firstLocations = stage.lookup.source.outline.plans.map((plan) => plan.firstLocation);
    this.firstCell = Math.floor(range.from / 2 ** level);
    const [start, step] = [range.from / 2 ** level - this.firstCell, (range.to - range.from) / columns / 2 ** level];
    this.edges = Float64Array.from({ length: columns + 1 }, (_, column) => start + column * step);
    this.rawEdges = new Float64Array(columns + 1);
    this.shares = new Float32Array(columns);
  }

  blockOf(location: LocationIndex): number {
    return firstAbove(this.firstLocations, location) - 1;
  }

  rawRange(location: LocationIndex): TimeRange {
    const { from, to } = this.grid.range;
    return { from: rawTime(this.stage.clock, location, from), to: rawTime(this.stage.clock, location, to) };
  }

  requestCalls(location: LocationIndex, isWanted = true): void {
    const block = this.blockOf(location);
    // On corrected clocks, each location has a range of its own.
    if (block === this.requested.calls && !this.stage.clock) return;
    if (isWanted) this.requested.calls = block;
    const { blocks, skims } = this.stage.lookup.source;
    const info = blocks[block] ?? skims[block];
    if (!info) this.summaries.hasHoles = true;
    if (!info?.range) return;
    const { from, to } = this.rawRange(location);
    if (from <= info.range.to && to >= info.range.from) {
      // A block that is only skimmed has no steps to wait for.
      const asks = isWanted || !blocks[block];
      this.summaries.request(block, Math.max(from, info.range.from), Math.min(to, info.range.to), asks);
    }
  }

  requestShares(location: LocationIndex): void {
    const block = this.blockOf(location);
    if (block === this.requested.shares) return;
    this.requested.shares = block;
    for (const { tiles } of this.layers) tiles.request(block, this.grid.range.from, this.grid.range.to);
  }

  paintCalls(location: LocationIndex, paper: CellPaper): void {
    const block = this.blockOf(location);
    const firstCell = this.stage.clock ? this.findRawEdges(location) : this.firstCell;
    const edges = this.stage.clock ? this.rawEdges : this.edges;
    const count = Math.ceil(edges[this.grid.columns]) | 0;
    const cells = this.summaries.read(block, location - this.firstLocations[block], firstCell, count);
    if (cells) paper.addCells(wordsOf(cells), edges);
  }

  /** The layers whose shares are not all zero on a location. `edges` are as in `CellPaper`. */
  visitShareCells(
    location: LocationIndex,
    visit: (layer: ShareLayer, cells: Uint8Array, edges: Float64Array) => void,
  ): void {
    const block = this.blockOf(location);
    const count = Math.ceil(this.edges[this.grid.columns]) | 0;
    for (const { layer, tiles } of this.layers) {
      const cells = tiles.read(block, location - this.firstLocations[block], this.firstCell, count);
      if (cells) visit(layer, cells, this.edges);
    }
  }

  /** The same by column. */
  visitShares(location: LocationIndex, visit: (layer: ShareLayer, shares: Float32Array) => void): void {
    this.visitShareCells(location, (layer, cells, edges) => {
      resampleShares(cells, edges, this.shares);
      visit(layer, this.shares);
    });
  }

  /** Returns the cell that they count from. */
  private findRawEdges(location: LocationIndex): number {
    const { edges, rawEdges, grid } = this;
    const cellTicks = 2 ** grid.level;
    const rawAt = (column: number) =>
      rawTime(this.stage.clock, location, (this.firstCell + edges[column]) * cellTicks) / cellTicks;
    const firstCell = Math.floor(rawAt(0));
    rawEdges[0] = rawAt(0) - firstCell;
    for (let from = 0; from < grid.columns; from += this.clockStride) {
      const to = Math.min(grid.columns, from + this.clockStride);
      // Where a correction stretches a moment, a column still needs some width.
      const step = Math.max(1e-9, (rawAt(to) - firstCell - rawEdges[from]) / (to - from));
      for (let column = from + 1; column <= to; column++) rawEdges[column] = rawEdges[column - 1] + step;
    }
    return firstCell;
  }
}
