import { maxOf } from '../../base/lists';
import { PIECE_ROWS, type RowStorage, RowWriter } from '../../index/stored-rows';
import { NONE } from '../../trace/definitions';
import { allocateTable, type Table } from '../../trace/table';
import { groupByKey } from '../matching/rows';
import type { Part } from '../parts';
import { Pattern } from '../waits/waits';
import { type IntervalInput, Intervals } from './intervals';
import { idleWorkersAt, type SerialPhases, serialPhases } from './serial-phases';
import type { Slabs } from './slabs';
import { batchesOfSlabs, type Comparisons, comparedSchema, excessSchema, type Tiling } from './tiles';

/** A part stores this many excesses for each of its waits, and one for each of its steps. The rest are found twice. */
const EXCESSES_PER_WAIT = 32;

/** The rows that have a cause, by cause. So a far cause's steps are read once, however many waited for it. */
export function orderOfCauses(cause: Int32Array, length: number): Int32Array {
  let [lowest, highest] = [2 ** 30, 0];
  for (let row = 0; row < length; row++) {
    if (cause[row] !== NONE && cause[row] < lowest) lowest = cause[row];
    if (cause[row] > highest) highest = cause[row];
  }
  const keys = Math.max(0, highest + 1 - lowest);
  return groupByKey(length, keys, (row) => (cause[row] === NONE ? NONE : cause[row] - lowest)).rows;
}

/** Compares the waits of one part with their causes, a batch of tiles at a time. */
export class Comparing {
  private readonly intervals: Intervals;
  private readonly serial: Map<number, SerialPhases>;
  private readonly batch: Table<typeof comparedSchema>;
  /** By row of `batch`. */
  private readonly waiters: Int32Array;
  /** Those that are not yet stored. */
  private readonly excesses: Table<typeof excessSchema>;
  private readonly storedTiles: RowWriter<typeof comparedSchema>;
  private readonly storedExcesses: RowWriter<typeof excessSchema>;
  /** By slab, and then by location of the part: where its waits begin. */
  private readonly firstWaits: Int32Array[];
  /** By slab: where its tile begins. */
  private readonly firstRows: Int32Array;
  private room: number;

  constructor(
    private readonly input: IntervalInput & { storage: RowStorage },
    private readonly part: Part,
    private readonly slabs: Slabs,
    mostExcesses: number,
  ) {
    const { trace, waits, storage } = input;
    const { bounds } = slabs;
    this.intervals = new Intervals(input);
    this.serial = new Map(serialPhases(input, part).map((phases) => [phases.master, phases]));
    this.firstWaits = bounds.map(() => new Int32Array(part.endLocation - part.firstLocation));
    this.firstRows = new Int32Array(bounds.length);
    let room = 0;
    for (let location = part.firstLocation, own = 0; location < part.endLocation; location++, own++) {
      const [first, end] = [waits.first[location], waits.first[location + 1]];
      for (let slab = 0, row = first; slab < bounds.length; slab++) {
        this.firstWaits[slab][own] = row = waits.end.firstAboveNear(bounds[slab], row, row, end);
        this.firstRows[slab] += row - first;
      }
      room += EXCESSES_PER_WAIT * (end - first) + this.intervals.busy.pages.listOf(location).stepCount;
    }
    this.room = Math.min(room, mostExcesses);
    const sizes = Array.from(batchesOfSlabs(slabs), ({ from, to }) => this.firstRows[to] - this.firstRows[from]);
    this.batch = allocateTable(comparedSchema, maxOf(sizes));
    this.waiters = new Int32Array(this.batch.length);
    this.excesses = allocateTable(excessSchema, PIECE_ROWS + trace.callTree.length);
    this.excesses.length = 0;
    this.storedTiles = new RowWriter(comparedSchema, storage);
    this.storedExcesses = new RowWriter(excessSchema, storage);
  }

  run(): Omit<Comparisons, keyof Tiling> {
    const { batch, storedTiles, storedExcesses, firstWaits, firstRows } = this;
    const firstExcesses = new Int32Array(firstRows.length);
    for (const { from, to } of batchesOfSlabs(this.slabs)) {
      batch.length = 0;
      for (let slab = from; slab < to; slab++) this.listWaits(firstWaits[slab], firstWaits[slab + 1]);
      for (const column of [batch.firstWait, batch.endWait, batch.waiting, batch.reasons, batch.excesses])
        column.fill(0);
      this.intervals.busy.moveOn();
      this.compareRows(orderOfCauses(batch.cause, batch.length));
      this.storeExcesses(this.excesses.length);
      firstExcesses.fill(storedExcesses.length, from + 1);
      for (let slab = from; slab < to; slab++)
        storedTiles.add(batch, firstRows[slab] - firstRows[from], firstRows[slab + 1] - firstRows[from]);
    }
    this.intervals.busy.pages.release();
    return {
      compared: storedTiles.finish(firstRows),
      excesses: storedExcesses.finish(firstExcesses),
      hasIdleWorkers: this.serial.size > 0,
    };
  }

  private listWaits(from: Int32Array, to: Int32Array): void {
    const { batch, waiters } = this;
    const { start, end, pattern, causeLocation } = this.input.waits;
    for (let own = 0; own < from.length; own++) {
      const location = this.part.firstLocation + own;
      const serial = this.serial.get(location);
      for (let wait = from[own]; wait < to[own]; wait++) {
        const row = batch.length++;
        waiters[row] = location;
        batch.wait[row] = wait;
        batch.ticks[row] = end.get(wait) - start.get(wait);
        batch.pattern[row] = pattern.get(wait);
        batch.cause[row] = batch.pattern[row] === Pattern.waitAtFinalize ? NONE : causeLocation.get(wait);
        batch.workers[row] = serial ? idleWorkersAt(serial, start.get(wait)) : 0;
      }
    }
  }

  private compareRows(order: Int32Array): void {
    const { batch, waiters, intervals, excesses } = this;
    for (let index = 0; index < order.length; index++) {
      const row = order[index];
      intervals.compare(waiters[row], batch.wait[row] | 0);
      batch.firstWait[row] = intervals.firstWait;
      batch.endWait[row] = intervals.endWait;
      batch.waiting[row] = intervals.waiting;
      const before = excesses.length;
      batch.reasons[row] = intervals.waiting + intervals.excess.appendPositive(excesses);
      const count = excesses.length - before;
      if (count > this.room) {
        batch.excesses[row] = NONE;
        excesses.length = before;
        continue;
      }
      batch.excesses[row] = count;
      this.room -= count;
      if (excesses.length >= PIECE_ROWS) this.storeExcesses(excesses.length - (excesses.length % PIECE_ROWS));
    }
  }

  private storeExcesses(count: number): void {
    const { excesses } = this;
    this.storedExcesses.add(excesses, 0, count);
    for (const column of [excesses.path, excesses.ticks]) column.copyWithin(0, count, excesses.length);
    excesses.length -= count;
  }
}
