import { FULL_SHARE, regionOfWord, shareOfWord, WORDS_PER_CELL } from '../index/cells';
import type { RegionIndex } from '../trace/definitions';
import { type Colouring, channelsOf } from './colours';

// A column sums red, green, blue and share: first for work, then for runtimes. Last comes the share that tints have
// taken from the runtimes; their colour is added to the work's.
const STRIDE = 9;
const [KIND_STRIDE, SHARE, RUNTIME, RUNTIME_SHARE, TINTED_SHARE] = [4, 3, 4, 7, 8];

/** Rounded shares can add up to a little over 1. */
const toByte = (value: number) => Math.max(0, Math.min(255, (value + 0.5) | 0));

/** Of the cell that starts at `cell`, the part within a column. Most columns are exactly one cell. */
const overlap = (cell: number, from: number, to: number) =>
  from <= cell && to >= cell + 1 ? 1 : Math.min(to, cell + 1) - Math.max(from, cell);

/** One line of pixels. Each is the mean of all that happened in its time, so nothing wins or vanishes by its length. */
export class Line {
  private readonly sums: Float32Array;

  constructor(
    readonly columns: number,
    private readonly colouring: Colouring,
    /** By region: how much was painted with it. */
    private readonly areas: Float64Array,
  ) {
    this.sums = new Float32Array(columns * STRIDE);
  }

  clear(): void {
    this.sums.fill(0);
  }

  /** From `left` to `right`, in columns. */
  addSlice(region: RegionIndex, left: number, right: number, weight: number): void {
    const end = Math.min(right, this.columns);
    for (let column = Math.max(0, Math.floor(left)); column < end; column++) {
      this.add(column, region, (Math.min(end, column + 1) - Math.max(left, column)) * weight);
    }
  }

  /** Column `c` covers `edges[c]` to `edges[c + 1]`, counted in cells. */
  addCells(words: Uint32Array, edges: Float64Array): void {
    for (let column = 0; column < this.columns; column++) {
      const from = edges[column];
      const to = edges[column + 1];
      const scale = 1 / (FULL_SHARE * (to - from));
      for (let cell = from | 0; cell < to; cell++) {
        const weight = overlap(cell, from, to) * scale;
        for (let at = cell * WORDS_PER_CELL; at < (cell + 1) * WORDS_PER_CELL; at++) {
          if (!words[at]) continue;
          const region = regionOfWord(words[at]);
          // A cell names only its heaviest region. If that is not its neighbour's too, it is one of several, and its
          // full colour would be noise.
          const isMixture = region !== regionOfWord(words[at > 1 ? at - WORDS_PER_CELL : at]);
          this.add(column, region, shareOfWord(words[at]) * weight, isMixture);
        }
      }
    }
  }

  /** Recolours a share of each column, out of its runtime calls. What earlier tints took counts towards that share. */
  tint(shares: Float32Array, colour: string): void {
    const { sums } = this;
    const channels = channelsOf(colour);
    for (let column = 0, at = 0; column < this.columns; column++, at += STRIDE) {
      const runtime = sums[at + RUNTIME_SHARE];
      const taken = Math.min(shares[column] - sums[at + TINTED_SHARE], runtime);
      if (!(taken > 0)) continue;
      const kept = 1 - taken / runtime;
      for (let channel = 0; channel < 3; channel++) {
        sums[at + channel] += channels[channel] * taken;
        sums[at + RUNTIME + channel] *= kept;
      }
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
    const { sums } = this;
    const [red, green, blue] = channelsOf(this.colouring.palette.background);
    for (let at = 0, out = 0; at < sums.length; at += STRIDE, out += 4) {
      const empty = 1 - sums[at + SHARE] - sums[at + RUNTIME_SHARE] - sums[at + TINTED_SHARE];
      pixels[out] = toByte(sums[at] + sums[at + RUNTIME] + red * empty);
      pixels[out + 1] = toByte(sums[at + 1] + sums[at + RUNTIME + 1] + green * empty);
      pixels[out + 2] = toByte(sums[at + 2] + sums[at + RUNTIME + 2] + blue * empty);
      pixels[out + 3] = 255;
    }
  }

  private add(column: number, region: RegionIndex, share: number, isMixture = false): void {
    const { sums } = this;
    const { channels, kinds } = this.colouring;
    const at = column * STRIDE + kinds[region] * KIND_STRIDE;
    const colour = 3 * (isMixture ? kinds.length + region : region);
    sums[at] += channels[colour] * share;
    sums[at + 1] += channels[colour + 1] * share;
    sums[at + 2] += channels[colour + 2] * share;
    sums[at + SHARE] += share;
    this.areas[region] += share;
  }
}

/** The mean share of each column, from 0 to 1. `edges` are as in `Line.addCells`. */
export function resampleShares(cells: Uint8Array, edges: Float64Array, into: Float32Array): void {
  for (let column = 0; column < into.length; column++) {
    const from = edges[column];
    const to = edges[column + 1];
    let sum = 0;
    for (let cell = from | 0; cell < to; cell++) {
      if (cells[cell] > 0) sum += cells[cell] * overlap(cell, from, to);
    }
    into[column] = sum > 0 ? sum / (FULL_SHARE * (to - from)) : 0;
  }
}
