import { lastAtMost } from '../base/sorted';
import type { Trace } from '../index/trace';
import { correctedTime, isIdentity } from '../trace/clock-map';
import { type LocationIndex, NONE, type Ticks } from '../trace/definitions';
import { STEPS_PER_PAGE, type Steps, stepSchema } from '../trace/steps';
import { allocateTable } from '../trace/table';

/** A page takes up to 52 KiB. The cache grows past the first figure only when pages are asked for again. */
const USUAL_PAGES = 256;
const MOST_PAGES = 4096;
const FAR_ROWS = 128;

/** One location's pages of steps, numbered from 0. */
class PageList {
  readonly starts: Float64Array;
  readonly stepCount: number = 0;
  readonly firstInBlock: number;
  /** By page: its place in the cache, or else the round in which it was dropped, negated. */
  readonly slots: Int32Array;
  /** The page that was read last, while it is in the cache. */
  current: CachedPage | null = null;

  constructor(trace: Trace, location: LocationIndex) {
    const { first, end } = trace.pagesOf(location, 'steps');
    const { start, rows } = trace.blockOf(location).pages;
    this.firstInBlock = first;
    this.starts = new Float64Array(end - first);
    this.slots = new Int32Array(end - first).fill(NONE);
    for (let page = first; page < end; page++) {
      this.starts[page - first] = correctedTime(trace.clock, location, start[page]);
      this.stepCount += rows[page];
    }
  }

  /** The page that holds the last step up to `time`, or NONE. */
  pageAt(time: Ticks): number {
    return lastAtMost(this.starts, time, this.current?.page ?? 0, 0, this.starts.length);
  }
}

/** Buffers for whole pages that an earlier job on this thread has released. */
const spare: Steps[] = [];

class CachedPage {
  /** It answers for the times in [from, to). */
  readonly from: Ticks = -Infinity;
  readonly to: Ticks = Infinity;
  /** Where the next search begins. */
  lastRow = 0;
  private readonly rowsPerTick: number = 0.5;

  constructor(
    readonly steps: Steps,
    readonly list: PageList,
    readonly page: number,
  ) {
    this.from = list.starts[page];
    this.rowsPerTick = steps.length / (1 + steps.time[steps.length - 1] - steps.time[0]);
    if (page + 1 < list.starts.length) this.to = list.starts[page + 1];
  }

  /** Its last step up to `time`. */
  rowAt(time: Ticks): number {
    const { steps, lastRow } = this;
    // After a long jump, a guess from the pace of the page saves most of the search's cache misses.
    const jump = (time - steps.time[lastRow]) * this.rowsPerTick;
    const hint = Math.abs(jump) > FAR_ROWS ? (lastRow + jump) | 0 : lastRow;
    this.lastRow = lastAtMost(steps.time, time, hint, 0, steps.length);
    return this.lastRow;
  }

  drop(mark: number): void {
    this.list.slots[this.page] = mark;
    if (this.list.current === this) this.list.current = null;
  }
}

/** Random access to the steps of all locations, through a bounded cache of decoded pages. */
export class StepPages {
  /** Where `seek` arrived. */
  steps: Steps = allocateTable(stepSchema, 0);
  row = 0;
  private readonly lists: (PageList | undefined)[];
  private readonly cached: CachedPage[] = [];
  private oldest = 0;
  /** From 2, so that its negative is not NONE. */
  private round = 2;
  readonly exact: boolean;

  /** The statistics of a corrected location are only nearly right. With `exact`, they are never used for its steps. */
  constructor(
    readonly trace: Trace,
    { exact = false } = {},
  ) {
    this.exact = exact;
    this.lists = new Array(trace.definitions.locations.length).fill(undefined);
  }

  listOf(location: LocationIndex): PageList {
    this.lists[location] ??= new PageList(this.trace, location);
    return this.lists[location];
  }

  isCorrected(location: LocationIndex): boolean {
    const { clock } = this.trace;
    return clock !== null && !isIdentity(clock, location);
  }

  /** Moves `steps` and `row` to a location's last step up to `time`. Returns its page, or NONE if there is none. */
  seek(location: LocationIndex, time: Ticks): number {
    let cached = this.listOf(location).current;
    if (!cached || time < cached.from || time >= cached.to) {
      const page = this.listOf(location).pageAt(time);
      if (page === NONE) return NONE;
      cached = this.read(location, page);
    }
    this.steps = cached.steps;
    this.row = cached.rowAt(time);
    return cached.page;
  }

  /** Valid until another page is read. */
  read(location: LocationIndex, page: number): CachedPage {
    const list = this.listOf(location);
    const slot = list.slots[page];
    list.current = slot >= 0 ? this.cached[slot] : this.load(location, list, page);
    return list.current;
  }

  /** Says that the reader starts over, so that asking for earlier pages again is no sign of too small a cache. */
  startOver(): void {
    this.round++;
  }

  /** Leaves its buffers to the next job. Pages that were read are no longer valid. */
  release(): void {
    for (const cached of this.cached.splice(0)) {
      cached.drop(NONE);
      if (spare.length < USUAL_PAGES && cached.steps.time.length > STEPS_PER_PAGE) spare.push(cached.steps);
    }
    this.oldest = 0;
  }

  private load(location: LocationIndex, list: PageList, page: number): CachedPage {
    const { cached, trace } = this;
    let slot = cached.length;
    if (slot >= (list.slots[page] === -this.round ? MOST_PAGES : USUAL_PAGES)) {
      slot = this.oldest;
      this.oldest = (slot + 1) % cached.length;
      cached[slot].drop(-this.round);
    }
    list.slots[page] = slot;
    const rows = trace.blockOf(location).pages.rows[list.firstInBlock + page];
    const steps =
      slot < cached.length && cached[slot].steps.time.length >= rows
        ? cached[slot].steps
        : (spare.pop() ?? allocateTable(stepSchema, Math.min(2 * rows, STEPS_PER_PAGE + 1)));
    cached[slot] = new CachedPage(trace.readSteps(location, list.firstInBlock + page, steps), list, page);
    return cached[slot];
  }
}
