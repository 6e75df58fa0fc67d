import { firstAbove } from '../../base/sorted';
import type { Ticks } from '../../trace/definitions';

/** A union of intervals, which are added in the order of their starts. */
export class Coverage {
  private readonly starts: Ticks[] = [];
  private readonly ends: Ticks[] = [];
  /** By interval: the ticks of all before it. */
  private readonly before: number[] = [];
  total = 0;

  static of(intervals: [start: Ticks, end: Ticks, ...unknown[]][]): Coverage {
    const coverage = new Coverage();
    for (const [start, end] of intervals.sort((one, other) => one[0] - other[0])) coverage.add(start, end);
    return coverage;
  }

  get end(): Ticks {
    return this.ends[this.ends.length - 1] ?? -Infinity;
  }

  /** Returns the ticks that were not covered yet. They are the last ones of the interval. */
  add(start: Ticks, end: Ticks): number {
    const from = Math.max(start, this.end);
    if (end <= from) return 0;
    if (from === this.end) this.ends[this.ends.length - 1] = end;
    else {
      this.starts.push(from);
      this.ends.push(end);
      this.before.push(this.total);
    }
    this.total += end - from;
    return end - from;
  }

  /** The covered ticks in a range. */
  within(from: Ticks, to: Ticks): number {
    return to > from ? this.upTo(to) - this.upTo(from) : 0;
  }

  private upTo(time: Ticks): number {
    const last = firstAbove(this.starts, time) - 1;
    return last < 0 ? 0 : this.before[last] + Math.min(time, this.ends[last]) - this.starts[last];
  }
}
