import type { FunctionMix } from '../query/timeline/function-mixes';
import { NONE, type Ticks } from '../trace/definitions';
import type { Band } from './bands';
import { pixelOfColour } from './colours';
import { ColumnShares, MIXED } from './column-shares';
import type { Cover } from './legend';
import { Line, type RowPaper } from './line';
import { rebalance } from './rebalance';
import { BarGrid, piecesOf, writePieces } from './share-bars';
import type { ShareLayer } from './share-layer';
import type { Slices } from './slices';
import type { Stage } from './stage';
import type { StripWriter } from './strip-writer';
import type { Grid } from './summary-rows';

/** Paints one band at a time: with its shares stacked where it can, and blended where it cannot. */
export class RowPainter {
  readonly line: Line;
  private readonly shares: ColumnShares;
  private readonly bars: BarGrid;
  /** By colour of `shares`. */
  private readonly pixels: Int32Array;
  private isStacked = false;

  /** `canStack` is false where a search or a scale recolours whole columns. */
  constructor(
    private readonly stage: Stage,
    private readonly grid: Grid,
    private readonly layers: ShareLayer[],
    private readonly canStack: boolean,
    areas: Float64Array,
    private readonly ground: string,
  ) {
    const { colouring } = stage;
    const { range, columns } = grid;
    const ticksPerColumn = (range.to - range.from) / columns;
    this.line = new Line(columns, colouring, areas, ground);
    this.shares = new ColumnShares(columns, colouring, layers.length, areas);
    this.bars = new BarGrid(range.from, ticksPerColumn, stage.ticksPerPixel / ticksPerColumn);
    const looks = [...colouring.swatches, ...layers.map(({ legend }) => legend)];
    this.pixels = Int32Array.from(looks, ({ colour }) => pixelOfColour(colour));
  }

  /** What the layers have recoloured so far, in the rows whose shares are stacked. */
  get covers(): Cover[] {
    return this.layers.map(({ legend }, at) => ({ colour: legend.colour, areas: this.shares.covered[at] }));
  }

  /** Gives a clean sheet for the calls of a band. */
  begin(band: Pick<Band, 'isTall'>, hasMix = false): RowPaper {
    this.isStacked = this.canStack && band.isTall;
    const paper = this.isStacked ? this.shares : this.line;
    paper.clear(hasMix);
    return paper;
  }

  /** After the cells of a summary. */
  addMix(mix: FunctionMix): void {
    const { range, columns } = this.grid;
    const columnOf = (time: Ticks) => ((time - range.from) / (range.to - range.from)) * columns;
    if (this.isStacked) rebalance(this.shares, this.stage.colouring, mix, columnOf);
  }

  addLayer = (layer: ShareLayer, shares: Float32Array): void => {
    if (this.isStacked) this.shares.tint(shares, this.layers.indexOf(layer));
    else layer.apply(this.line, shares);
  };

  /** `slices` are the wide ones. Where none are known, the stretches that show one function stand in for them. */
  finish(band: Band, writer: StripWriter, slices: Slices, areKnown: boolean): void {
    const { stage, shares } = this;
    const pieces = this.isStacked ? piecesOf(shares, this.bars) : [];
    const lines = pieces.some(({ colour }) => colour === MIXED) ? writer.linesOf(band) : 1;
    const words = writer.add(band, lines);
    if (this.isStacked) writePieces(pieces, shares, this.pixels, pixelOfColour(this.ground), words);
    else this.line.write(words);
    for (const { first, end, colour } of areKnown ? [] : pieces) {
      const [region = NONE, other] = stage.colouring.swatches[colour]?.regions ?? [];
      if (region !== NONE && other === undefined) slices.name(region, first, end);
    }
    slices.finish(words);
  }
}
