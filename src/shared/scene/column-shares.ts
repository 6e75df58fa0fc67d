import { regionOfWord, shareOfWord, WORDS_PER_CELL } from '../index/cells';
import type { RegionIndex } from '../trace/definitions';
import type { Colouring } from './colours';
import { PER_SHARE, partOfColumn, type RowPaper, waitingInWork } from './line';

/** Stand for a colour where a column has none, or several. */
export const [EMPTY, MIXED] = [-1, -2];
/** Shares in summaries are rounded to 255ths. */
const WHOLE = 0.99;

function sumAt(planes: Float32Array[], column: number): number {
  let sum = 0;
  for (const plane of planes) sum += plane[column];
  return sum;
}

/** The planes of some colours, and the area that a tint has taken from each. */
interface Source {
  planes: Float32Array[];
  taken: Float64Array;
}

/** Takes up to so much of the `held` share of a column, from each plane by its share, and returns how much that was. */
function take({ planes, taken }: Source, column: number, held: number, wanted: number): number {
  if (!(held > 0)) return 0;
  const part = Math.min(1, wanted / held);
  for (let at = 0; at < planes.length; at++) {
    const share = planes[at][column];
    // A short call beside a wait is recoloured with it, but says nothing of who waits.
    if (2 * share > held) taken[at] += share * part;
    planes[at][column] = share * (1 - part);
  }
  return held * part;
}

/** The share of each colour in each column of one row. Colours are the swatches, and after them those of waiting. */
export class ColumnShares implements RowPaper {
  /** By colour. */
  readonly planes: Float32Array[] = [];
  /** The colours of this row. */
  readonly used: number[] = [];
  /** By tint and swatch: how much of its area was recoloured, in the columns that it leads. */
  readonly covered: Float64Array[];
  private readonly isUsed: Uint8Array;
  private readonly tinted: Float32Array;
  private readonly sole: Int32Array;
  private cellWeight = 1;

  constructor(
    readonly columns: number,
    private readonly colouring: Colouring,
    tints: number,
    /** By region: how much was painted with it. */
    readonly areas: Float64Array,
  ) {
    this.covered = Array.from({ length: tints }, () => new Float64Array(colouring.swatches.length));
    this.isUsed = new Uint8Array(colouring.swatches.length + tints);
    this.tinted = new Float32Array(columns);
    this.sole = new Int32Array(columns);
  }

  /** Where a mix will follow, it gives the areas, since those of the cells are only their main functions'. */
  clear(hasMix = false): void {
    this.cellWeight = hasMix ? 0 : 1;
    for (const colour of this.used) this.planes[colour].fill(0);
    this.used.length = 0;
    this.isUsed.fill(0);
    this.tinted.fill(0);
  }

  addSlice(region: RegionIndex, left: number, right: number): void {
    const start = Math.max(0, left);
    const end = Math.min(right, this.columns);
    if (!(start < end)) return;
    const plane = this.planeOf(this.colouring.swatchOf[region]);
    const first = start | 0;
    // Most calls of a dense row lie within one column.
    if (end <= first + 1) plane[first] += end - start;
    else
      for (let column = first; column < end; column++)
        plane[column] += Math.min(end, column + 1) - Math.max(start, column);
    this.areas[region] += end - start;
  }

  addCells(words: Int32Array, edges: Float64Array): void {
    const { areas, columns, colouring, cellWeight } = this;
    const { swatchOf } = colouring;
    for (let column = 0; column < columns; column++) {
      const from = edges[column];
      const to = edges[column + 1];
      for (let cell = from | 0; cell < to; cell++) {
        const part = partOfColumn(cell, from, to) * PER_SHARE;
        for (let at = cell * WORDS_PER_CELL; at < (cell + 1) * WORDS_PER_CELL; at++) {
          if (words[at] === 0) continue;
          const region = regionOfWord(words[at]);
          const share = shareOfWord(words[at]) * part;
          this.planeOf(swatchOf[region])[column] += share;
          areas[region] += share * cellWeight;
        }
      }
    }
  }

  /** Recolours a share of each column as waiting. What earlier tints took counts towards that share. */
  tint(shares: Float32Array, tint: number): void {
    const { columns, tinted, colouring } = this;
    const [work, runtime] = [false, true].map((isRuntime) => {
      const colours = this.used.filter((colour) => colouring.swatches[colour]?.isRuntime === isRuntime);
      return { colours, planes: colours.map((colour) => this.planes[colour]), taken: new Float64Array(colours.length) };
    });
    const own = this.planeOf(colouring.swatches.length + tint);
    for (let column = 0; column < columns; column++) {
      const wanted = shares[column] - tinted[column];
      if (!(wanted > 0)) continue;
      const inRuntime = sumAt(runtime.planes, column);
      const ofWork = waitingInWork(wanted, inRuntime, 1);
      own[column] = take(runtime, column, inRuntime, wanted);
      if (ofWork > 0) own[column] += take(work, column, sumAt(work.planes, column), ofWork);
      tinted[column] += own[column];
    }
    for (const { colours, taken } of [work, runtime])
      for (const [at, colour] of colours.entries()) this.covered[tint][colour] += taken[at];
  }

  /** By column: the colour that fills it, or EMPTY, or MIXED. */
  soleColours(): Int32Array {
    const { sole, columns } = this;
    sole.fill(EMPTY);
    for (const colour of this.used) {
      const plane = this.planes[colour];
      for (let column = 0; column < columns; column++) {
        const share = plane[column];
        if (share === 0) continue;
        if (share >= WHOLE) sole[column] = colour;
        else if (sole[column] === EMPTY) sole[column] = MIXED;
      }
    }
    return sole;
  }

  planeOf(colour: number): Float32Array {
    if (this.isUsed[colour] === 0) {
      this.isUsed[colour] = 1;
      this.used.push(colour);
      this.planes[colour] ??= new Float32Array(this.columns);
    }
    return this.planes[colour];
  }
}
