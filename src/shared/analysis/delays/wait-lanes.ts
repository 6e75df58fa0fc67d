import { firstAtLeast, lastAtMost } from '../../base/sorted';
import { PIECE_ROWS } from '../../index/stored-rows';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import type { WaitIndex, Waits } from '../waits/waits';

/** A lane gets an index once long searches have covered its waits this often. */
const MOST_PASSES = 4;
const LONG_WAITS = 16;
const LONG_LANE = 2 * PIECE_ROWS;
const ROWS = 2 ** 31;

interface Index {
  /** `cause * ROWS + index`, rising. */
  byCause: Float64Array;
  /** The ticks in all waits before each. */
  ticksBefore: Float64Array;
}

/**
 * Plain copies of those waits of one location that were asked about, and all between them. Wait `from + i` is at
 * index `i` of `rows`. Any method may change both.
 */
export class WaitLane {
  location: LocationIndex = NONE;
  rows;
  from = 0;
  length = 0;
  private readonly window;
  /** The location's waits are `first` to `end - 1`. */
  private first = 0;
  private end = 0;
  /** Where the last search arrived. */
  private at = 0;
  private visited = 0;
  /** Looking back would take quadratic time for a location with many partners. */
  private index: Index | null = null;

  constructor(private readonly waits: Waits) {
    const { start, end, pattern, call, causeLocation, causeTime } = waits;
    this.window = new RowWindow({ start, end, pattern, call, causeLocation, causeTime });
    this.rows = this.window.rows;
  }

  turnTo(location: LocationIndex): this {
    this.location = location;
    this.from = this.first = this.waits.first[location];
    this.end = this.waits.first[location + 1];
    this.length = this.at = 0;
    this.index = null;
    if (this.end - this.first <= PIECE_ROWS) this.hold(this.first, this.end);
    return this;
  }

  get isWhole(): boolean {
    return this.length === this.end - this.first;
  }

  /** Makes sure of those waits from `from` to `to - 1` that are the location's. */
  hold(from: WaitIndex, to: WaitIndex): void {
    if (Math.max(from, this.first) < this.from || Math.min(to, this.end) > this.from + this.length) this.grow(from, to);
  }

  /** Makes sure of the wait after its last, unless there is none. A long lane starts afresh there. */
  holdNext(): boolean {
    const next = this.from + this.length;
    if (next === this.end) return false;
    if (this.length > LONG_LANE) this.turnTo(this.location);
    this.hold(next, next + 1);
    return true;
  }

  /** The first wait that ends after `time`, or the end of the location's waits. It holds that and the one before. */
  waitAfter(time: Ticks): WaitIndex {
    const { length, from } = this;
    const { end } = this.rows;
    let { at } = this;
    if (at < length && end[at] <= time) {
      if (++at < length && end[at] <= time) at = lastAtMost(end, time, at, 0, length) + 1;
    } else if (at > 0 && end[at - 1] > time) {
      if (--at > 0 && end[at - 1] > time) at = lastAtMost(end, time, at - 1, 0, length) + 1;
    }
    this.at = at;
    return (at > 0 && at < length) || this.isWhole ? from + at : this.searchOutside(time);
  }

  /** The last wait before `before` that was for `cause`, if it ended after `since`. Otherwise NONE. */
  lastFor(cause: LocationIndex, before: WaitIndex, since: Ticks): WaitIndex {
    for (;;) {
      const { from, index } = this;
      const { end, causeLocation } = this.rows;
      let at = before - from - 1;
      if (index) at = index.byCause[firstAtLeast(index.byCause, cause * ROWS + at + 1) - 1] - cause * ROWS;
      else {
        while (at >= 0 && causeLocation[at] !== cause && end[at] > since) at--;
        this.count(before - from - at);
      }
      if (at >= 0) return end[at | 0] > since ? from + (at | 0) : NONE;
      if (from === this.first || end[0] <= since) return NONE;
      this.grow(from - 1, from);
    }
  }

  /** The length of the waits `from` to `to - 1`, which it must hold. */
  ticksIn(from: WaitIndex, to: WaitIndex): Ticks {
    const { index, rows } = this;
    if (index) return index.ticksBefore[to - this.from] - index.ticksBefore[from - this.from];
    let ticks = 0;
    for (let at = from - this.from; at < to - this.from; at++) ticks += rows.end[at] - rows.start[at];
    this.count(to - from);
    return ticks;
  }

  private searchOutside(time: Ticks): WaitIndex {
    const wait = this.waits.end.firstAboveNear(time, this.from + this.at, this.first, this.end);
    this.hold(wait - 1, wait + 1);
    this.at = wait - this.from;
    return wait;
  }

  /** By at least its own length, so that all growing together takes linear time. */
  private grow(from: WaitIndex, to: WaitIndex): void {
    const more = Math.max(this.length, PIECE_ROWS / 4);
    const [oldFrom, oldTo] = this.length > 0 ? [this.from, this.from + this.length] : [Infinity, -Infinity];
    const newFrom = Math.max(this.first, from < oldFrom ? from - more : oldFrom) | 0;
    const newTo = Math.min(this.end, to > oldTo ? to + more : oldTo) | 0;
    this.rows = this.window.moveTo(newFrom, newTo);
    this.at = this.length > 0 ? this.at + this.from - newFrom : 0;
    this.from = newFrom;
    this.length = newTo - newFrom;
    this.visited = 0;
    this.index = null;
  }

  private count(visited: number): void {
    if (visited <= LONG_WAITS) return;
    this.visited += visited;
    if (this.visited > MOST_PASSES * this.length) this.index = this.makeIndex();
  }

  private makeIndex(): Index {
    const { start, end, causeLocation } = this.rows;
    const [byCause, ticksBefore] = [new Float64Array(this.length), new Float64Array(this.length + 1)];
    for (let at = 0; at < this.length; at++) {
      byCause[at] = causeLocation[at] * ROWS + at;
      ticksBefore[at + 1] = ticksBefore[at] + end[at] - start[at];
    }
    return { byCause: byCause.sort(), ticksBefore };
  }
}

/** There are more lanes than the first figure only when locations are asked about again. */
const USUAL_LANES = 64;
const MOST_WAITS = 1 << 20;

/** The lanes of the locations that were asked about last. */
export class WaitLanes {
  private readonly guest: WaitLane;
  private readonly lanes: WaitLane[] = [];
  /** By location: its lane, or null if it has lost that. */
  private readonly laneOf: (WaitLane | null | undefined)[];
  private readonly mostLanes: number;
  private oldest = 0;

  constructor(private readonly waits: Waits) {
    this.guest = new WaitLane(waits);
    this.laneOf = new Array(waits.first.length).fill(undefined);
    this.mostLanes = MOST_WAITS / Math.min(PIECE_ROWS, waits.length / waits.first.length);
  }

  /** Valid until another location is asked about. */
  of(location: LocationIndex): WaitLane {
    return this.guest.location === location ? this.guest : this.keep(location);
  }

  /** The same, but still valid after a `visit`. */
  keep(location: LocationIndex): WaitLane {
    return this.laneOf[location] ?? this.make(location);
  }

  /** For a location that is needed only for a while. It takes no other's place, but that of the last guest. */
  visit(location: LocationIndex): WaitLane {
    if (this.guest.location === location) return this.guest;
    return this.laneOf[location] ?? this.guest.turnTo(location);
  }

  /** Says that the questions move on in time, so that lanes do not grow to hold a long location whole. */
  moveOn(): void {
    for (const lane of [this.guest, ...this.lanes]) if (!lane.isWhole) lane.turnTo(lane.location);
  }

  private make(location: LocationIndex): WaitLane {
    const { lanes, laneOf } = this;
    let lane = lanes[this.oldest];
    if (lanes.length < (laneOf[location] === null ? this.mostLanes : USUAL_LANES)) {
      lane = new WaitLane(this.waits);
      lanes.push(lane);
    } else {
      laneOf[lane.location] = null;
      this.oldest = (this.oldest + 1) % lanes.length;
    }
    laneOf[location] = lane;
    return lane.turnTo(location);
  }
}
