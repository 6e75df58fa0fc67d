import { clamp } from '../base/numbers';
import type { Trace } from '../index/trace';
import { NONE, type Rank, type TimeRange } from '../trace/definitions';
import type { DoubleColumn } from '../trace/paged-column';

/** Rows `from` to `to - 1` of a table. */
export interface RowSpan {
  from: number;
  to: number;
}

interface Operations {
  first: Int32Array;
  posted: DoubleColumn;
}

export function allRowsOf({ definitions }: Trace, { first }: Operations, rank: Rank): RowSpan {
  const { firstLocation, locationCount } = definitions.processes[rank];
  return { from: first[firstLocation], to: first[firstLocation + locationCount] };
}

/** An operation can be open for longer than a range lasts. It is found if no more than so many were posted after it. */
const ROWS_BEFORE = 64;

/** By rank: the rows of the operations that were posted within its range, or up to one such length before. */
export function nearbyRows(trace: Trace, { first, posted }: Operations, ranges: TimeRange[]): (rank: Rank) => RowSpan {
  const { whole } = trace.extent;
  const known: RowSpan[] = [];
  const search = (rank: Rank): RowSpan => {
    const { firstLocation, locationCount } = trace.definitions.processes[rank];
    const { from, to } = ranges[rank];
    const span = { from: NONE, to: NONE };
    for (let location = firstLocation; location < firstLocation + locationCount; location++) {
      const [low, high] = [first[location], first[location + 1]];
      if (low === high) continue;
      // Halving would read a page at each step.
      const guess = low + Math.floor((high - low) * clamp((to - whole.from) / (whole.to - whole.from) || 0, 0, 1));
      span.to = posted.firstAboveNear(to, guess, low, high);
      if (span.from === NONE)
        span.from = Math.max(low, posted.firstAboveNear(from - (to - from), span.to, low, high) - ROWS_BEFORE);
    }
    return span.from === NONE ? { from: 0, to: 0 } : span;
  };
  return (rank) => (known[rank] ??= search(rank));
}
