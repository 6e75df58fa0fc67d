import { maxOf } from '../../base/lists';
import { PIECE_ROWS, type RowStorage, RowWriter, type StoredRows } from '../../index/stored-rows';
import { NONE, type Ticks } from '../../trace/definitions';
import { allocateTable, type Table } from '../../trace/table';
import { groupByKey } from '../matching/rows';
import type { Part } from '../parts';
import { Pattern } from '../waits/waits';
import { type IntervalInput, Intervals } from './intervals';
import { idleWorkersAt, type SerialPhases, serialPhases } from './serial-phases';
import { comparedSchema, excessSchema } from './tiles';

/** A part stores this many excesses for each of its waits, and one for each of its steps. The rest are found twice. */
const EXCESSES_PER_WAIT = 32;

/**
 * The rows that have a cause, by cause. In this order a far cause's steps are read once, however many waited for it.
 */
export function orderOfCauses(cause: Int32Array, length: number): Int32Array {
  let [lowest, highest] = [2 ** 30, 0];
  for (let row = 0; row < length; row++) {
    if (cause[row] !== NONE && cause[row] < lowest) lowest = cause[row];
    if (cause[row] > highest) highest = cause[row];
  }
  const keys = Math.max(0, highest + 1 - lowest);
  return groupByKey(length, keys, (row) => (cause[row] === NONE ? NONE : cause[row] - lowest)).rows;
}

/** Compares the waits of one part with their causes, a tile at a time. */
export class Comparing {
  private readonly intervals: Intervals;
  private readonly serial: Map<number, SerialPhases>;
  private readonly tile: Table<typeof comparedSchema>;
  /** By row of `tile`. */
  private readonly waiters: Int32Array;
  /** Those that are not yet stored. */
  private readonly excesses: Table<typeof excessSchema>;
  private readonly storedTiles: RowWriter<typeof comparedSchema>;
  private readonly storedExcesses: RowWriter<typeof excessSchema>;
  /** By slab, and then by location of the part: where its waits begin. */
  private readonly firstWaits: Int32Array[];
  private room: number;

  constructor(
    private readonly input: IntervalInput & { storage: RowStorage },
    private readonly part: Part,
    bounds: Ticks[],
    mostExcesses: number,
  ) {
    const { trace, waits, storage } = input;
    this.intervals = new Intervals(input);
    this.serial = new Map(serialPhases(input, part).map((phases) => [phases.master, phases]));
    this.firstWaits = bounds.map(() => new Int32Array(part.endLocation - part.firstLocation));
    const sizes = bounds.map(() => 0);
    let room = 0;
    for (let location = part.firstLocation, own = 0; location < part.endLocation; location++, own++) {
      const [first, end] = [waits.first[location], waits.first[location + 1]];
      for (let slab = 0, row = first; slab < bounds.length; slab++) {
        const next = waits.end.firstAboveNear(bounds[slab], row, row, end);
        sizes[slab] += next - row;
        this.firstWaits[slab][own] = row = next;
      }
      room += EXCESSES_PER_WAIT * (end - first) + this.intervals.busy.pages.listOf(location).stepCount;
    }
    this.room = Math.min(room, mostExcesses);
    this.tile = allocateTable(comparedSchema, maxOf(sizes));
    this.waiters = new Int32Array(this.tile.length);
    this.excesses = allocateTable(excessSchema, PIECE_ROWS + trace.callTree.length);
    this.excesses.length = 0;
    this.storedTiles = new RowWriter(comparedSchema, storage);
    this.storedExcesses = new RowWriter(excessSchema, storage);
  }

  run(): { compared: StoredRows; excesses: StoredRows } {
    const { tile, storedTiles, storedExcesses, firstWaits } = this;
    const [firstRows, firstExcesses] = [0, 1].map(() => new Int32Array(firstWaits.length));
    for (let slab = 1; slab < firstWaits.length; slab++) {
      this.listWaits(firstWaits[slab - 1], firstWaits[slab]);
      this.intervals.busy.pages.startOver();
      this.compareRows(orderOfCauses(tile.cause, tile.length));
      this.storeExcesses(this.excesses.length);
      storedTiles.add(tile);
      firstRows[slab] = storedTiles.length;
      firstExcesses[slab] = storedExcesses.length;
    }
    return { compared: storedTiles.finish(firstRows), excesses: storedExcesses.finish(firstExcesses) };
  }

  private listWaits(from: Int32Array, to: Int32Array): void {
    const { tile, waiters } = this;
    const { start, end, pattern, causeLocation } = this.input.waits;
    tile.length = 0;
    for (let own = 0; own < from.length; own++) {
      const location = this.part.firstLocation + own;
      const serial = this.serial.get(location);
      for (let wait = from[own]; wait < to[own]; wait++) {
        const row = tile.length++;
        waiters[row] = location;
        tile.wait[row] = wait;
        tile.ticks[row] = end.get(wait) - start.get(wait);
        tile.pattern[row] = pattern.get(wait);
        tile.cause[row] = tile.pattern[row] === Pattern.waitAtFinalize ? NONE : causeLocation.get(wait);
        tile.workers[row] = serial ? idleWorkersAt(serial, start.get(wait)) : 0;
      }
    }
    for (const column of [tile.firstWait, tile.endWait, tile.waiting, tile.reasons, tile.excesses]) column.fill(0);
  }

  private compareRows(order: Int32Array): void {
    const { tile, waiters, intervals, excesses } = this;
    for (let index = 0; index < order.length; index++) {
      const row = order[index];
      intervals.compare(waiters[row], tile.wait[row] | 0);
      tile.firstWait[row] = intervals.firstWait;
      tile.endWait[row] = intervals.endWait;
      tile.waiting[row] = intervals.waiting;
      const before = excesses.length;
      tile.reasons[row] = intervals.waiting + intervals.excess.appendPositive(excesses);
      const count = excesses.length - before;
      if (count > this.room) {
        tile.excesses[row] = NONE;
        excesses.length = before;
        continue;
      }
      tile.excesses[row] = count;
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
