import type { Trace } from '../../index/trace';
import type { LocationIndex, Ticks, TimeRange } from '../../trace/definitions';

/** The operations of one kind on one subject: a file, a window, a rank or a communicator. */
export interface OperationTotals {
  kind: number;
  subject: number;
  operations: number;
  bytes: number;
  seconds: number;
  longest: TimeRange & { location: LocationIndex };
}

const KINDS = 256;

export class OperationSums {
  private readonly rows = new Map<number, OperationTotals>();

  add(kind: number, subject: number, bytes: number, location: LocationIndex, from: Ticks, to: Ticks): void {
    const key = subject * KINDS + kind;
    let row = this.rows.get(key);
    if (!row) {
      row = { kind, subject, operations: 0, bytes: 0, seconds: 0, longest: { location, from, to } };
      this.rows.set(key, row);
    }
    row.operations++;
    row.bytes += bytes;
    row.seconds += to - from;
    if (to - from > row.longest.to - row.longest.from) row.longest = { location, from, to };
  }

  /** Most time first. */
  finish(trace: Trace): OperationTotals[] {
    return Array.from(this.rows.values(), (row) => ({ ...row, seconds: trace.seconds(row.seconds) })).sort(
      (a, b) => b.seconds - a.seconds,
    );
  }
}
