import { FULL_SHARE, regionOfWord, shareOfWord, WORDS_PER_CELL } from '../index/cells';
import { type Colouring, pixelOfColour } from './colours';
import { type CellPaper, partOfColumn, resampleShares, waitingInWork } from './line';

// Shares are whole 255ths here. A channel times a share then fits 16 bits, so red and blue are summed in one integer.
const RED_AND_BLUE = 0xff00ff;
/** Waiting that exceeds the runtimes' share by no more than this never lies in work. */
const ROUNDING = 8;

const redAndBlueOf = (pixel: number) => pixel & RED_AND_BLUE;
const greenOf = (pixel: number) => (pixel >> 8) & 255;

/** Both halves of a sum, times a factor of at most 1. */
const scaled = (sums: number, factor: number) => ((sums & 0xffff) * factor) | (((sums >>> 16) * factor) << 16);

/** Both halves of a sum, divided by 255 and rounded. */
function meansOf(sums: number): number {
  const rounded = (sums + 0x800080) | 0;
  return ((rounded + ((rounded >>> 8) & RED_AND_BLUE)) >>> 8) & RED_AND_BLUE;
}

/** The processor cannot guess which of two noisy shares is less, so arithmetic is quicker than a branch. */
export const lesser = (a: number, b: number): number => b + ((a - b) & ((a - b) >> 31));

/** A sample is a pixel whose last byte is not its opacity, but its share of work in 255ths. */
export const sampleOf = (pixel: number, work: number): number => (pixel & 0xffffff) | (work << 24);
export const workOfSample = (sample: number): number => sample >>> 24;

/**
 * Turns a row of summary cells and its waiting into samples, in one pass. It gives the colours that a `Line` gives, several
 * times sooner, which counts where a thousand thin rows are in view.
 */
export class Blender implements CellPaper {
  /** By column: a byte for each tint. */
  private readonly waiting: Int32Array;
  private readonly resampled: Float32Array;
  private readonly tints: Int32Array;
  private readonly ground: number;
  private samples: Int32Array = new Int32Array(0);

  /** There are up to two `tints`. `areas` is by region: how much was painted with it, in columns. */
  constructor(
    private readonly columns: number,
    private readonly colouring: Colouring,
    tints: string[],
    private readonly areas: Float64Array,
  ) {
    this.waiting = new Int32Array(columns);
    this.resampled = new Float32Array(columns);
    this.tints = Int32Array.from(tints, pixelOfColour);
    this.ground = pixelOfColour(colouring.palette.track);
  }

  /** Begins a row, which is written to `samples`. Its waiting must come before its cells. */
  begin(samples: Int32Array): void {
    this.samples = samples.fill(sampleOf(this.ground, 0));
    this.waiting.fill(0);
  }

  addWaiting(tint: number, cells: Uint8Array, edges: Float64Array): void {
    const { columns, waiting, resampled } = this;
    const shift = 8 * tint;
    if (this.isOneToOne(edges)) {
      for (let column = 0; column < columns; column++) waiting[column] |= cells[column] << shift;
      return;
    }
    resampleShares(cells, edges, resampled);
    for (let column = 0; column < columns; column++) waiting[column] |= (resampled[column] * FULL_SHARE + 0.5) << shift;
  }

  addCells(words: Int32Array, edges: Float64Array): void {
    if (this.isOneToOne(edges)) this.blendCells(words);
    else this.blendColumns(words, edges);
  }

  private isOneToOne(edges: Float64Array): boolean {
    return edges[0] === 0 && edges[this.columns] === this.columns;
  }

  /** Each column is one cell. Zoomed in, most are the same as the one before. */
  private blendCells(words: Int32Array): void {
    const { columns, waiting, samples, areas } = this;
    const { pixels } = this.colouring;
    const mixtures = areas.length;
    const [first = 0, second = 0] = this.tints;
    const { ground } = this;
    let lastWork = regionOfWord(words[0]);
    let lastRuntime = regionOfWord(words[1]);
    for (let column = 0, end = 1; column < columns; column = end++) {
      const workWord = words[WORDS_PER_CELL * column];
      const runtimeWord = words[WORDS_PER_CELL * column + 1];
      const work = regionOfWord(workWord);
      const runtime = regionOfWord(runtimeWord);
      const waits = waiting[column];
      if (work === lastWork && runtime === lastRuntime)
        while (
          end < columns &&
          words[WORDS_PER_CELL * end] === workWord &&
          words[WORDS_PER_CELL * end + 1] === runtimeWord &&
          waiting[end] === waits
        )
          end++;
      const workPixel = pixels[work === lastWork ? work : mixtures + work];
      const runtimePixel = pixels[runtime === lastRuntime ? runtime : mixtures + runtime];
      const workShare = shareOfWord(workWord);
      const runtimeShare = shareOfWord(runtimeWord);
      const inRuntime = lesser(runtimeShare, FULL_SHARE - workShare);
      let sample = 0;
      if ((waits & 255) > inRuntime + ROUNDING || waits >> 8 > inRuntime + ROUNDING)
        sample = this.finish(
          Math.imul(redAndBlueOf(workPixel), workShare),
          greenOf(workPixel) * workShare,
          workShare,
          Math.imul(redAndBlueOf(runtimePixel), runtimeShare),
          greenOf(runtimePixel) * runtimeShare,
          runtimeShare,
          waits,
        );
      else {
        // All waiting lies in the runtimes' calls, as it nearly always does.
        const inFirst = lesser(waits & 255, inRuntime);
        const inBoth = lesser(inRuntime, (waits >> 8) + inFirst - lesser(waits >> 8, inFirst));
        const empty = FULL_SHARE - workShare - inRuntime;
        const sums =
          Math.imul(redAndBlueOf(workPixel), workShare) +
          Math.imul(redAndBlueOf(runtimePixel), inRuntime - inBoth) +
          Math.imul(redAndBlueOf(first), inFirst) +
          Math.imul(redAndBlueOf(second), inBoth - inFirst) +
          Math.imul(redAndBlueOf(ground), empty);
        const green =
          Math.imul(greenOf(workPixel), workShare) +
          Math.imul(greenOf(runtimePixel), inRuntime - inBoth) +
          Math.imul(greenOf(first), inFirst) +
          Math.imul(greenOf(second), inBoth - inFirst) +
          Math.imul(greenOf(ground), empty);
        sample = sampleOf(meansOf(sums | 0) | (meansOf(green) << 8), workShare);
      }
      const weight = (end - column) * (1 / FULL_SHARE);
      areas[work] += workShare * weight;
      areas[runtime] += runtimeShare * weight;
      samples[column] = sample;
      for (let at = column + 1; at < end; at++) samples[at] = sample;
      lastWork = work;
      lastRuntime = runtime;
    }
  }

  private blendColumns(words: Int32Array, edges: Float64Array): void {
    const { columns, waiting, samples, areas } = this;
    const { pixels } = this.colouring;
    const mixtures = areas.length;
    for (let column = 0; column < columns; column++) {
      const from = edges[column];
      const to = edges[column + 1];
      let workSums = 0;
      let workGreen = 0;
      let workShare = 0;
      let runtimeSums = 0;
      let runtimeGreen = 0;
      let runtimeShare = 0;
      // Rounding the running totals, and not each part, keeps a full column full.
      let exactWork = 0.5;
      let exactRuntime = 0.5;
      for (let cell = from | 0; cell < to; cell++) {
        const part = partOfColumn(cell, from, to);
        const at = WORDS_PER_CELL * cell;
        const before = cell > 0 ? at - WORDS_PER_CELL : at;
        if (words[at] !== 0) {
          const region = regionOfWord(words[at]);
          const pixel = pixels[region === regionOfWord(words[before]) ? region : mixtures + region];
          const exact = shareOfWord(words[at]) * part;
          exactWork += exact;
          const share = (exactWork | 0) - workShare;
          workSums = (workSums + Math.imul(redAndBlueOf(pixel), share)) | 0;
          workGreen += greenOf(pixel) * share;
          workShare += share;
          areas[region] += exact * (1 / FULL_SHARE);
        }
        if (words[at + 1] !== 0) {
          const region = regionOfWord(words[at + 1]);
          const pixel = pixels[region === regionOfWord(words[before + 1]) ? region : mixtures + region];
          const exact = shareOfWord(words[at + 1]) * part;
          exactRuntime += exact;
          const share = (exactRuntime | 0) - runtimeShare;
          runtimeSums = (runtimeSums + Math.imul(redAndBlueOf(pixel), share)) | 0;
          runtimeGreen += greenOf(pixel) * share;
          runtimeShare += share;
          areas[region] += exact * (1 / FULL_SHARE);
        }
      }
      samples[column] = this.finish(
        workSums,
        workGreen,
        workShare,
        runtimeSums,
        runtimeGreen,
        runtimeShare,
        waiting[column],
      );
    }
  }

  /** Takes the sums of red and blue, of green and of the shares: first those of work, then those of the runtimes. */
  private finish(
    workSums: number,
    workGreen: number,
    workShare: number,
    runtimeSums: number,
    runtimeGreen: number,
    runtimeShare: number,
    waits: number,
  ): number {
    // Rounded shares can add up to a little over 1.
    let runtime = Math.min(runtimeShare, FULL_SHARE - workShare);
    let work = workShare;
    const excess = runtimeShare - runtime;
    const empty = FULL_SHARE - work - runtime;
    let sums = Math.imul(redAndBlueOf(this.ground), empty);
    let green = greenOf(this.ground) * empty;
    for (let tint = 0, tinted = 0, rest = waits; rest !== 0; tint++, rest >>>= 8) {
      const wanted = (rest & 255) - tinted;
      if (wanted <= 0) continue;
      const ofWork = wanted > runtime ? waitingInWork(wanted, runtime + excess, work, FULL_SHARE) | 0 : 0;
      const ofRuntime = Math.min(wanted, runtime);
      sums = (sums + Math.imul(redAndBlueOf(this.tints[tint]), ofRuntime + ofWork)) | 0;
      green += greenOf(this.tints[tint]) * (ofRuntime + ofWork);
      tinted += ofRuntime + ofWork;
      runtime -= ofRuntime;
      work -= ofWork;
    }
    if (work === workShare) {
      sums = (sums + workSums) | 0;
      green += workGreen;
    } else {
      sums = (sums + scaled(workSums, work / workShare)) | 0;
      green += scaled(workGreen, work / workShare);
    }
    if (runtime === runtimeShare) {
      sums = (sums + runtimeSums) | 0;
      green += runtimeGreen;
    } else if (runtime > 0) {
      sums = (sums + scaled(runtimeSums, runtime / runtimeShare)) | 0;
      green += scaled(runtimeGreen, runtime / runtimeShare);
    }
    return sampleOf(meansOf(sums) | (meansOf(green) << 8), work);
  }
}
