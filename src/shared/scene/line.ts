import { FULL_SHARE, RUNTIME, regionOfWord, shareOfWord, WORDS_PER_CELL, WORK } from '../index/cells';
import type { RegionIndex } from '../trace/definitions';
import { type Channels, type Colouring, channelsOf, pixelOf } from './colours';

// A column sums red, green, blue and share: first for work, then for runtimes, and last for what tints took from them.
const STRIDE = 12;
const KIND_STRIDE = 4;
const SHARE = 3;
const RUNTIME_SHARE = KIND_STRIDE + SHARE;
const TINT = 2 * KIND_STRIDE;
const TINTED_SHARE = TINT + SHARE;

/** Rounded shares can add up to a little over 1. */
const toByte = (value: number) => Math.max(0, Math.min(255, (value + 0.5) | 0));

/** A pixel with so much of another laid over it. */
export function mixed(under: number, over: number, share: number): number {
  const channel = (shift: number) => ((under >> shift) & 255) * (1 - share) + ((over >> shift) & 255) * share + 0.5;
  return pixelOf(channel(0), channel(8), channel(16));
}

export const PER_SHARE = 1 / FULL_SHARE;

/** How much of a column the cell that starts at `cell` takes. Most columns lie within one cell. */
export function partOfColumn(cell: number, from: number, to: number): number {
  if (from >= cell && to <= cell + 1) return 1;
  return (Math.min(to, cell + 1) - Math.max(from, cell)) / (to - from);
}

/**
 * Waiting lies in runtime calls, but a polling loop also waits in the program's own function. A small excess over the
 * runtimes' share is only the rounding of cells.
 */
export function waitingInWork(waiting: number, runtime: number, work: number, whole = 1): number {
  return waiting > 2 * runtime + 0.1 * whole ? Math.min(waiting - runtime, work) : 0;
}

function addColour(sums: Float64Array, at: number, pixel: number, share: number): void {
  sums[at] += (pixel & 255) * share;
  sums[at + 1] += ((pixel >> 8) & 255) * share;
  sums[at + 2] += ((pixel >> 16) & 255) * share;
  sums[at + SHARE] += share;
}

/** What summary cells are painted on. */
export interface CellPaper {
  /** Column `c` covers `edges[c]` to `edges[c + 1]`, counted in cells. */
  addCells(words: Int32Array, edges: Float64Array): void;
}

/** What the calls of a row are painted on. Positions count in columns. */
export interface RowPaper extends CellPaper {
  readonly columns: number;
  addSlice(region: RegionIndex, left: number, right: number, weight: number): void;
}

/** One line of pixels. Each is the mean of all that happened in its time, so nothing wins or vanishes by its length. */
export class Line implements RowPaper {
  private readonly sums: Float64Array;
  private readonly background: Channels;

  constructor(
    readonly columns: number,
    private readonly colouring: Colouring,
    /** By region: how much was painted with it. */
    private readonly areas: Float64Array,
    /** What shows where no call is open. */
    ground = colouring.palette.track,
  ) {
    this.sums = new Float64Array(columns * STRIDE);
    this.background = channelsOf(ground);
  }

  clear(): void {
    this.sums.fill(0);
  }

  addSlice(region: RegionIndex, left: number, right: number, weight: number): void {
    const { pixels, kinds } = this.colouring;
    const end = Math.min(right, this.columns);
    for (let column = Math.max(0, Math.floor(left)) | 0; column < end; column++) {
      const share = (Math.min(end, column + 1) - Math.max(left, column)) * weight;
      addColour(this.sums, column * STRIDE + kinds[region] * KIND_STRIDE, pixels[region], share);
      this.areas[region] += share;
    }
  }

  addCells(words: Int32Array, edges: Float64Array): void {
    const { sums, areas, columns } = this;
    const { pixels, kinds } = this.colouring;
    const mixtures = kinds.length;
    for (let column = 0; column < columns; column++) {
      const from = edges[column];
      const to = edges[column + 1];
      for (let cell = from | 0; cell < to; cell++) {
        const part = partOfColumn(cell, from, to) * PER_SHARE;
        for (let kind = WORK, at = cell * WORDS_PER_CELL; kind <= RUNTIME; kind++, at++) {
          const word = words[at];
          if (word === 0) continue;
          const region = regionOfWord(word);
          const share = shareOfWord(word) * part;
          // A cell names only its heaviest region. If that is not its neighbour's too, it is one of several, and its
          // full colour would be noise.
          const isMixture = cell > 0 && region !== regionOfWord(words[at - WORDS_PER_CELL]);
          addColour(sums, column * STRIDE + kind * KIND_STRIDE, pixels[isMixture ? mixtures + region : region], share);
          areas[region] += share;
        }
      }
    }
  }

  /** Recolours a share of each column as waiting. What earlier tints took counts towards that share. */
  tint(shares: Float32Array, [red, green, blue]: Channels): void {
    const { sums, columns } = this;
    for (let column = 0, at = 0; column < columns; column++, at += STRIDE) {
      if (shares[column] === 0) continue;
      const wanted = shares[column] - sums[at + TINTED_SHARE];
      if (!(wanted > 0)) continue;
      const work = sums[at + SHARE];
      const runtime = sums[at + RUNTIME_SHARE];
      const ofRuntime = Math.min(wanted, runtime);
      const ofWork = waitingInWork(wanted, runtime, work);
      if (ofRuntime > 0)
        for (let part = KIND_STRIDE; part <= RUNTIME_SHARE; part++) sums[at + part] *= 1 - ofRuntime / runtime;
      if (ofWork > 0) for (let part = 0; part <= SHARE; part++) sums[at + part] *= 1 - ofWork / work;
      const taken = ofRuntime + ofWork;
      sums[at + TINT] += red * taken;
      sums[at + TINT + 1] += green * taken;
      sums[at + TINT + 2] += blue * taken;
      sums[at + TINTED_SHARE] += taken;
    }
  }

  /** Replaces each column whose value is above 0 by a colour between two. */
  ramp(values: Float32Array, lowColour: string, highColour: string): void {
    const [low, high] = [channelsOf(lowColour), channelsOf(highColour)];
    for (let column = 0, at = 0; column < this.columns; column++, at += STRIDE) {
      if (values[column] === 0) continue;
      this.sums.fill(0, at, at + STRIDE);
      this.sums[at + SHARE] = 1;
      for (let channel = 0; channel < 3; channel++) {
        this.sums[at + channel] = low[channel] + (high[channel] - low[channel]) * values[column];
      }
    }
  }

  /** Lets the background show through a column. */
  fade(column: number, kept: number): void {
    for (let at = column * STRIDE; at < (column + 1) * STRIDE; at++) this.sums[at] *= kept;
  }

  /** Lays a colour over a column. It counts as work, so that a crowd of rows does not average it away. */
  ink(column: number, colour: string, share: number): void {
    this.fade(column, 1 - share);
    const channels = channelsOf(colour);
    for (let channel = 0; channel < 3; channel++) this.sums[column * STRIDE + channel] += channels[channel] * share;
    this.sums[column * STRIDE + SHARE] += share;
  }

  workShare(column: number): number {
    return this.sums[column * STRIDE + SHARE];
  }

  runtimeShare(column: number): number {
    return this.sums[column * STRIDE + RUNTIME_SHARE];
  }

  write(words: Int32Array): void {
    const { sums, columns } = this;
    const [red, green, blue] = this.background;
    for (let column = 0, at = 0; column < columns; column++, at += STRIDE) {
      const empty = 1 - sums[at + SHARE] - sums[at + RUNTIME_SHARE] - sums[at + TINTED_SHARE];
      words[column] = pixelOf(
        toByte(sums[at] + sums[at + KIND_STRIDE] + sums[at + TINT] + red * empty),
        toByte(sums[at + 1] + sums[at + KIND_STRIDE + 1] + sums[at + TINT + 1] + green * empty),
        toByte(sums[at + 2] + sums[at + KIND_STRIDE + 2] + sums[at + TINT + 2] + blue * empty),
      );
    }
  }
}

/** The mean share of each column, from 0 to 1. `edges` are as in `Line.addCells`. */
export function resampleShares(cells: Uint8Array, edges: Float64Array, into: Float32Array): void {
  for (let column = 0; column < into.length; column++) {
    const from = edges[column];
    const to = edges[column + 1];
    let sum = 0;
    for (let cell = from | 0; cell < to; cell++) {
      if (cells[cell] > 0) sum += cells[cell] * partOfColumn(cell, from, to);
    }
    into[column] = sum * PER_SHARE;
  }
}
