import { openRows, type RowStorage, type StoredRows, storeRows } from '../../index/stored-rows';
import type { Ticks, TimeRange } from '../../trace/definitions';

/** How many spans of time begin, and how many end, in each cell. A cell is a power of two ticks long. */
export interface SpanCounts {
  from: Ticks;
  cellTicks: number;
  starts: Int32Array;
  ends: Int32Array;
}

/** So many cells for a run serve a view until it is zoomed in about thirty times. */
const CELLS = 1 << 16;

/** With room on both sides, since corrected clocks may leave the recorded run. */
export function emptySpanCounts({ from, to }: TimeRange): SpanCounts {
  const cellTicks = 2 ** Math.ceil(Math.log2(Math.max(1, (to - from) / CELLS)));
  const cells = Math.ceil((to - from) / cellTicks) + 1;
  const [starts, ends] = [0, 1].map(() => new Int32Array(3 * cells));
  return { from: (Math.floor(from / cellTicks) - cells) * cellTicks, cellTicks, starts, ends };
}

export function countSpan({ from, cellTicks, starts, ends }: SpanCounts, start: Ticks, end: Ticks): void {
  starts[Math.max(0, Math.min(starts.length - 1, (start - from) / cellTicks)) | 0]++;
  ends[Math.max(0, Math.min(ends.length - 1, (end - from) / cellTicks)) | 0]++;
}

const cellSchema = { starts: 'i32', ends: 'i32' } as const;

/** The counts of all parts of a large trace would take much memory. */
export function storeSpanCounts({ starts, ends }: SpanCounts, storage: RowStorage): StoredRows {
  return storeRows(cellSchema, { length: starts.length, starts, ends }, Int32Array.of(0, starts.length), storage);
}

export function joinSpanCounts(run: TimeRange, parts: StoredRows[], storage: RowStorage): SpanCounts {
  const sums = emptySpanCounts(run);
  const counts = new Int32Array(sums.starts.length);
  for (const part of parts)
    for (const name of ['starts', 'ends'] as const) {
      const sum = sums[name];
      openRows(cellSchema, part, storage)[name].copy(0, counts.length, counts);
      for (let cell = 0; cell < counts.length; cell++) sum[cell] += counts[cell];
    }
  return sums;
}
