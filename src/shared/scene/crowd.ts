import type { Line } from './line';

/** By Chebyshev's inequality, under 3% of the rows can be this far from the mean, so the picture stays true. */
const DEVIATIONS = 6;
const LEAST_DIFFERENCE = 0.2;
const STRAGGLER_WEIGHT = 0.7;

/** Of the rows in one line of pixels, by column: the least and the most work, and the colours of those two rows. */
interface Extremes {
  pixels: Uint8Array;
  work: [Float32Array, Float32Array];
  colours: [Uint32Array, Uint32Array];
}

/**
 * Merges rows that share a line of pixels. A pixel is their mean, unless one of them does what almost no row on the
 * screen does at that time: a lone straggler takes most of its pixel, however many rows share it.
 */
export class Crowd {
  private readonly lines: Extremes[] = [];
  private readonly row: Uint8Array;
  private readonly packedRow: Uint32Array;
  private readonly channelSums: Uint32Array;
  private readonly workSums: Float64Array;
  private readonly workSquares: Float64Array;
  private rows = 0;

  constructor(private readonly columns: number) {
    this.row = new Uint8Array(columns * 4);
    this.packedRow = new Uint32Array(this.row.buffer);
    this.channelSums = new Uint32Array(columns * 4);
    this.workSums = new Float64Array(columns);
    this.workSquares = new Float64Array(columns);
  }

  /** `paint` gives the line of each of `count` rows. */
  merge(count: number, paint: (index: number) => Line, pixels: Uint8Array): void {
    const { columns, row, packedRow, channelSums, workSums, workSquares } = this;
    const [least, most] = [new Float32Array(columns).fill(2), new Float32Array(columns).fill(-1)];
    const [leastColours, mostColours] = [new Uint32Array(columns), new Uint32Array(columns)];
    channelSums.fill(0);
    for (let index = 0; index < count; index++) {
      const line = paint(index);
      line.write(row);
      for (let column = 0; column < columns; column++) {
        const work = line.workShare(column);
        for (let at = column * 4; at < column * 4 + 3; at++) channelSums[at] += row[at];
        workSums[column] += work;
        workSquares[column] += work * work;
        if (work < least[column]) {
          least[column] = work;
          leastColours[column] = packedRow[column];
        }
        if (work > most[column]) {
          most[column] = work;
          mostColours[column] = packedRow[column];
        }
      }
    }
    const scale = 1 / count;
    for (let at = 0; at < row.length; at++) pixels[at] = at % 4 === 3 ? 255 : (channelSums[at] * scale + 0.5) | 0;
    this.rows += count;
    if (count > 1) this.lines.push({ pixels, work: [least, most], colours: [leastColours, mostColours] });
  }

  /** Call it after the last `merge`. */
  showStragglers(): void {
    const means = this.workSums.map((sum) => sum / this.rows);
    const reaches = means.map((mean, column) => {
      const variance = Math.max(0, this.workSquares[column] / this.rows - mean * mean);
      return Math.max(LEAST_DIFFERENCE, DEVIATIONS * Math.sqrt(variance));
    });
    for (const { pixels, work, colours } of this.lines) {
      for (const side of [0, 1]) {
        const channels = new Uint8Array(colours[side].buffer);
        for (let column = 0; column < this.columns; column++) {
          if (Math.abs(work[side][column] - means[column]) <= reaches[column]) continue;
          for (let at = column * 4; at < column * 4 + 3; at++)
            pixels[at] += (channels[at] - pixels[at]) * STRAGGLER_WEIGHT;
        }
      }
    }
  }
}
