const BITS = 4;
const MASK = (1 << BITS) - 1;

/**
 * Two values for each row, a sum and a maximum, to which whole ranges of rows contribute in logarithmic time. Each
 * level has a cell for 16 of the level below, and a range is noted in the fewest cells that cover it.
 */
export class RangeValues {
  /** What `read` found. */
  sum = 0;
  most = 0;
  /** Sums and maximums alternate. */
  private readonly levels: Float64Array[] = [];

  constructor(rows: number) {
    for (let cells = rows; cells > 0; cells >>= BITS) this.levels.push(new Float64Array(2 * (cells + 1)));
  }

  clear(): void {
    for (const cells of this.levels) cells.fill(0);
  }

  contribute(from: number, to: number, toSum: number, toMost: number): void {
    for (let level = 0; from < to; level++, from >>= BITS, to >>= BITS) {
      const cells = this.levels[level];
      while (from < to && (from | to) & MASK) {
        const cell = 2 * (from & MASK ? from++ : --to);
        cells[cell] += toSum;
        if (toMost > cells[cell + 1]) cells[cell + 1] = toMost;
      }
    }
  }

  read(row: number): void {
    let sum = 0;
    let most = 0;
    for (let level = 0; level < this.levels.length; level++, row >>= BITS) {
      const cells = this.levels[level];
      sum += cells[2 * row];
      if (cells[2 * row + 1] > most) most = cells[2 * row + 1];
    }
    this.sum = sum;
    this.most = most;
  }
}
