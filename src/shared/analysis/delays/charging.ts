import { openRows, type RowStorage, type StoredRows } from '../../index/stored-rows';
import { NONE } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { allocateTable, type Table } from '../../trace/table';
import { locationOfRow } from '../matching/rows';
import type { Part } from '../parts';
import { Pattern, type WaitIndex } from '../waits/waits';
import { Causes } from './causes';
import { orderOfCauses } from './comparing';
import { emptyTotals } from './delay-costs';
import { type IntervalInput, Intervals } from './intervals';
import { serialPhases } from './serial-phases';
import {
  batchesOfSlabs,
  type Comparisons,
  comparedSchema,
  excessSchema,
  firstTileAt,
  indirectTicks,
  passedSchema,
  propagatingTicks,
  shortFactor,
} from './tiles';

const EXCESSES_AT_ONCE = 1 << 14;

/** Charges the waits of one part to the excesses of their causes, a batch of tiles at a time. */
export class Charging {
  readonly totals = emptyTotals();
  readonly causes: Causes;
  private readonly batch;
  private readonly excesses;
  private madeIntervals: Intervals | undefined;
  private foundAgain: Table<typeof excessSchema> | undefined;

  constructor(
    private readonly input: IntervalInput & { comparisons: Comparisons; passed: StoredRows; storage: RowStorage },
  ) {
    const { trace, comparisons, passed, storage } = input;
    const compared = openRows(comparedSchema, comparisons.compared, storage);
    const { wait, ticks, pattern, cause, waiting, reasons, excesses: count } = compared;
    const { caused, idled, share, circled } = openRows(passedSchema, passed, storage);
    const excesses = openRows(excessSchema, comparisons.excesses, storage);
    this.batch = new RowWindow({ wait, ticks, pattern, cause, waiting, reasons, count, caused, idled, share, circled });
    this.excesses = new RowWindow({ path: excesses.path, ticks: excesses.ticks });
    this.causes = new Causes(trace.callTree.length);
  }

  run(part: Part): this {
    const { comparisons } = this.input;
    const { compared, excesses } = comparisons;
    const tile = firstTileAt(comparisons, part.firstLocation);
    for (const { from, to } of part.processes.length > 0 ? batchesOfSlabs(comparisons) : []) {
      const { cause } = this.batch.moveTo(compared.first[tile + from], compared.first[tile + to]);
      this.madeIntervals?.busy.moveOn();
      this.addTotals();
      this.chargeRows(orderOfCauses(cause, this.batch.length), excesses.first[tile + from], excesses.first[tile + to]);
    }
    for (const phases of serialPhases(this.input, part)) this.causes.chargeSerialCode(phases, this.intervals);
    return this;
  }

  /** Most parts never read a step. */
  private get intervals(): Intervals {
    this.madeIntervals ??= new Intervals(this.input);
    return this.madeIntervals;
  }

  private addTotals(): void {
    const { all, indirect, propagating, unattributed } = this.totals;
    const { rows, length } = this.batch;
    for (let row = 0; row < length; row++) {
      const pattern = rows.pattern[row];
      const ticks = rows.ticks[row];
      const reasons = rows.reasons[row] - rows.circled[row];
      all[pattern] += ticks;
      indirect[pattern] += indirectTicks(ticks, rows.waiting[row] - rows.circled[row], reasons);
      propagating[pattern] += propagatingTicks(ticks, rows.share[row]);
      if (pattern !== Pattern.waitAtFinalize) unattributed[pattern] += Math.max(0, ticks - reasons);
      if (reasons <= 0) unattributed[pattern] += rows.caused[row];
    }
  }

  private chargeRows(order: Int32Array, firstExcess: number, endExcess: number): void {
    const { excesses, causes } = this;
    const { rows } = this.batch;
    for (let index = 0, next = firstExcess; index < order.length; index++) {
      const row = order[index];
      const count = rows.count[row];
      if (count === 0) continue;
      causes.turnTo(rows.cause[row]);
      if (count === NONE) {
        const { path, ticks, length } = this.findAgain(rows.wait[row]);
        this.chargeRow(row, path, ticks, 0, length);
        continue;
      }
      if (next + count > excesses.from + excesses.length)
        excesses.moveTo(next, Math.min(endExcess, next + Math.max(count, EXCESSES_AT_ONCE)));
      this.chargeRow(row, excesses.rows.path, excesses.rows.ticks, next - excesses.from, count);
      next += count;
    }
  }

  private chargeRow(row: number, paths: Int32Array, ticks: Float64Array, first: number, count: number): void {
    const { rows } = this.batch;
    const wait = rows.wait[row] | 0;
    const reasons = rows.reasons[row] - rows.circled[row];
    const short = shortFactor(rows.ticks[row], reasons);
    const long = rows.caused[row] / reasons;
    const idle = rows.idled[row] / reasons;
    for (let at = first; at < first + count; at++) this.causes.charge(paths[at], ticks[at], wait, short, long, idle);
  }

  private findAgain(wait: WaitIndex): Table<typeof excessSchema> {
    const { trace, waits } = this.input;
    this.foundAgain ??= allocateTable(excessSchema, trace.callTree.length);
    this.foundAgain.length = 0;
    this.intervals.compare(locationOfRow(waits, wait), wait | 0);
    this.intervals.excess.appendPositive(this.foundAgain);
    return this.foundAgain;
  }
}
