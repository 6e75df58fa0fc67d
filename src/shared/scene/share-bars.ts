import { pixelOf } from './colours';
import { type ColumnShares, EMPTY, MIXED } from './column-shares';

/** In CSS pixels. A stretch of one colour is drawn as itself from this width on. */
const NARROWEST_SOLID = 4;
/** Bars are this wide, or up to twice as wide. Narrower ones would flicker with the program's own rhythm. */
export const NARROWEST_BAR = 3.5;

/** In lines. What runs for 1% of the time would otherwise look like an empty row. */
const lowestBar = (lines: number) => (lines >= 20 ? 2 : 1);

/** The columns from `first` to `end` have one colour, or are a bar if that is MIXED. */
export interface Piece {
  first: number;
  end: number;
  colour: number;
}

/** Where bars begin and end. They are fixed in time, so they stay as they are while the view pans. */
export class BarGrid {
  private readonly width: number;
  private readonly offset: number;

  constructor(
    from: number,
    ticksPerColumn: number,
    readonly columnsPerPixel: number,
  ) {
    const ticks = 2 ** Math.ceil(Math.log2(NARROWEST_BAR * columnsPerPixel * ticksPerColumn));
    this.width = ticks / ticksPerColumn;
    this.offset = (from - Math.floor(from / ticks) * ticks) / ticksPerColumn;
  }

  endOfBarAt(column: number): number {
    return Math.ceil((Math.floor((column + this.offset) / this.width) + 1) * this.width - this.offset - 1e-9);
  }
}

/** Cuts a row into its wide stretches of one colour, and bars between them. */
export function piecesOf(shares: ColumnShares, grid: BarGrid): Piece[] {
  const { columns, planes } = shares;
  const sole = shares.soleColours();
  const pieces: Piece[] = [];
  const shareOf = (colour: number, column: number) =>
    colour === EMPTY ? shares.used.reduce((rest, other) => rest - planes[other][column], 1) : planes[colour][column];
  /** Fills the gap before a solid piece. */
  const bridge = (next: Piece) => {
    const last = pieces.at(-1);
    let first = last?.end ?? 0;
    if (last && next.first - first === 1 && next.colour !== MIXED && next.colour !== last.colour) {
      // A column in which one call ends and the next begins goes to the one that has more of it.
      const [before, after] = [shareOf(last.colour, first), shareOf(next.colour, first)];
      if (before + after > 0.9) last.end = next.first = first += before > after ? 1 : 0;
    }
    while (first < next.first) {
      const end = Math.min(next.first, Math.max(first + 1, grid.endOfBarAt(first)));
      pieces.push({ first, end, colour: MIXED });
      first = end;
    }
  };
  for (let first = 0, end = 1; first < columns; first = end++) {
    while (end < columns && sole[end] === sole[first]) end++;
    if (sole[first] === MIXED || end - first < NARROWEST_SOLID * grid.columnsPerPixel) continue;
    const piece = { first, end, colour: sole[first] };
    bridge(piece);
    pieces.push(piece);
  }
  bridge({ first: columns, end: columns, colour: MIXED });
  return pieces;
}

/** The colours of a row, from the bottom. `pixels` has one more, for what they leave empty. `sums` is room to work in. */
interface Stack {
  planes: Float32Array[];
  pixels: Int32Array;
  sums: Float64Array;
}

/**
 * Fills `bar`, whose top comes first, with the mean shares of some columns. A line in which a colour ends is a
 * blend, so that even a small share leaves a trace.
 */
function stackUp({ planes, pixels, sums }: Stack, first: number, end: number, bar: Int32Array): void {
  let total = 0;
  for (let at = 0; at < planes.length; at++) {
    let sum = 0;
    for (let column = first, plane = planes[at]; column < end; column++) sum += plane[column];
    total += sums[at] = sum;
  }
  const scale = Math.max(bar.length / (end - first), total > 0 && bar.length > 1 ? lowestBar(bar.length) / total : 0);
  let line = bar.length - 1;
  let filled = 0;
  let red = 0.5;
  let green = 0.5;
  let blue = 0.5;
  for (let at = 0; at < pixels.length && line >= 0; at++) {
    let height = at === planes.length ? bar.length + 1 : sums[at] * scale;
    const pixel = pixels[at];
    while (height > 0 && line >= 0) {
      const part = Math.min(height, 1 - filled);
      red += (pixel & 255) * part;
      green += ((pixel >> 8) & 255) * part;
      blue += ((pixel >> 16) & 255) * part;
      height -= part;
      filled += part;
      if (filled < 1 - 1e-6) break;
      bar[line--] = pixelOf(red, green, blue);
      for (; height >= 1 && line >= 0; height--) bar[line--] = pixel;
      filled = 0;
      red = green = blue = 0.5;
    }
  }
}

/** Writes a row's lines, the top one first. `pixels` are by colour. In a bar each colour is as high as its share. */
export function writePieces(
  pieces: Piece[],
  shares: ColumnShares,
  pixels: Int32Array,
  ground: number,
  words: Int32Array,
): void {
  const { columns, planes } = shares;
  const lines = words.length / columns;
  for (const { first, end, colour } of pieces)
    if (colour !== MIXED) words.fill(colour === EMPTY ? ground : pixels[colour], first, end);
  for (let line = 1; line < lines; line++) words.copyWithin(line * columns, 0, columns);
  const colours = shares.used.sort((a, b) => a - b);
  const stack = {
    planes: colours.map((colour) => planes[colour]),
    pixels: Int32Array.from([...colours.map((colour) => pixels[colour]), ground]),
    sums: new Float64Array(colours.length),
  };
  const bar = new Int32Array(lines);
  for (const { first, end, colour } of pieces) {
    if (colour !== MIXED) continue;
    stackUp(stack, first, end, bar);
    for (let line = 0, at = 0; line < lines; line++, at += columns) {
      const word = bar[line];
      for (let column = first; column < end; column++) words[at + column] = word;
    }
  }
}
