import { lastAtMost } from '../base/sorted';
import type { Trace } from '../index/trace';
import { correctedTime, isIdentity } from '../trace/clock-map';
import { type LocationIndex, NONE, type Ticks } from '../trace/definitions';
import { STEPS_PER_PAGE, type Steps, stepSchema } from '../trace/steps';
import { allocateTable } from '../trace/table';

/** A page takes up to 52 KiB. The cache grows past the first figure only when pages are asked for again. */
const USUAL_PAGES = 128;
const MOST_PAGES = 4096;
const NEVER_READ = -1;
const DROPPED = -2;

/** Random access to the steps of all locations, through a bounded cache of decoded pages. */
export class StepPages {
  /** Pages are numbered over the whole trace: those of location `l` are `first[l]` to `first[l + 1] - 1`. */
  readonly first: Int32Array;
  readonly starts: Float64Array;
  /** By location. */
  readonly stepCounts: Float64Array;
  /** Where `seek` arrived. */
  steps: Steps = allocateTable(stepSchema, 0);
  row = 0;
  private readonly firstInBlock: Int32Array;
  private readonly slotOfPage: Int32Array;
  private readonly slots: Steps[] = [];
  private readonly pageOfSlot = new Int32Array(MOST_PAGES);
  private readonly lastRowOfSlot = new Int32Array(MOST_PAGES);
  private readonly lastPageOfLocation: Int32Array;
  private oldest = 0;
  private readonly exact: boolean;

  /** The statistics of a corrected location are only nearly right. With `exact`, they are never used for its steps. */
  constructor(
    readonly trace: Trace,
    { exact = false } = {},
  ) {
    this.exact = exact;
    const spans = trace.definitions.locations.map((_, location) => trace.pagesOf(location, 'steps'));
    this.firstInBlock = Int32Array.from(spans, (span) => span.first);
    this.first = new Int32Array(spans.length + 1);
    for (const [location, { first, end }] of spans.entries())
      this.first[location + 1] = this.first[location] + end - first;
    this.starts = new Float64Array(this.first[spans.length]);
    this.stepCounts = new Float64Array(spans.length);
    for (const [location, { first, end }] of spans.entries()) {
      const { start, rows } = trace.blockOf(location).pages;
      for (let page = first; page < end; page++) {
        this.starts[this.first[location] + page - first] = correctedTime(trace.clock, location, start[page]);
        this.stepCounts[location] += rows[page];
      }
    }
    this.slotOfPage = new Int32Array(this.starts.length).fill(NEVER_READ);
    this.lastPageOfLocation = this.first.slice();
  }

  mayUseStatistics(location: LocationIndex): boolean {
    const { clock } = this.trace;
    return !this.exact || !clock || isIdentity(clock, location);
  }

  /** The page that holds a location's last step up to `time`, or NONE. It decodes nothing. */
  pageAt(location: LocationIndex, time: Ticks): number {
    const { starts, first } = this;
    const last = this.lastPageOfLocation[location];
    if (last + 1 < first[location + 1] && starts[last] <= time && time < starts[last + 1]) return last;
    const page = lastAtMost(starts, time, last, first[location], first[location + 1]);
    if (page < first[location]) return NONE;
    this.lastPageOfLocation[location] = page;
    return page;
  }

  /** Moves `steps` and `row` to a location's last step up to `time`. Returns its page, or NONE if there is none. */
  seek(location: LocationIndex, time: Ticks): number {
    const page = this.pageAt(location, time);
    if (page === NONE) return NONE;
    const steps = this.read(location, page);
    const slot = this.slotOfPage[page];
    this.steps = steps;
    this.row = this.lastRowOfSlot[slot] = lastAtMost(steps.time, time, this.lastRowOfSlot[slot], 0, steps.length);
    return page;
  }

  /** Says where the next search in a page that was just read is likely to arrive. */
  expect(page: number, row: number): void {
    this.lastRowOfSlot[this.slotOfPage[page]] = row;
  }

  /** Valid until another page is read. */
  read(location: LocationIndex, page: number): Steps {
    const slot = this.slotOfPage[page];
    return slot >= 0 ? this.slots[slot] : this.load(location, page);
  }

  /** Says that the reader starts over, so that asking for earlier pages again is no sign of too small a cache. */
  startOver(): void {
    const { slotOfPage } = this;
    for (let page = 0; page < slotOfPage.length; page++)
      if (slotOfPage[page] === DROPPED) slotOfPage[page] = NEVER_READ;
  }

  private load(location: LocationIndex, page: number): Steps {
    const { slots } = this;
    let slot = slots.length;
    if (slot >= (this.slotOfPage[page] === DROPPED ? MOST_PAGES : USUAL_PAGES)) {
      slot = this.oldest;
      this.oldest = (slot + 1) % slots.length;
      this.slotOfPage[this.pageOfSlot[slot]] = DROPPED;
    }
    this.slotOfPage[page] = slot;
    this.pageOfSlot[slot] = page;
    const inBlock = this.firstInBlock[location] + page - this.first[location];
    const rows = this.trace.blockOf(location).pages.rows[inBlock];
    if (slot === slots.length || slots[slot].time.length < rows)
      slots[slot] = allocateTable(stepSchema, Math.min(2 * rows, STEPS_PER_PAGE + 1));
    return this.trace.readSteps(location, inBlock, slots[slot]);
  }
}
