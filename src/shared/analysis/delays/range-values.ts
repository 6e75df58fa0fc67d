const BITS = 4;
const MASK = (1 << BITS) - 1;

/**
 * Two values for each row, a sum and a maximum, to which whole ranges of rows contribute in logarithmic time. Each
 * level has a cell for 16 of the level below, and a range is noted in the fewest cells that cover it. Once a row has
 * been read, no range may cover it.
 */
export class RangeValues {
  /** Sums and maximums alternate. Those of a row are at `2 * row` and after it, once it is `complete`. */
  readonly cells: Float64Array;
  private readonly above: RangeValues | null;
  /** By cell of the level above: 1 once it has been added to its 16 rows. */
  private readonly isSpread: Uint8Array;

  constructor(rows: number) {
    this.isSpread = new Uint8Array((rows >> BITS) + 1);
    this.cells = new Float64Array(2 * (this.isSpread.length << BITS));
    this.above = rows > MASK ? new RangeValues(this.isSpread.length) : null;
  }

  clear(): void {
    this.cells.fill(0);
    this.isSpread.fill(0);
    this.above?.clear();
  }

  contribute(from: number, to: number, toSum: number, toMost: number): void {
    const { cells } = this;
    while (from < to && (from | to) & MASK) {
      const cell = 2 * (from & MASK ? from++ : --to);
      cells[cell] += toSum;
      if (toMost > cells[cell + 1]) cells[cell + 1] = toMost;
    }
    if (from < to) this.above?.contribute(from >> BITS, to >> BITS, toSum, toMost);
  }

  complete(row: number): void {
    if (this.isSpread[row >> BITS] === 0) this.spread(row >> BITS);
  }

  private spread(block: number): void {
    const { cells, above } = this;
    this.isSpread[block] = 1;
    if (!above) return;
    above.complete(block);
    const sum = above.cells[2 * block];
    const most = above.cells[2 * block + 1];
    for (let cell = (2 * block) << BITS, end = sum > 0 || most > 0 ? cell + (2 << BITS) : cell; cell < end; cell += 2) {
      cells[cell] += sum;
      if (most > cells[cell + 1]) cells[cell + 1] = most;
    }
  }
}
