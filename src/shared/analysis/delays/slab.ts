import { sumOf } from '../../lists';
import { firstAbove } from '../../sorted';
import type { Ticks } from '../../trace/definitions';
import { allocateTable, GrowingTable } from '../../trace/table';
import { Pattern, type Waits } from '../waits/waits';
import type { Intervals } from './intervals';
import type { PathSums } from './path-sums';
import type { StepPages } from './step-pages';

const excessSchema = { path: 'i32', ticks: 'f64' } as const;

const MOST_EXCESSES = 1 << 23;
const MOST_PAGES_PER_LOCATION = 24;
const SAMPLES_PER_SLAB = 16;

/** Times that cut the run into slabs with equally many waits, latest first, so that a slab's data stays small. */
export function slabStarts(waits: Waits, pages: StepPages): Ticks[] {
  const steps = sumOf(pages.stepCounts);
  const mostPages = pages.stepCounts.reduce((most, _, at) => Math.max(most, pages.first[at + 1] - pages.first[at]), 0);
  const excesses = Math.min(waits.length * pages.trace.callTree.length, steps) / 2;
  const slabs = Math.ceil(
    Math.min(waits.length, Math.max(excesses / MOST_EXCESSES, mostPages / MOST_PAGES_PER_LOCATION)),
  );
  // The golden ratio keeps the samples from falling on the same iteration of every rank.
  const sample = (_: unknown, index: number) => waits.end[Math.floor(((index * 0.6180339887) % 1) * waits.length)];
  const ends = Float64Array.from({ length: slabs * SAMPLES_PER_SLAB }, sample).sort();
  return Array.from({ length: slabs }, (_, slab) => (slab > 0 ? ends[slab * SAMPLES_PER_SLAB] : -Infinity)).reverse();
}

/**
 * The waits that end in one slab of time, each compared with its cause. Comparing needs no causal order, so it goes a
 * location at a time, which keeps few pages of steps in use however many ranks there are.
 */
export class Slab {
  /** A location's rows of `waits` are `from[l]` to `to[l] - 1`; adding `offset[l]` gives their rows in `compared`. */
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly offset: Int32Array;
  /** `delay` sums the wait's excesses, which end at `endExcess`. The factors turn an excess into its costs. */
  readonly compared = new GrowingTable({
    wait: 'i32',
    firstWait: 'i32',
    endWait: 'i32',
    endExcess: 'i32',
    delay: 'f64',
    shortFactor: 'f64',
    longFactor: 'f64',
    idleFactor: 'f64',
  });
  excesses = allocateTable(excessSchema, 0);
  private excessCount = 0;

  constructor(
    private readonly waits: Waits,
    private readonly intervals: Intervals,
  ) {
    this.from = waits.first.slice(1);
    this.to = this.from.slice();
    this.offset = this.from.slice();
  }

  /** Moves back to the waits that end after `start`, and before those of the slab so far. */
  moveBack(start: Ticks): void {
    const { waits, from, to } = this;
    this.compared.length = this.excessCount = 0;
    this.intervals.busy.pages.startOver();
    to.set(from);
    for (let location = 0; location < from.length; location++) {
      from[location] = firstAbove(waits.end, start, waits.first[location], to[location]);
      this.offset[location] = this.compared.length - from[location];
      for (let wait = from[location]; wait < to[location]; wait++) this.compare(location, wait);
    }
  }

  private compare(location: number, wait: number): void {
    const { intervals, compared } = this;
    const explained = this.waits.pattern[wait] !== Pattern.waitAtFinalize;
    let delay = 0;
    if (explained) {
      intervals.compare(location, wait);
      delay = this.keepExcesses(intervals.excess);
    }
    const row = compared.add();
    const { rows } = compared;
    rows.wait[row] = wait;
    rows.firstWait[row] = explained ? intervals.firstWait : 0;
    rows.endWait[row] = explained ? intervals.endWait : 0;
    rows.endExcess[row] = this.excessCount;
    rows.delay[row] = delay;
  }

  /** Returns their sum. */
  private keepExcesses({ count, paths, ticks }: PathSums): number {
    if (this.excessCount + count > this.excesses.length) {
      const grown = allocateTable(excessSchema, 2 * (this.excessCount + count));
      grown.path.set(this.excesses.path);
      grown.ticks.set(this.excesses.ticks);
      this.excesses = grown;
    }
    const { path: keptPaths, ticks: keptTicks } = this.excesses;
    let kept = this.excessCount;
    let sum = 0;
    for (let index = 0; index < count; index++) {
      // Half of all differences are positive, at random, so arithmetic is much quicker here than a branch.
      const difference = ticks[paths[index]];
      keptPaths[kept] = paths[index];
      keptTicks[kept] = difference;
      kept += +(difference > 0);
      sum += (difference + Math.abs(difference)) / 2;
    }
    this.excessCount = kept;
    return sum;
  }
}
