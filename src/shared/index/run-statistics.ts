import type { PathIndex } from '../trace/call-tree';
import type { Steps } from '../trace/steps';
import { GrowingTable } from '../trace/table';
import { type Statistics, statisticsSchema } from './directory';

/** A run ends once it has this many steps for each row, which bounds the size of all statistics. */
const STEPS_PER_ROW = 32;

// The sums of a path lie together. `SHORTEST` is NaN until the run meets the path.
const EXCLUSIVE = 0;
const CALLS = 1;
const SHORTEST = 2;
const LONGEST = 3;
/** When it was last entered. A path is never open twice at once. */
const ENTERED = 4;
const FIELDS = 5;

/** Sums up a location's consecutive pages of steps. */
export class RunStatistics {
  stepPages = 0;
  start = 0;
  end = 0;
  private steps = 0;
  private readonly table = new GrowingTable(statisticsSchema);
  private sums = new Float64Array(0);

  get isFull(): boolean {
    return this.steps >= STEPS_PER_ROW * this.table.length;
  }

  /** Returns the lowest path in the page. */
  add({ length, time, path, partial }: Steps, pathCount: number): PathIndex {
    if (pathCount * FIELDS > this.sums.length) this.grow(pathCount * 2);
    if (this.stepPages++ === 0) this.start = time[0];
    this.end = time[length - 1];
    this.steps += length - 1;
    const { sums } = this;
    let lowest = path[0];
    let from = lowest * FIELDS;
    let before = time[0];
    if (Number.isNaN(sums[from + SHORTEST])) this.meet(from);
    for (let step = 1; step < length; step++) {
      const reached = path[step];
      const to = reached * FIELDS;
      const now = time[step];
      if (Number.isNaN(sums[to + SHORTEST])) this.meet(to);
      sums[from + EXCLUSIVE] += now - before;
      if (to > from) {
        sums[to + CALLS] += 1 - partial[step];
        sums[to + ENTERED] = now;
      } else {
        const duration = now - sums[from + ENTERED];
        if (duration < sums[from + SHORTEST]) sums[from + SHORTEST] = duration;
        if (duration > sums[from + LONGEST]) sums[from + LONGEST] = duration;
        if (reached < lowest) lowest = reached;
      }
      from = to;
      before = now;
    }
    return lowest;
  }

  /** Ends the run. The rows are valid until the next `add`. */
  take(): Statistics {
    const { sums } = this;
    const rows = this.table.view();
    for (let row = 0; row < rows.length; row++) {
      const at = rows.path[row] * FIELDS;
      rows.exclusive[row] = sums[at + EXCLUSIVE];
      rows.calls[row] = sums[at + CALLS];
      rows.shortest[row] = sums[at + SHORTEST] === Infinity ? 0 : sums[at + SHORTEST];
      rows.longest[row] = sums[at + LONGEST];
      sums[at + SHORTEST] = Number.NaN;
    }
    this.table.length = this.steps = this.stepPages = 0;
    return rows;
  }

  private meet(at: number): void {
    const row = this.table.add();
    this.table.rows.path[row] = at / FIELDS;
    this.sums[at + EXCLUSIVE] = this.sums[at + CALLS] = this.sums[at + LONGEST] = 0;
    this.sums[at + SHORTEST] = Infinity;
  }

  private grow(paths: number): void {
    const { sums } = this;
    this.sums = new Float64Array(paths * FIELDS).fill(Number.NaN);
    this.sums.set(sums);
  }
}
