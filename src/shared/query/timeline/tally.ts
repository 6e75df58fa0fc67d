import type { Ticks } from '../../trace/definitions';
import type { SpanCounts } from './span-counts';
import { type Buckets, bucketOf, type Window } from './window';

/** A bucket has 256 cells, so a cell is no wider than a pixel. */
const CELL_BITS = 8;
export const CELLS_PER_BUCKET = 1 << CELL_BITS;

/** What an answer is too dense to list. From these, a view anywhere in the window counts what crosses it. */
export interface Unlisted extends Buckets {
  /** By cell: how many begin there, and how many end there. The outer cells take those beyond. Empty if all are listed. */
  starts: Int32Array;
  ends: Int32Array;
}

/** Sorts spans of time into a window's buckets. It lists those that are sparse where they begin, or where they enter a bucket. */
export class Tally {
  private readonly from: Ticks;
  private readonly cellsPerTick: number;
  private readonly limit: number;
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  /** Two lists for each bucket: of the spans that enter it, and of those that begin in it. */
  private readonly counts: Int32Array;
  private readonly lists: { item: number; first: number; last: number }[][];

  constructor(private readonly window: Window) {
    const { range, buckets, limit } = window;
    const cells = buckets * CELLS_PER_BUCKET;
    this.from = range.from;
    this.cellsPerTick = cells / (range.to - range.from);
    this.limit = limit;
    this.starts = new Int32Array(cells);
    this.ends = new Int32Array(cells);
    this.counts = new Int32Array(2 * buckets);
    this.lists = Array.from(this.counts, () => []);
  }

  /**
   * Takes over spans that were counted before, unless their cells do not fit. It must come before any `add`. Only those
   * in a stretch of time that the result asks for can still be listed, so all others need not be visited.
   */
  addCounted({ from, cellTicks, starts, ends }: SpanCounts): ((from: Ticks, to: Ticks) => boolean) | null {
    const { window, counts, limit, cellsPerTick } = this;
    const ratio = Math.round(1 / (cellsPerTick * cellTicks));
    const cells = this.starts.length;
    const offset = (from - this.from) / cellTicks;
    if (ratio * cellTicks * cells !== window.range.to - this.from || !Number.isInteger(offset)) return null;
    const totals = new Int32Array(counts.length);
    for (let at = 0; at < starts.length && at + offset < cells * ratio; at++) {
      const cell = Math.floor((at + offset) / ratio);
      if (cell < 0) totals[0] += starts[at] - ends[at];
      else {
        this.starts[cell] += starts[at];
        this.ends[cell] += ends[at];
      }
    }
    let open = totals[0];
    for (let cell = 0; cell < cells; cell++) {
      if (cell % CELLS_PER_BUCKET === 0) totals[2 * (cell >> CELL_BITS)] = open;
      totals[2 * (cell >> CELL_BITS) + 1] += this.starts[cell];
      open += this.starts[cell] - this.ends[cell];
    }
    this.starts[0] += totals[0];
    this.ends[cells - 1] += open;
    for (const [list, total] of totals.entries()) if (total > limit) counts[list] = total;
    return (first, last) => {
      const firstList = first < this.from ? 0 : 2 * bucketOf(window, first) + 1;
      for (let list = firstList; list <= 2 * bucketOf(window, last) + 1; list++)
        if (totals[list] > 0 && totals[list] <= limit) return true;
      return false;
    };
  }

  /** False if the item is sure not to be listed. `isCounted` says that `addCounted` has counted it. */
  add(item: number, start: Ticks, end: Ticks, isCounted = false): boolean {
    const { starts, ends, from, cellsPerTick } = this;
    const left = (start - from) * cellsPerTick;
    const right = (end - from) * cellsPerTick;
    if (right < 0 || left >= starts.length) return false;
    const first = left < 0 ? 0 : left | 0;
    const last = right < starts.length ? right | 0 : starts.length - 1;
    if (!isCounted) {
      starts[first]++;
      ends[last]++;
    }
    let bucket = first >> CELL_BITS;
    let isKept = this.offer(left < 0 ? 2 * bucket : 2 * bucket + 1, item, first, last);
    while (++bucket <= last >> CELL_BITS) isKept = this.offer(2 * bucket, item, first, last) || isKept;
    return isKept;
  }

  finish(): { listed: number[]; unlisted: Unlisted } {
    const { starts, ends, counts, limit } = this;
    const sparse = this.lists.filter((_, list) => counts[list] <= limit).flat();
    const listed = new Map(sparse.map((span) => [span.item, span]));
    for (const { first, last } of listed.values()) {
      starts[first]--;
      ends[last]--;
    }
    const cells = starts.some(Boolean) ? starts.length : 0;
    const { range, buckets } = this.window;
    return {
      listed: [...listed.keys()],
      unlisted: { range, buckets, starts: starts.slice(0, cells), ends: ends.slice(0, cells) },
    };
  }

  private offer(list: number, item: number, first: number, last: number): boolean {
    if (this.counts[list] > this.limit) return false;
    this.counts[list]++;
    this.lists[list].push({ item, first, last });
    return true;
  }
}
