import { maxOf } from '../base/lists';
import { FULL_SHARE } from '../index/cells';
import type { LocationIndex } from '../trace/definitions';
import { GrowingTable } from '../trace/table';
import { lesser, workOfSample } from './blender';
import { pixelOf } from './colours';
import { mixed } from './line';
import { type Stragglers, stragglerSchema } from './scene';

/** By Chebyshev's inequality, under 3% of the rows can be this far from the mean, so the picture stays true. */
const DEVIATIONS = 6;
const LEAST_DIFFERENCE = 0.2 * FULL_SHARE;
const STRAGGLER_WEIGHT = 0.7;

// By column, a line of pixels keeps the samples with the least and the most work among its rows, and which two rows those are.
const LEAST = 0;
const MOST = 2;
const MEMBER = 1;
const STRIDE = 4;
const MEMBER_BITS = 20;
const MEMBER_MASK = (1 << MEMBER_BITS) - 1;

/** Fresh memory for each picture would cost as much as filling it. */
let reused = new Int32Array(0);

/**
 * Merges rows that share a line of pixels. A pixel is their mean, unless one of them does what almost no row on the
 * screen does at that time: a lone straggler takes most of its pixel, however many rows share it.
 */
export class Crowd {
  private readonly lines: { locations: LocationIndex[]; words: Int32Array; y: number }[] = [];
  /** Line after line. */
  private readonly kept: Int32Array;
  /** Of the rows of the present line, one after another. */
  private readonly samples: Int32Array;
  /** By column: the sum of the work, and that of its squares. */
  private readonly moments: Float64Array;
  /** By column: the least work, and the most. */
  private readonly extremes: Uint8Array;
  private rows = 0;

  constructor(
    private readonly columns: number,
    bands: { locations: LocationIndex[] }[],
  ) {
    this.samples = new Int32Array(
      columns *
        maxOf(
          bands.map(({ locations }) => locations.length),
          0,
        ),
    );
    const size = bands.length * columns * STRIDE;
    if (reused.length < size) reused = new Int32Array(size);
    this.kept = reused;
    this.moments = new Float64Array(columns * 2);
    this.extremes = new Uint8Array(columns * 2).map((_, at) => (at % 2 === 0 ? FULL_SHARE : 0));
  }

  /** Writes the line of pixels at the height `y`. `paint` writes the samples of one of its locations. */
  merge(
    locations: LocationIndex[],
    paint: (location: LocationIndex, samples: Int32Array) => void,
    words: Int32Array,
    y: number,
  ): void {
    const { columns } = this;
    for (const [member, location] of locations.entries())
      paint(location, this.samples.subarray(member * columns, (member + 1) * columns));
    this.writeMeans(locations.length, words);
    this.rows += locations.length;
    if (locations.length > 1) this.lines.push({ locations, words, y });
  }

  /** Call it after the last `merge`. */
  showStragglers(): Stragglers {
    const { columns, kept } = this;
    const bounds = this.boundsOfUsualWork();
    const runs = new GrowingTable(stragglerSchema);
    for (const [line, { locations, words, y }] of this.lines.entries()) {
      let run = -1;
      for (const { column, least, most } of bounds) {
        const at = (line * columns + column) * STRIDE;
        const isMost = workOfSample(kept[at + MOST]) > most;
        if (!isMost && workOfSample(kept[at + LEAST]) >= least) continue;
        const side = at + (isMost ? MOST : LEAST);
        const member = kept[side + MEMBER];
        words[column] = mixed(words[column], kept[side], STRAGGLER_WEIGHT);
        if (run < 0 || runs.rows.end[run] !== column || runs.rows.location[run] !== locations[member]) {
          run = runs.add();
          [runs.rows.y[run], runs.rows.first[run], runs.rows.location[run]] = [y, column, locations[member]];
        }
        runs.rows.end[run] = column + 1;
      }
    }
    return runs.finish();
  }

  /** Only of the columns in which some row is out of them. */
  private boundsOfUsualWork(): { column: number; least: number; most: number }[] {
    const { columns, moments, extremes, rows } = this;
    return Array.from({ length: columns }, (_, column) => {
      const mean = moments[2 * column] / rows;
      const variance = Math.max(0, moments[2 * column + 1] / rows - mean * mean);
      const reach = Math.max(LEAST_DIFFERENCE, DEVIATIONS * Math.sqrt(variance));
      return { column, least: Math.ceil(mean - reach) | 0, most: Math.floor(mean + reach) | 0 };
    }).filter(({ column, least, most }) => extremes[2 * column] < least || extremes[2 * column + 1] > most);
  }

  private writeMeans(count: number, words: Int32Array): void {
    const { columns, samples, moments, extremes, kept } = this;
    const scale = 1 / count;
    for (let column = 0, at = this.lines.length * columns * STRIDE; column < columns; column++, at += STRIDE) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let sum = 0;
      let squares = 0;
      // Each is a share of work, followed by the bits of its member.
      let least = (FULL_SHARE + 1) << MEMBER_BITS;
      let most = 0;
      for (let member = 0; member < count; member++) {
        const sample = samples[member * columns + column];
        const work = workOfSample(sample);
        red += sample & 255;
        green += (sample >> 8) & 255;
        blue += (sample >> 16) & 255;
        sum += work;
        squares += work * work;
        const key = (work << MEMBER_BITS) | member;
        least = lesser(least, key);
        most = most + key - lesser(most, key);
      }
      kept[at + LEAST] = samples[(least & MEMBER_MASK) * columns + column];
      kept[at + LEAST + MEMBER] = least & MEMBER_MASK;
      kept[at + MOST] = samples[(most & MEMBER_MASK) * columns + column];
      kept[at + MOST + MEMBER] = most & MEMBER_MASK;
      if (least >> MEMBER_BITS < extremes[2 * column]) extremes[2 * column] = least >> MEMBER_BITS;
      if (most >> MEMBER_BITS > extremes[2 * column + 1]) extremes[2 * column + 1] = most >> MEMBER_BITS;
      moments[2 * column] += sum;
      moments[2 * column + 1] += squares;
      words[column] = pixelOf(red * scale + 0.5, green * scale + 0.5, blue * scale + 0.5);
    }
  }
}
