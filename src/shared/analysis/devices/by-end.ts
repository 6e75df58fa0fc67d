import { firstAbove } from '../../base/sorted';
import { NONE, type Ticks } from '../../trace/definitions';
import type { Activities, ActivityIndex } from './activities';

/** A search gives up after passing over so many activities, which keeps the work linear. */
const MOST_PASSED_OVER = 64;

/** Some activities in the order of their ends. */
export class ActivitiesByEnd {
  readonly ends: Float64Array;
  private readonly rows: ActivityIndex[];

  constructor({ end }: Activities, rows: ActivityIndex[]) {
    this.rows = [...rows].sort((one, other) => end[one] - end[other]);
    this.ends = new Float64Array(rows.length).map((_, at) => end[this.rows[at]]);
  }

  /** Of those that pass the test, the one that ended last in (from, to]; or NONE. */
  lastIn(from: Ticks, to: Ticks, test: (activity: ActivityIndex) => boolean): ActivityIndex {
    const last = firstAbove(this.ends, to) - 1;
    for (let at = last; at >= Math.max(0, last - MOST_PASSED_OVER) && this.ends[at] > from; at--)
      if (test(this.rows[at])) return this.rows[at];
    return NONE;
  }

  /** The first that ends after a time, or NONE. */
  firstAfter(time: Ticks): ActivityIndex {
    return this.rows[firstAbove(this.ends, time)] ?? NONE;
  }
}
