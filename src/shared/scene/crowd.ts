import type { LocationIndex } from '../trace/definitions';
import { GrowingTable } from '../trace/table';
import { type Line, mixed, pixelOf } from './line';
import { type Stragglers, stragglerSchema } from './scene';

/** By Chebyshev's inequality, under 3% of the rows can be this far from the mean, so the picture stays true. */
const DEVIATIONS = 6;
const LEAST_DIFFERENCE = 0.2;
const STRAGGLER_WEIGHT = 0.7;

// By column, a line of pixels keeps the least and the most work among its rows, and which two rows those are.
const LEAST = 0;
const MOST = 1;
const SIDES = 2;

interface Extremes {
  work: Float32Array;
  colours: Int32Array;
  locations: Int32Array;
}

/**
 * Merges rows that share a line of pixels. A pixel is their mean, unless one of them does what almost no row on the
 * screen does at that time: a lone straggler takes most of its pixel, however many rows share it.
 */
export class Crowd {
  private readonly lines: (Extremes & { words: Int32Array; y: number })[] = [];
  private readonly row: Int32Array;
  private readonly channelSums: Int32Array;
  /** By column: the sum of the work, and that of its squares. */
  private readonly moments: Float64Array;
  private rows = 0;

  constructor(private readonly columns: number) {
    this.row = new Int32Array(columns);
    this.channelSums = new Int32Array(columns * 3);
    this.moments = new Float64Array(columns * 2);
  }

  /** Writes the line of pixels at the height `y`. `paint` gives the line of each of its locations. */
  merge(locations: LocationIndex[], paint: (location: LocationIndex) => Line, words: Int32Array, y: number): void {
    const { columns, channelSums } = this;
    const count = locations.length;
    this.rows += count;
    if (count === 1) {
      const line = paint(locations[0]);
      line.write(words);
      this.addMoments(line);
      return;
    }
    const size = columns * SIDES;
    const extremes = { work: new Float32Array(size), colours: new Int32Array(size), locations: new Int32Array(size) };
    channelSums.fill(0);
    for (const location of locations) this.add(paint(location), location, location === locations[0], extremes);
    const scale = 1 / count;
    for (let column = 0, at = 0; column < columns; column++, at += 3) {
      words[column] = pixelOf(
        channelSums[at] * scale + 0.5,
        channelSums[at + 1] * scale + 0.5,
        channelSums[at + 2] * scale + 0.5,
      );
    }
    this.lines.push({ ...extremes, words, y });
  }

  /** Call it after the last `merge`. */
  showStragglers(): Stragglers {
    const { columns, moments, rows } = this;
    const bounds = new Float64Array(columns * SIDES);
    for (let column = 0; column < columns; column++) {
      const mean = moments[2 * column] / rows;
      const variance = Math.max(0, moments[2 * column + 1] / rows - mean * mean);
      const reach = Math.max(LEAST_DIFFERENCE, DEVIATIONS * Math.sqrt(variance));
      bounds[column * SIDES + LEAST] = mean - reach;
      bounds[column * SIDES + MOST] = mean + reach;
    }
    const runs = new GrowingTable(stragglerSchema);
    for (const { words, work, colours, locations, y } of this.lines) {
      let run = -1;
      for (let column = 0, at = 0; column < columns; column++, at += SIDES) {
        const isMost = work[at + MOST] > bounds[at + MOST];
        if (!isMost && !(work[at + LEAST] < bounds[at + LEAST])) continue;
        const side = at + (isMost ? MOST : LEAST);
        words[column] = mixed(words[column], colours[side], STRAGGLER_WEIGHT);
        if (run < 0 || runs.rows.end[run] !== column || runs.rows.location[run] !== locations[side]) {
          run = runs.add();
          [runs.rows.y[run], runs.rows.first[run], runs.rows.location[run]] = [y, column, locations[side]];
        }
        runs.rows.end[run] = column + 1;
      }
    }
    return runs.finish();
  }

  private addMoments(line: Line): void {
    const { columns, moments } = this;
    for (let column = 0; column < columns; column++) {
      const share = line.workShare(column);
      moments[2 * column] += share;
      moments[2 * column + 1] += share * share;
    }
  }

  private add(line: Line, location: LocationIndex, isFirst: boolean, { work, colours, locations }: Extremes): void {
    const { columns, channelSums, row } = this;
    line.write(row);
    this.addMoments(line);
    for (let column = 0, at = 0; column < columns; column++, at += SIDES) {
      const share = line.workShare(column);
      const colour = row[column];
      channelSums[3 * column] += colour & 255;
      channelSums[3 * column + 1] += (colour >> 8) & 255;
      channelSums[3 * column + 2] += (colour >> 16) & 255;
      if (isFirst || share < work[at + LEAST]) {
        work[at + LEAST] = share;
        colours[at + LEAST] = colour;
        locations[at + LEAST] = location;
      }
      if (isFirst || share > work[at + MOST]) {
        work[at + MOST] = share;
        colours[at + MOST] = colour;
        locations[at + MOST] = location;
      }
    }
  }
}
