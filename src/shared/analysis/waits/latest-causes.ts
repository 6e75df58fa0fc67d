import type { LocationIndex, Ticks } from '../../trace/definitions';
import { allocateTable } from '../../trace/table';
import type { CallIndex } from '../../trace/tables';

const causeSchema = {
  time: 'time',
  limit: 'time',
  location: 'i32',
  pattern: 'u8',
  operation: 'i32',
  flags: 'u8',
} as const;

/**
 * For each call of one process, the latest of the things that it waited for. A call that completes many operations
 * waits for the last of them, not for their sum.
 */
export class LatestCauses {
  /** By call, counted from `firstCall`. A call without a cause has the time -Infinity. */
  rows = allocateTable(causeSchema, 0);
  firstCall: CallIndex = 0;
  isEmpty = true;

  reset(firstCall: CallIndex, endCall: CallIndex): void {
    const count = endCall - firstCall;
    if (count > this.rows.length) this.rows = allocateTable(causeSchema, count);
    this.rows.time.fill(-Infinity, 0, count);
    this.firstCall = firstCall;
    this.isEmpty = true;
  }

  hasLater(call: CallIndex, time: Ticks): boolean {
    return this.rows.time[call - this.firstCall] > time;
  }

  /** `limit` is when the operation is known to have ended, if that is before its call did. */
  offer(
    call: CallIndex,
    time: Ticks,
    location: LocationIndex,
    pattern: number,
    operation: number,
    flags: number,
    limit = Infinity,
  ): void {
    const { rows } = this;
    const row = call - this.firstCall;
    if (time < rows.time[row] || (time === rows.time[row] && location >= rows.location[row])) return;
    this.isEmpty = false;
    rows.time[row] = time;
    rows.limit[row] = limit;
    rows.location[row] = location;
    rows.pattern[row] = pattern;
    rows.operation[row] = operation;
    rows.flags[row] = flags;
  }
}
