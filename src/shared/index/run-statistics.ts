import { BATCH_EVENTS } from '../trace/call-batch';
import type { PathIndex } from '../trace/call-tree';
import type { Steps } from '../trace/steps';
import { allocateTable } from '../trace/table';
import { type Statistics, statisticsSchema } from './directory';

/** A run ends once it has this many steps for each row, which bounds the size of all statistics. */
const STEPS_PER_ROW = 32;

// The sums of a path lie together.
const EXCLUSIVE = 0;
const CALLS = 1;
const SHORTEST = 2;
const LONGEST = 3;
/** When it was last entered. A path is never open twice at once. */
const ENTERED = 4;
const FIELDS = 5;
/** The exclusive time of a path that the run has not met. */
const UNMET = -1;
/** Its shortest call, until one has ended. */
const NO_CALL = Infinity;

/** Sums up a location's consecutive pages of steps. */
export class RunStatistics {
  stepPages = 0;
  start = 0;
  end = 0;
  private steps = 0;
  /** The paths in the order met. It has room for all. */
  private table = allocateTable(statisticsSchema, 0);
  private rows = 0;
  private sums = new Float64Array(0);

  get isFull(): boolean {
    return this.steps >= STEPS_PER_ROW * this.rows;
  }

  /** Returns the lowest path in the page. */
  add(steps: Steps, pathCount: number): PathIndex {
    const { length, time } = steps;
    if (pathCount * FIELDS > this.sums.length) this.grow(pathCount * 2);
    if (this.stepPages++ === 0) this.start = time[0];
    this.end = time[length - 1];
    this.steps += length - 1;
    let lowest = steps.path[0];
    for (let from = 1; from < length; from += BATCH_EVENTS)
      lowest = this.addSteps(steps, from, Math.min(from + BATCH_EVENTS, length), lowest);
    const last = steps.path[length - 1];
    if (this.sums[last * FIELDS + EXCLUSIVE] === UNMET) {
      this.sums[last * FIELDS + EXCLUSIVE] = 0;
      this.table.path[this.rows++] = last;
    }
    return lowest;
  }

  /** Ends the run. The rows are valid until the next `add`. */
  take(): Statistics {
    const { sums, table } = this;
    table.length = this.rows;
    for (let row = 0; row < table.length; row++) {
      const at = table.path[row] * FIELDS;
      table.exclusive[row] = sums[at + EXCLUSIVE];
      table.calls[row] = sums[at + CALLS];
      table.shortest[row] = sums[at + SHORTEST] === NO_CALL ? 0 : sums[at + SHORTEST];
      table.longest[row] = sums[at + LONGEST];
      clear(sums, at);
    }
    this.rows = this.steps = this.stepPages = 0;
    return table;
  }

  /** A loop without calls runs much faster. */
  private addSteps({ time, path, partial }: Steps, first: number, end: number, lowest: PathIndex): PathIndex {
    const { sums } = this;
    const met = this.table.path;
    let left = path[first - 1];
    for (let step = first | 0; step < end; step = (step + 1) | 0) {
      const reached = path[step];
      const now = time[step];
      const from = Math.imul(left, FIELDS);
      let exclusive = sums[(from + EXCLUSIVE) | 0];
      if (exclusive === UNMET) {
        exclusive = 0;
        met[this.rows++] = left;
      }
      sums[(from + EXCLUSIVE) | 0] = exclusive + (now - time[(step - 1) | 0]);
      if (reached > left) {
        const to = Math.imul(reached, FIELDS);
        sums[(to + CALLS) | 0] += 1 - partial[step];
        sums[(to + ENTERED) | 0] = now;
      } else {
        const duration = now - sums[(from + ENTERED) | 0];
        if (duration < sums[(from + SHORTEST) | 0]) sums[from + SHORTEST] = duration;
        if (duration > sums[(from + LONGEST) | 0]) sums[from + LONGEST] = duration;
        if (reached < lowest) lowest = reached;
      }
      left = reached;
    }
    return lowest;
  }

  private grow(paths: number): void {
    const { sums, table } = this;
    this.sums = new Float64Array(paths * FIELDS);
    this.sums.set(sums);
    for (let at = sums.length; at < this.sums.length; at += FIELDS) clear(this.sums, at);
    this.table = allocateTable(statisticsSchema, paths);
    this.table.path.set(table.path);
  }
}

function clear(sums: Float64Array, at: number): void {
  sums[at + EXCLUSIVE] = UNMET;
  sums[at + CALLS] = sums[at + LONGEST] = 0;
  sums[at + SHORTEST] = NO_CALL;
}
