import { firstAtLeast } from '../../base/sorted';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { WaitIndex, Waits } from '../waits/waits';

/** A location gets an index once long searches have covered its waits this often. */
const MOST_PASSES = 4;
const LONG_WAITS = 16;
const ROWS = 2 ** 31;

interface Index {
  /** `cause * ROWS + row`, rising. */
  byCause: Float64Array;
  /** From the location's first row: the ticks in all its rows before. */
  ticksBefore: Float64Array;
}

/** Looks back over a location's waits. That would take quadratic time for one with many partners, so it gets an index. */
export class EarlierWaits {
  private readonly visited: Float64Array;
  private readonly indexes: (Index | null)[];

  constructor(private readonly waits: Waits) {
    this.visited = new Float64Array(waits.first.length);
    this.indexes = new Array(waits.first.length).fill(null);
  }

  /** The last row before `before` in which `waiter` waited for `cause`, if it ended after `since`. Otherwise NONE. */
  lastFor(waiter: LocationIndex, cause: LocationIndex, before: WaitIndex, since: Ticks): WaitIndex {
    const { first, end, causeLocation } = this.waits;
    const index = this.indexes[waiter];
    if (index) {
      const wait = index.byCause[firstAtLeast(index.byCause, cause * ROWS + before) - 1] - cause * ROWS;
      return wait >= 0 && end.get(wait) > since ? wait | 0 : NONE;
    }
    let found = NONE;
    let wait = before - 1;
    for (; found === NONE && wait >= first[waiter] && end.get(wait) > since; wait--)
      if (causeLocation.get(wait) === cause) found = wait;
    if (before - wait > LONG_WAITS) this.count(waiter, before - wait);
    return found;
  }

  /** The length of a location's rows `from` to `to - 1`. */
  ticksIn(location: LocationIndex, from: WaitIndex, to: WaitIndex): Ticks {
    const { first, start, end } = this.waits;
    const index = this.indexes[location];
    if (index) return index.ticksBefore[to - first[location]] - index.ticksBefore[from - first[location]];
    let ticks = 0;
    for (let wait = from; wait < to; wait++) ticks += end.get(wait) - start.get(wait);
    if (to - from > LONG_WAITS) this.count(location, to - from);
    return ticks;
  }

  private count(location: LocationIndex, visited: number): void {
    const { first, start, end, causeLocation } = this.waits;
    const [from, length] = [first[location], first[location + 1] - first[location]];
    this.visited[location] += visited;
    if (this.visited[location] <= MOST_PASSES * length) return;
    const [byCause, ticksBefore] = [new Float64Array(length), new Float64Array(length + 1)];
    for (let own = 0, wait = from; own < length; own++, wait++) {
      byCause[own] = causeLocation.get(wait) * ROWS + wait;
      ticksBefore[own + 1] = ticksBefore[own] + end.get(wait) - start.get(wait);
    }
    this.indexes[location] = { byCause: byCause.sort(), ticksBefore };
  }
}
