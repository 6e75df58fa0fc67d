import { maxBy } from '../base/lists';
import { RUNTIME, regionOfWord, shareOfWord, WORDS_PER_CELL, WORK } from '../index/cells';
import { type Group, groupOf, isInactive } from '../view/families';
import type { Colouring } from './colours';
import { type CellPaper, PER_SHARE, partOfColumn } from './line';

/** How many rows are busy in each column, summed from their summaries. An idle thread does not count. */
export class Load implements CellPaper {
  /** With work, and with calls of a runtime. */
  readonly rows: Float32Array[];
  /** Each is by region. */
  private readonly weights: Float32Array;
  private readonly areas: Float64Array;

  constructor(
    private readonly columns: number,
    private readonly colouring: Colouring,
  ) {
    this.rows = [WORK, RUNTIME].map(() => new Float32Array(columns));
    this.weights = Float32Array.from(colouring.regions, (region) => (isInactive(region) ? 0 : PER_SHARE));
    this.areas = new Float64Array(colouring.regions.length);
  }

  addCells(words: Int32Array, edges: Float64Array): void {
    const { columns, rows, weights, areas } = this;
    for (let column = 0; column < columns; column++) {
      const from = edges[column];
      const to = edges[column + 1];
      for (let cell = from | 0; cell < to; cell++) {
        const part = partOfColumn(cell, from, to);
        for (let kind = WORK, at = cell * WORDS_PER_CELL; kind <= RUNTIME; kind++, at++) {
          if (words[at] === 0) continue;
          const region = regionOfWord(words[at]);
          const share = shareOfWord(words[at]) * weights[region] * part;
          rows[kind][column] += share;
          areas[region] += share;
        }
      }
    }
  }

  /** That of the group with the largest area, among the work or among the runtimes. */
  colourOf(kind: number): string {
    const { regions, kinds, palette } = this.colouring;
    const sums = new Map<Group, number>([[kind === WORK ? 'Computation' : 'MPI', 0]]);
    for (const [region, area] of this.areas.entries()) {
      const group = area > 0 && kinds[region] === kind && groupOf(regions[region]);
      if (group) sums.set(group, (sums.get(group) ?? 0) + area);
    }
    return palette.group(maxBy([...sums], ([, area]) => area)[0]);
  }
}
