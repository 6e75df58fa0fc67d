import type { LocationIndex, Ticks } from '../../trace/definitions';
import { GrowingTable, reorderedTable, type Table } from '../../trace/table';
import type { AllRows, CallIndex } from '../../trace/tables';
import { locationOfRow } from '../matching/rows';
import { waitSchema } from './waits';

const unorderedSchema = { ...waitSchema, location: 'i32' } as const;

export type SortedWaits = Table<typeof unorderedSchema>;

/** Waits in any order, from the patterns that are not found a process at a time. They may overlap. */
export class UnorderedWaits {
  private readonly table = new GrowingTable(unorderedSchema);

  constructor(private readonly calls: AllRows<'calls'>) {}

  /** The part of a call from `start` up to `end`, if there is any. By default that is all of it before the cause. */
  add(
    call: CallIndex,
    pattern: number,
    operation: number,
    causeLocation: LocationIndex,
    causeTime: Ticks,
    flags = 0,
    start = this.calls.enter.get(call),
    end = causeTime,
  ): void {
    const clamped = Math.min(end, this.calls.leave.get(call));
    this.addWithin(call, pattern, operation, causeLocation, causeTime, flags, start, clamped);
  }

  /** The same for a stretch that is known to lie in the call. */
  addWithin(
    call: CallIndex,
    pattern: number,
    operation: number,
    causeLocation: LocationIndex,
    causeTime: Ticks,
    flags: number,
    start: Ticks,
    end: Ticks,
  ): void {
    if (!(end > start)) return;
    const row = this.table.add();
    const { rows } = this.table;
    rows.location[row] = locationOfRow(this.calls, call);
    rows.start[row] = start;
    rows.end[row] = end;
    rows.pattern[row] = pattern;
    rows.flags[row] = flags;
    rows.call[row] = call;
    rows.operation[row] = operation;
    rows.causeLocation[row] = causeLocation;
    rows.causeTime[row] = causeTime;
  }

  /** The rows by location and start. Of those that start together, the longest comes first. */
  sorted(): SortedWaits {
    const { location, start, end } = this.table.rows;
    const order = Int32Array.from({ length: this.table.length }, (_, row) => row).sort(
      (a, b) => location[a] - location[b] || start[a] - start[b] || end[b] - end[a] || a - b,
    );
    return reorderedTable(unorderedSchema, this.table.rows, order);
  }
}
