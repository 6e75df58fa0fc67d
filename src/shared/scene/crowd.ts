import { wordsOf } from '../index/packed-rows';
import { type Line, pixelOf } from './line';

/** By Chebyshev's inequality, under 3% of the rows can be this far from the mean, so the picture stays true. */
const DEVIATIONS = 6;
const LEAST_DIFFERENCE = 0.2;
const STRAGGLER_WEIGHT = 0.7;

// By column, a line of pixels keeps the least and the most work among its rows, and the colours of those two rows.
const LEAST = 0;
const MOST = 1;
const SIDES = 2;

/**
 * Merges rows that share a line of pixels. A pixel is their mean, unless one of them does what almost no row on the
 * screen does at that time: a lone straggler takes most of its pixel, however many rows share it.
 */
export class Crowd {
  private readonly lines: { pixels: Uint8Array; work: Float32Array; colours: Int32Array }[] = [];
  private readonly row: Uint8Array;
  private readonly channelSums: Int32Array;
  /** By column: the sum of the work, and that of its squares. */
  private readonly moments: Float64Array;
  private rows = 0;

  constructor(private readonly columns: number) {
    this.row = new Uint8Array(columns * 4);
    this.channelSums = new Int32Array(columns * 3);
    this.moments = new Float64Array(columns * 2);
  }

  /** `paint` gives the line of each of `count` rows. */
  merge(count: number, paint: (index: number) => Line, pixels: Uint8Array): void {
    const { columns, channelSums } = this;
    const [work, colours] = [new Float32Array(columns * SIDES), new Int32Array(columns * SIDES)];
    channelSums.fill(0);
    for (let index = 0; index < count; index++) this.add(paint(index), index === 0, work, colours);
    const words = wordsOf(pixels);
    const scale = 1 / count;
    for (let column = 0, at = 0; column < columns; column++, at += 3) {
      words[column] = pixelOf(
        channelSums[at] * scale + 0.5,
        channelSums[at + 1] * scale + 0.5,
        channelSums[at + 2] * scale + 0.5,
      );
    }
    this.rows += count;
    if (count > 1) this.lines.push({ pixels, work, colours });
  }

  /** Call it after the last `merge`. */
  showStragglers(): void {
    const { columns, moments, rows } = this;
    const bounds = new Float64Array(columns * SIDES);
    for (let column = 0; column < columns; column++) {
      const mean = moments[2 * column] / rows;
      const variance = Math.max(0, moments[2 * column + 1] / rows - mean * mean);
      const reach = Math.max(LEAST_DIFFERENCE, DEVIATIONS * Math.sqrt(variance));
      bounds[column * SIDES + LEAST] = mean - reach;
      bounds[column * SIDES + MOST] = mean + reach;
    }
    for (const { pixels, work, colours } of this.lines) {
      for (let column = 0, at = 0; column < columns; column++, at += SIDES) {
        if (work[at + LEAST] < bounds[at + LEAST]) showStraggler(pixels, column, colours[at + LEAST]);
        if (work[at + MOST] > bounds[at + MOST]) showStraggler(pixels, column, colours[at + MOST]);
      }
    }
  }

  private add(line: Line, isFirst: boolean, work: Float32Array, colours: Int32Array): void {
    const { columns, channelSums, moments } = this;
    line.write(this.row);
    const row = wordsOf(this.row);
    for (let column = 0, at = 0; column < columns; column++, at += SIDES) {
      const share = line.workShare(column);
      const colour = row[column];
      channelSums[3 * column] += colour & 255;
      channelSums[3 * column + 1] += (colour >> 8) & 255;
      channelSums[3 * column + 2] += (colour >> 16) & 255;
      moments[2 * column] += share;
      moments[2 * column + 1] += share * share;
      if (isFirst || share < work[at + LEAST]) {
        work[at + LEAST] = share;
        colours[at + LEAST] = colour;
      }
      if (isFirst || share > work[at + MOST]) {
        work[at + MOST] = share;
        colours[at + MOST] = colour;
      }
    }
  }
}

function showStraggler(pixels: Uint8Array, column: number, colour: number): void {
  for (let channel = 0, at = column * 4; channel < 3; channel++, at++)
    pixels[at] += (((colour >> (8 * channel)) & 255) - pixels[at]) * STRAGGLER_WEIGHT;
}
