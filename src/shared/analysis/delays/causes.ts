import { maxOf } from '../../base/lists';
import type { PathIndex } from '../../trace/call-tree';
import { type LocationIndex, NONE } from '../../trace/definitions';
import type { PagedTable } from '../../trace/paged-table';
import { GrowingTable, reorderedTable, type Table } from '../../trace/table';
import { groupByKey } from '../matching/rows';
import type { WaitIndex } from '../waits/waits';
import { causeSchema } from './delay-costs';
import type { Intervals } from './intervals';
import type { SerialPhases } from './serial-phases';

/** Sums costs by location and path. Only the pairs that have a cost get a row. */
export class Causes {
  readonly table: GrowingTable<typeof causeSchema>;
  private readonly rowsOfLocation = new Map<LocationIndex, number[]>();
  /** The location at hand, its rows, and by path its row or NONE. */
  private location: LocationIndex = NONE;
  private ownRows: number[] = [];
  private readonly rowOfPath: Int32Array;

  constructor(paths: number, expectedRows?: number) {
    this.table = new GrowingTable(causeSchema, expectedRows);
    this.rowOfPath = new Int32Array(paths).fill(NONE);
  }

  turnTo(location: LocationIndex): void {
    if (location === this.location) return;
    const { path } = this.table.rows;
    for (const row of this.ownRows) this.rowOfPath[path[row]] = NONE;
    this.location = location;
    this.ownRows = this.rowsOfLocation.get(location) ?? [];
    this.rowsOfLocation.set(location, this.ownRows);
    for (const row of this.ownRows) this.rowOfPath[path[row]] = row;
  }

  /** Charges the location at hand for a wait. The factors turn the ticks of an excess into its costs. */
  charge(path: PathIndex, ticks: number, wait: WaitIndex, short: number, long: number, idle: number): void {
    this.add(path, ticks * short, ticks * long, ticks * idle, wait, ticks * short + ticks * long);
  }

  chargeSerialCode({ master, workers, from, to }: SerialPhases, { busy, shared, excess: sums }: Intervals): void {
    sums.clear();
    for (let phase = 0; phase < from.length; phase++) busy.add(master, from[phase], to[phase], workers, sums);
    sums.moveTo(shared);
    this.turnTo(master);
    for (const path of sums.paths.subarray(0, sums.count))
      if (sums.ticks[path] > 0) this.add(path, 0, 0, sums.ticks[path], NONE, 0);
  }

  /** Adds what another has summed. */
  merge({
    length,
    location,
    path,
    shortTerm,
    longTerm,
    idleThreads,
    wait,
    ticksOfWait,
  }: PagedTable<typeof causeSchema>): void {
    for (let row = 0; row < length; row++) {
      this.turnTo(location.get(row));
      this.add(
        path.get(row),
        shortTerm.get(row),
        longTerm.get(row),
        idleThreads.get(row),
        wait.get(row),
        ticksOfWait.get(row),
      );
    }
  }

  /** In order of location and path. */
  finish(): Table<typeof causeSchema> {
    const { location, path, length } = this.table.view();
    const byPath = groupByKey(length, this.rowOfPath.length, (row) => path[row]).rows;
    const { rows } = groupByKey(length, maxOf(location, 0) + 1, (index) => location[byPath[index]]);
    const order = rows.map((index) => byPath[index]);
    return reorderedTable(causeSchema, this.table.rows, order);
  }

  private add(path: PathIndex, short: number, long: number, idle: number, wait: WaitIndex, ticksOfWait: number): void {
    const row = this.rowOfPath[path] === NONE ? this.addRow(path) : this.rowOfPath[path];
    const { rows } = this.table;
    rows.shortTerm[row] += short;
    rows.longTerm[row] += long;
    rows.idleThreads[row] += idle;
    if (ticksOfWait < rows.ticksOfWait[row] || (ticksOfWait === rows.ticksOfWait[row] && wait > rows.wait[row])) return;
    rows.ticksOfWait[row] = ticksOfWait;
    rows.wait[row] = wait;
  }

  private addRow(path: PathIndex): number {
    const row = this.table.add();
    const { rows } = this.table;
    rows.location[row] = this.location;
    rows.path[row] = path;
    rows.shortTerm[row] = rows.longTerm[row] = rows.idleThreads[row] = rows.ticksOfWait[row] = 0;
    rows.wait[row] = NONE;
    this.ownRows.push(row);
    this.rowOfPath[path] = row;
    return row;
  }
}
