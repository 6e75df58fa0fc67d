import { FULL_SHARE, RUNTIME, regionOfWord, shareOfWord, WORDS_PER_CELL, WORK } from '../index/cells';
import { wordsOf } from '../index/packed-rows';
import type { RegionIndex } from '../trace/definitions';
import { type Channels, type Colouring, channelsOf } from './colours';

// A column sums red, green, blue and share: first for work, then for runtimes. Last comes the share that tints have
// taken from the runtimes; their colour is added to the work's.
const STRIDE = 9;
const KIND_STRIDE = 4;
const SHARE = 3;
const RUNTIME_SHARE = KIND_STRIDE + SHARE;
const TINTED_SHARE = 8;

/** Rounded shares can add up to a little over 1. */
const toByte = (value: number) => Math.max(0, Math.min(255, (value + 0.5) | 0));

/** A pixel's bytes are red, green, blue and opacity, and every machine that runs Chromium is little-endian. */
export const pixelOf = (red: number, green: number, blue: number): number =>
  red | (green << 8) | (blue << 16) | (255 << 24);

const PER_SHARE = 1 / FULL_SHARE;

/** How much of a column the cell that starts at `cell` takes. Most columns lie within one cell. */
function partOfColumn(cell: number, from: number, to: number): number {
  if (from >= cell && to <= cell + 1) return 1;
  return (Math.min(to, cell + 1) - Math.max(from, cell)) / (to - from);
}

function addColour(sums: Float64Array, at: number, channels: Float32Array, colour: number, share: number): void {
  sums[at] += channels[3 * colour] * share;
  sums[at + 1] += channels[3 * colour + 1] * share;
  sums[at + 2] += channels[3 * colour + 2] * share;
  sums[at + SHARE] += share;
}

/** One line of pixels. Each is the mean of all that happened in its time, so nothing wins or vanishes by its length. */
export class Line {
  private readonly sums: Float64Array;
  private readonly background: Channels;

  constructor(
    readonly columns: number,
    private readonly colouring: Colouring,
    /** By region: how much was painted with it. */
    private readonly areas: Float64Array,
  ) {
    this.sums = new Float64Array(columns * STRIDE);
    this.background = channelsOf(colouring.palette.background);
  }

  clear(): void {
    this.sums.fill(0);
  }

  /** From `left` to `right`, in columns. */
  addSlice(region: RegionIndex, left: number, right: number, weight: number): void {
    const { channels, kinds } = this.colouring;
    const end = Math.min(right, this.columns);
    for (let column = Math.max(0, Math.floor(left)) | 0; column < end; column++) {
      const share = (Math.min(end, column + 1) - Math.max(left, column)) * weight;
      addColour(this.sums, column * STRIDE + kinds[region] * KIND_STRIDE, channels, region, share);
      this.areas[region] += share;
    }
  }

  /** Column `c` covers `edges[c]` to `edges[c + 1]`, counted in cells. */
  addCells(words: Int32Array, edges: Float64Array): void {
    const { sums, areas, columns } = this;
    const { channels, kinds } = this.colouring;
    const mixtures = kinds.length;
    for (let kind = WORK; kind <= RUNTIME; kind++) {
      for (let column = 0; column < columns; column++) {
        const from = edges[column];
        const to = edges[column + 1];
        for (let cell = from | 0; cell < to; cell++) {
          const at = cell * WORDS_PER_CELL + kind;
          const word = words[at];
          if (word === 0) continue;
          const region = regionOfWord(word);
          const share = shareOfWord(word) * partOfColumn(cell, from, to) * PER_SHARE;
          // A cell names only its heaviest region. If that is not its neighbour's too, it is one of several, and its
          // full colour would be noise.
          const isMixture = cell > 0 && region !== regionOfWord(words[at - WORDS_PER_CELL]);
          addColour(
            sums,
            column * STRIDE + kind * KIND_STRIDE,
            channels,
            isMixture ? mixtures + region : region,
            share,
          );
          areas[region] += share;
        }
      }
    }
  }

  /** Recolours a share of each column, out of its runtime calls. What earlier tints took counts towards that share. */
  tint(shares: Float32Array, [red, green, blue]: Channels): void {
    const { sums, columns } = this;
    for (let column = 0, at = 0; column < columns; column++, at += STRIDE) {
      if (shares[column] === 0) continue;
      const runtime = sums[at + RUNTIME_SHARE];
      const taken = Math.min(shares[column] - sums[at + TINTED_SHARE], runtime);
      if (!(taken > 0)) continue;
      const kept = 1 - taken / runtime;
      sums[at] += red * taken;
      sums[at + 1] += green * taken;
      sums[at + 2] += blue * taken;
      for (let channel = KIND_STRIDE; channel < RUNTIME_SHARE; channel++) sums[at + channel] *= kept;
      sums[at + RUNTIME_SHARE] -= taken;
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

  write(pixels: Uint8Array): void {
    const { sums, columns } = this;
    const words = wordsOf(pixels);
    const [red, green, blue] = this.background;
    for (let column = 0, at = 0; column < columns; column++, at += STRIDE) {
      const empty = 1 - sums[at + SHARE] - sums[at + RUNTIME_SHARE] - sums[at + TINTED_SHARE];
      words[column] = pixelOf(
        toByte(sums[at] + sums[at + KIND_STRIDE] + red * empty),
        toByte(sums[at + 1] + sums[at + KIND_STRIDE + 1] + green * empty),
        toByte(sums[at + 2] + sums[at + KIND_STRIDE + 2] + blue * empty),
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
