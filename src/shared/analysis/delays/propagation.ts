import { maxOf, sumOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import { openRows, type RowStorage, RowWriter, type StoredRows } from '../../index/stored-rows';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { type PagedTable, pagedColumnOf } from '../../trace/paged-table';
import { allocateTable, columnOf, GrowingTable, type Table } from '../../trace/table';
import type { WaitIndex, Waits } from '../waits/waits';
import { RangeValues } from './range-values';
import { type Comparisons, comparedSchema, passedSchema, shortFactor, tilesOfSlab, WHOLE_SHARE } from './tiles';

const { pattern, waiting, excesses, ...slabSchema } = comparedSchema;

/** What a wait passes on to each tick of its cause's rows `firstWait` to `endWait - 1`. */
const owedSchema = { cause: 'i32', firstWait: 'i32', endWait: 'i32', cost: 'f64', share: 'f64', idle: 'f64' } as const;

/**
 * Passes each wait's cost back to the waits that caused it, from the last slab to the first. A wait is settled after
 * all that it helped to cause.
 */
export class Propagation {
  private readonly compared: PagedTable<typeof comparedSchema>;
  /** The waits of the slab at hand, and their results. */
  private readonly rows: Table<typeof slabSchema>;
  private readonly passed: Table<typeof passedSchema>;
  /** By row: the waiting that followed from each of its ticks, and the largest share of it that one wait took on. */
  private readonly passedOn: RangeValues;
  /** The same for the time of idle workers, if any were idle. */
  private readonly idlePassedOn: RangeValues | null;
  /** By row: how many unsettled waits have it as the last of their reasons. */
  private readonly blockers: Int32Array;
  /** By location: its first row, and where its settled rows begin. */
  private readonly first: Int32Array;
  private readonly settled: Int32Array;
  /** By location: its first row of `waits` in this slab or a later one. */
  private readonly firstWaits: Int32Array;
  /** What goes to waits in earlier slabs. */
  private owed = new GrowingTable(owedSchema);

  constructor(
    private readonly waits: Waits,
    private readonly comparisons: Comparisons,
    private readonly storage: RowStorage,
  ) {
    this.compared = openRows(comparedSchema, comparisons.compared, storage);
    const { first } = this.compared;
    const sizes = comparisons.bounds
      .slice(1)
      .map((_, slab) => sumOf(tilesOfSlab(comparisons, slab), (tile) => first[tile + 1] - first[tile]));
    this.rows = allocateTable(slabSchema, maxOf(sizes));
    this.passed = allocateTable(passedSchema, this.rows.length);
    this.passedOn = new RangeValues(this.rows.length);
    this.idlePassedOn = comparisons.hasIdleWorkers ? new RangeValues(this.rows.length) : null;
    this.blockers = new Int32Array(this.rows.length);
    this.first = new Int32Array(waits.first.length);
    this.firstWaits = waits.first.slice(1);
    this.settled = new Int32Array(this.firstWaits.length);
  }

  run(): StoredRows {
    const { first } = this.compared;
    const writer = new RowWriter(passedSchema, this.storage);
    for (let slab = this.comparisons.bounds.length - 2; slab >= 0; slab--) {
      const tiles = tilesOfSlab(this.comparisons, slab);
      this.load(tiles);
      this.payOwed();
      this.countBlockers();
      this.settle();
      this.collect();
      let row = 0;
      for (const tile of tiles) {
        const end = row + first[tile + 1] - first[tile];
        writer.add(this.passed, row, end, first[tile]);
        row = end;
      }
    }
    return writer.finish(first);
  }

  private load(tiles: number[]): void {
    const { rows, compared, first, firstWaits } = this;
    rows.length = 0;
    for (const tile of tiles) {
      const [from, to] = [compared.first[tile], compared.first[tile + 1]];
      for (const name in slabSchema)
        pagedColumnOf(compared, name).copy(from, to, columnOf(rows, name).subarray(rows.length) as Float64Array);
      rows.length += to - from;
    }
    for (let location = 0; location < firstWaits.length; location++) {
      const end = firstAtLeast(rows.wait, this.waits.first[location + 1], first[location], rows.length);
      this.settled[location] = first[location + 1] = end;
      firstWaits[location] -= end - first[location];
    }
    this.passedOn.clear();
    this.idlePassedOn?.clear();
    this.passed.circled.fill(0);
  }

  private payOwed(): void {
    const { rows, length } = this.owed;
    this.owed = new GrowingTable(owedSchema);
    for (let at = 0; at < length; at++)
      this.passOn(rows.cause[at], rows.firstWait[at], rows.endWait[at], rows.cost[at], rows.share[at], rows.idle[at]);
  }

  /** The row of a location's wait. It is below the location's first if the wait is in an earlier slab. */
  private rowOf(location: LocationIndex, wait: WaitIndex): number {
    return wait - this.firstWaits[location] + this.first[location];
  }

  /** The row that has to be settled after this one, or NONE. */
  private blockedBy(row: number): number {
    const { cause, firstWait, endWait } = this.rows;
    const end = endWait[row];
    return end > firstWait[row] && end > this.firstWaits[cause[row]] ? this.rowOf(cause[row], end - 1) : NONE;
  }

  private countBlockers(): void {
    const { blockers } = this;
    blockers.fill(0);
    for (let row = 0; row < this.rows.length; row++) {
      const blocked = this.blockedBy(row);
      if (blocked !== NONE) blockers[blocked]++;
    }
  }

  /** Each location works backwards for as long as nothing blocks it. */
  private settle(): void {
    const { settled, first, blockers } = this;
    const { cause } = this.rows;
    const ready = Array.from(settled.keys());
    for (let left = this.rows.length; left > 0; ) {
      let location = ready.pop();
      if (location === undefined) {
        location = this.latestUnsettled();
        blockers[settled[location] - 1] = 0;
      }
      for (; settled[location] > first[location] && blockers[settled[location] - 1] <= 0; left--) {
        const row = --settled[location];
        this.settleRow(row);
        const blocked = this.blockedBy(row);
        if (blocked !== NONE && --blockers[blocked] === 0 && blocked + 1 === settled[cause[row]])
          ready.push(cause[row]);
      }
    }
  }

  /** Only waits that end at the same tick can block each other in a circle. This picks one to break it. */
  private latestUnsettled(): LocationIndex {
    const { settled, first, rows, waits } = this;
    let [latest, latestEnd] = [NONE, -Infinity];
    for (let location = 0; location < settled.length; location++) {
      if (settled[location] === first[location]) continue;
      const end = waits.end.get(rows.wait[settled[location] - 1]);
      if (end > latestEnd) [latest, latestEnd] = [location, end];
    }
    return latest;
  }

  private settleRow(row: number): void {
    const { rows, passedOn, idlePassedOn } = this;
    const ticks = rows.ticks[row];
    passedOn.complete(row);
    idlePassedOn?.complete(row);
    const caused = passedOn.cells[2 * row] * ticks;
    const idled = idlePassedOn ? (idlePassedOn.cells[2 * row] + rows.workers[row]) * ticks : 0;
    const cause = rows.cause[row];
    const firstWait = rows.firstWait[row];
    let endWait = rows.endWait[row];
    if (firstWait === endWait) return;
    let reasons = rows.reasons[row];
    while (this.rowOf(cause, endWait) > this.settled[cause]) {
      const circled = rows.ticks[this.rowOf(cause, --endWait)];
      this.passed.circled[row] += circled;
      reasons -= circled;
      if (firstWait === endWait) return;
    }
    const short = shortFactor(ticks, reasons);
    const from = this.rowOf(cause, firstWait);
    if (idled === 0 && from >= this.first[cause])
      passedOn.contribute(from, from + endWait - firstWait, short + caused / reasons, short);
    else this.passOn(cause, firstWait, endWait, short + caused / reasons, short, idled / reasons);
  }

  private collect(): void {
    const { ticks, workers, length } = this.rows;
    const { caused, share, idled } = this.passed;
    const { cells } = this.passedOn;
    for (let row = 0; row < length; row++) {
      caused[row] = cells[2 * row] * ticks[row];
      share[row] = cells[2 * row + 1] * WHOLE_SHARE + 0.5;
    }
    const idle = this.idlePassedOn?.cells;
    for (let row = 0; idle && row < length; row++) idled[row] = (idle[2 * row] + workers[row]) * ticks[row];
  }

  private passOn(
    cause: LocationIndex,
    firstWait: WaitIndex,
    endWait: WaitIndex,
    cost: number,
    share: number,
    idle: number,
  ): void {
    const firstInSlab = this.firstWaits[cause];
    const from = this.rowOf(cause, Math.max(firstWait, firstInSlab));
    const to = this.rowOf(cause, endWait);
    this.passedOn.contribute(from, to, cost, share);
    this.idlePassedOn?.contribute(from, to, idle, 0);
    if (firstWait >= firstInSlab) return;
    const at = this.owed.add();
    const { rows } = this.owed;
    rows.cause[at] = cause;
    rows.firstWait[at] = firstWait;
    rows.endWait[at] = Math.min(endWait, firstInSlab);
    rows.cost[at] = cost;
    rows.share[at] = share;
    rows.idle[at] = idle;
  }
}
