import type { PathIndex } from '../../trace/call-tree';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';
import { defineLayer } from '../layer';
import { groupByKey } from '../matching/rows';
import type { Waits } from '../waits/waits';
import { causeSchema, type DelayCosts } from './delay-costs';
import { type IntervalInput, Intervals, intervalNeeds } from './intervals';
import { Propagation } from './propagation';
import { type SerialPhases, serialPhases } from './serial-phases';
import { Slab, slabStarts } from './slab';

/** Sums costs by location and path. Only the pairs that have a cost get a row. */
class Causes {
  readonly table = new GrowingTable(causeSchema);
  private readonly rowsOfLocation: number[][];
  /** By path: its row for the location at hand, unless that row is another location's. */
  private readonly rowOfPath: Int32Array;

  constructor(locations: number, paths: number) {
    this.rowsOfLocation = Array.from({ length: locations }, () => []);
    this.rowOfPath = new Int32Array(paths).fill(NONE);
  }

  charge(slab: Slab, { causeLocation }: Waits): void {
    const { length, wait } = slab.compared.view();
    const { first, rows } = groupByKey(length, this.rowsOfLocation.length, (row) => causeLocation[wait[row]]);
    for (const location of this.rowsOfLocation.keys()) {
      if (first[location] === first[location + 1]) continue;
      this.turnTo(location);
      for (let index = first[location]; index < first[location + 1]; index++)
        this.chargeWait(location, slab, rows[index]);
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

  private turnTo(location: LocationIndex): void {
    for (const row of this.rowsOfLocation[location]) this.rowOfPath[this.table.rows.path[row]] = row;
  }

  private rowOf(location: LocationIndex, path: PathIndex): number {
    const row = this.rowOfPath[path];
    return row !== NONE && this.table.rows.location[row] === location ? row : this.addRow(location, path);
  }

  private chargeWait(location: LocationIndex, { compared, excesses }: Slab, index: number): void {
    const { endExcess, shortFactor, longFactor, idleFactor, wait } = compared.rows;
    const { path, ticks } = excesses;
    for (let excess = index > 0 ? endExcess[index - 1] : 0; excess < endExcess[index]; excess++) {
      const row = this.rowOf(location, path[excess]);
      const { rows } = this.table;
      const short = ticks[excess] * shortFactor[index];
      const long = ticks[excess] * longFactor[index];
      rows.shortTerm[row] += short;
      rows.longTerm[row] += long;
      rows.idleThreads[row] += ticks[excess] * idleFactor[index];
      if (short + long <= rows.ticksOfWait[row]) continue;
      rows.ticksOfWait[row] = short + long;
      rows.wait[row] = wait[index];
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

/** The result does not depend on where `startsOf` cuts the run. */
export function findDelayCosts(input: IntervalInput, startsOf = slabStarts): DelayCosts {
  const { trace, waits } = input;
  const intervals = new Intervals(input);
  const serial = serialPhases(input);
  const slab = new Slab(waits, intervals);
  const propagation = new Propagation(waits, serial);
  const causes = new Causes(trace.definitions.locations.length, trace.callTree.length);
  for (const start of startsOf(waits, intervals.busy.pages)) {
    slab.moveBack(start);
    propagation.settle(slab);
    causes.charge(slab, waits);
  }
  for (const phases of serial) causes.chargeSerialCode(phases, intervals);
  return { ...propagation.totals, causes: causes.table.finish(SharedArrayBuffer) };
}

export const delayCostsLayer = defineLayer({
  name: 'delayCosts',
  needs: intervalNeeds,
  stored: true,
  compute: (input) => findDelayCosts(input),
});
