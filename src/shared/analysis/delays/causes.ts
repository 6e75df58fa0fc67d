import type { PathIndex } from '../../trace/call-tree';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { GrowingTable, reorderedTable, type Table } from '../../trace/table';
import { groupByKey } from '../matching/rows';
import type { Waits } from '../waits/waits';
import { causeSchema } from './delay-costs';
import type { Intervals } from './intervals';
import type { SerialPhases } from './serial-phases';
import type { Excesses, Slab } from './slab';
import type { SlabFiller } from './slab-filler';

/** Sums costs by location and path. Only the pairs that have a cost get a row. */
export class Causes {
  private readonly table = new GrowingTable(causeSchema);
  private readonly rowsOfLocation: number[][];
  /** By path: its row for the location at hand, unless that row is another location's. */
  private readonly rowOfPath: Int32Array;

  constructor(locations: number, paths: number) {
    this.rowsOfLocation = Array.from({ length: locations }, () => []);
    this.rowOfPath = new Int32Array(paths).fill(NONE);
  }

  charge({ first: rowsBefore, compared, excesses }: Slab, { causeLocation }: Waits, filler: SlabFiller): void {
    const { wait, firstExcess, endExcess } = compared;
    const locations = this.rowsOfLocation.length;
    const { first, rows } = groupByKey(rowsBefore[locations], locations, (row) => causeLocation.get(wait[row]));
    for (let location = 0; location < locations; location++) {
      if (first[location] === first[location + 1]) continue;
      this.turnTo(location);
      for (let index = first[location]; index < first[location + 1]; index++) {
        const row = rows[index];
        if (firstExcess[row] === NONE) {
          const found = filler.compareAgain(row);
          this.chargeWait(location, compared, row, found, 0, found.length);
        } else this.chargeWait(location, compared, row, excesses, firstExcess[row], endExcess[row]);
      }
    }
  }

  chargeSerialCode({ master, workers, ranges }: SerialPhases, { busy, shared, excess: sums }: Intervals): void {
    sums.clear();
    for (const { from, to } of ranges) busy.add(master, from, to, workers, sums);
    sums.moveTo(shared);
    this.turnTo(master);
    for (const path of sums.paths.subarray(0, sums.count).filter((path) => sums.ticks[path] > 0)) {
      const row = this.rowOf(master, path);
      this.table.rows.idleThreads[row] += sums.ticks[path];
    }
  }

  /** By location and path, since the order in which rows arise depends on which thread compared what. */
  finish(): Table<typeof causeSchema> {
    const { path } = this.table.rows;
    const order = this.rowsOfLocation.flatMap((rows) => rows.sort((a, b) => path[a] - path[b]));
    return reorderedTable(causeSchema, this.table.rows, order, SharedArrayBuffer);
  }

  private turnTo(location: LocationIndex): void {
    for (const row of this.rowsOfLocation[location]) this.rowOfPath[this.table.rows.path[row]] = row;
  }

  private rowOf(location: LocationIndex, path: PathIndex): number {
    const row = this.rowOfPath[path];
    return row !== NONE && this.table.rows.location[row] === location ? row : this.addRow(location, path);
  }

  private chargeWait(
    location: LocationIndex,
    { shortFactor, longFactor, idleFactor, wait }: Slab['compared'],
    index: number,
    { path, ticks }: Excesses,
    from: number,
    to: number,
  ): void {
    const { rowOfPath } = this;
    const short = shortFactor[index];
    const long = longFactor[index];
    const idle = idleFactor[index];
    let { location: locations, shortTerm, longTerm, ticksOfWait } = this.table.rows;
    for (let excess = from; excess < to; excess++) {
      let row = rowOfPath[path[excess]];
      if (row === NONE || locations[row] !== location) {
        row = this.addRow(location, path[excess]);
        ({ location: locations, shortTerm, longTerm, ticksOfWait } = this.table.rows);
      }
      const length = ticks[excess];
      shortTerm[row] += length * short;
      longTerm[row] += length * long;
      if (idle !== 0) this.table.rows.idleThreads[row] += length * idle;
      if (length * short + length * long <= ticksOfWait[row]) continue;
      ticksOfWait[row] = length * short + length * long;
      this.table.rows.wait[row] = wait[index];
    }
  }

  private addRow(location: LocationIndex, path: PathIndex): number {
    const row = this.table.add();
    const { rows } = this.table;
    rows.location[row] = location;
    rows.path[row] = path;
    rows.shortTerm[row] = rows.longTerm[row] = rows.idleThreads[row] = rows.ticksOfWait[row] = 0;
    rows.wait[row] = NONE;
    this.rowsOfLocation[location].push(row);
    this.rowOfPath[path] = row;
    return row;
  }
}
