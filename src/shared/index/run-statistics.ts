import type { PathIndex } from '../trace/call-tree';
import type { Steps } from '../trace/steps';
import { GrowingTable } from '../trace/table';
import { type Statistics, statisticsSchema } from './directory';

/** A run ends once it has this many steps for each row, which bounds the size of all statistics. */
const STEPS_PER_ROW = 32;

/** Sums up a location's consecutive pages of steps. */
export class RunStatistics {
  stepPages = 0;
  start = 0;
  end = 0;
  private steps = 0;
  private readonly table = new GrowingTable(statisticsSchema);
  /** By path: its row plus one, and when it was last entered. A path is never open twice at once. */
  private rowAfter = new Int32Array(0);
  private entered = new Float64Array(0);

  get isFull(): boolean {
    return this.steps >= STEPS_PER_ROW * this.table.length;
  }

  add({ length, time, path, partial }: Steps, pathCount: number): void {
    if (pathCount > this.rowAfter.length) this.grow(pathCount * 2);
    if (this.stepPages++ === 0) this.start = time[0];
    this.end = time[length - 1];
    this.steps += length - 1;
    const { rowAfter, entered } = this;
    let row = (rowAfter[path[0]] || this.addRow(path[0])) - 1;
    for (let step = 1; step < length; step++) {
      const from = path[step - 1];
      const to = path[step];
      const next = (rowAfter[to] || this.addRow(to)) - 1;
      const { rows } = this.table;
      rows.exclusive[row] += time[step] - time[step - 1];
      if (to > from) {
        rows.calls[next] += 1 - partial[step];
        entered[to] = time[step];
      } else {
        const duration = time[step] - entered[from];
        if (duration < rows.shortest[row]) rows.shortest[row] = duration;
        if (duration > rows.longest[row]) rows.longest[row] = duration;
      }
      row = next;
    }
  }

  /** Ends the run. The rows are valid until the next `add`. */
  take(): Statistics {
    const rows = this.table.view();
    for (let row = 0; row < rows.length; row++) {
      this.rowAfter[rows.path[row]] = 0;
      if (rows.shortest[row] === Infinity) rows.shortest[row] = 0;
    }
    this.table.length = this.steps = this.stepPages = 0;
    return rows;
  }

  private addRow(path: PathIndex): number {
    const row = this.table.add();
    const { rows } = this.table;
    rows.path[row] = path;
    rows.exclusive[row] = rows.calls[row] = rows.longest[row] = 0;
    rows.shortest[row] = Infinity;
    this.rowAfter[path] = row + 1;
    return row + 1;
  }

  private grow(paths: number): void {
    const { rowAfter, entered } = this;
    this.rowAfter = new Int32Array(paths);
    this.rowAfter.set(rowAfter);
    this.entered = new Float64Array(paths);
    this.entered.set(entered);
  }
}
