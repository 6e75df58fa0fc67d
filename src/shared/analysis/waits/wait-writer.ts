import type { LocationIndex, Ticks } from '../../trace/definitions';
import { allocateTable, columnOf, type Table } from '../../trace/table';
import type { AllRows } from '../../trace/tables';
import type { LatestCauses } from './latest-causes';
import type { LooseWaits } from './loose-waits';
import { type Waits, waitSchema } from './waits';

/** Writes the waits of one location after another in time order, and cuts off what an earlier one covers. */
export class WaitWriter {
  private rows: Table<typeof waitSchema>;
  private readonly first: Int32Array;
  private length = 0;
  private coveredUntil: Ticks = -Infinity;
  private readonly looseOrder: Int32Array;
  private nextLoose = 0;

  constructor(
    private readonly calls: AllRows<'calls'>,
    private readonly loose: LooseWaits,
  ) {
    this.looseOrder = loose.order();
    // Pages that are never written take no memory, and few calls hold two waits.
    this.rows = allocateTable(waitSchema, calls.length + this.looseOrder.length, SharedArrayBuffer);
    this.first = new Int32Array(new SharedArrayBuffer(calls.first.byteLength));
  }

  /** In each call, the wait for `leading` comes first, and that for `following` gets what remains. */
  writeLocation(location: LocationIndex, leading: LatestCauses, following: LatestCauses): void {
    const { calls } = this;
    this.coveredUntil = -Infinity;
    for (let call = calls.first[location], end = calls.first[location + 1]; call < end; call++) {
      this.writeLoose(location, calls.enter[call]);
      this.writeCall(call, leading);
      this.writeCall(call, following);
    }
    this.writeLoose(location, Infinity);
    this.first[location + 1] = this.length;
  }

  finish(): Waits {
    const { length, first } = this;
    const columns = Object.keys(waitSchema).map((name) => [name, columnOf(this.rows, name).subarray(0, length)]);
    return { ...Object.fromEntries(columns), length, first };
  }

  private writeCall(call: number, { rows: causes, firstCall }: LatestCauses): void {
    const cause = call - firstCall;
    if (causes.time[cause] === -Infinity) return;
    if (!this.open(this.calls.enter[call], Math.min(causes.time[cause], causes.limit[cause], this.calls.leave[call])))
      return;
    const { rows } = this;
    const row = this.length++;
    rows.pattern[row] = causes.pattern[cause];
    rows.flags[row] = causes.flags[cause];
    rows.call[row] = call;
    rows.operation[row] = causes.operation[cause];
    rows.causeLocation[row] = causes.location[cause];
    rows.causeTime[row] = causes.time[cause];
  }

  private writeLoose(location: LocationIndex, until: Ticks): void {
    const { looseOrder } = this;
    const loose = this.loose.table.rows;
    for (; this.nextLoose < looseOrder.length; this.nextLoose++) {
      const from = looseOrder[this.nextLoose];
      if (loose.location[from] !== location || loose.start[from] >= until) return;
      if (!this.open(loose.start[from], loose.end[from])) continue;
      const { rows } = this;
      const row = this.length++;
      rows.pattern[row] = loose.pattern[from];
      rows.flags[row] = loose.flags[from];
      rows.call[row] = loose.call[from];
      rows.operation[row] = loose.operation[from];
      rows.causeLocation[row] = loose.causeLocation[from];
      rows.causeTime[row] = loose.causeTime[from];
    }
  }

  private grow(): void {
    const rows = allocateTable(waitSchema, 2 * this.calls.length + this.looseOrder.length, SharedArrayBuffer);
    for (const name in waitSchema) columnOf(rows, name).set(columnOf(this.rows, name));
    this.rows = rows;
  }

  /** Sets the times of the next row, unless nothing remains of them. */
  private open(start: Ticks, end: Ticks): boolean {
    const from = Math.max(start, this.coveredUntil);
    if (end <= from) return false;
    if (this.length === this.rows.length) this.grow();
    this.rows.start[this.length] = from;
    this.rows.end[this.length] = this.coveredUntil = end;
    return true;
  }
}
