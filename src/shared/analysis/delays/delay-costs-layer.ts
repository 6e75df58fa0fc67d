import type { PathIndex } from '../../trace/call-tree';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';
import { defineLayer } from '../layer';
import type { Waits } from '../waits/waits';
import { causeSchema, type DelayCosts } from './delay-costs';
import { groupByKey } from './group-by-key';
import { type IntervalInput, Intervals, intervalNeeds } from './intervals';
import { Propagation } from './propagation';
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
    for (const [location, known] of this.rowsOfLocation.entries()) {
      if (first[location] === first[location + 1]) continue;
      for (const row of known) this.rowOfPath[this.table.rows.path[row]] = row;
      for (let index = first[location]; index < first[location + 1]; index++)
        this.chargeWait(location, slab, rows[index]);
    }
  }

  private chargeWait(location: LocationIndex, { compared, excesses }: Slab, index: number): void {
    const { endExcess, shortFactor, longFactor, wait } = compared.rows;
    const { path, ticks } = excesses;
    for (let excess = index > 0 ? endExcess[index - 1] : 0; excess < endExcess[index]; excess++) {
      let row = this.rowOfPath[path[excess]];
      if (row === NONE || this.table.rows.location[row] !== location) row = this.addRow(location, path[excess]);
      const { rows } = this.table;
      const short = ticks[excess] * shortFactor[index];
      const long = ticks[excess] * longFactor[index];
      rows.shortTerm[row] += short;
      rows.longTerm[row] += long;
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
    rows.shortTerm[row] = rows.longTerm[row] = rows.ticksOfWait[row] = rows.wait[row] = 0;
    this.rowsOfLocation[location].push(row);
    this.rowOfPath[path] = row;
    return row;
  }
}

/** The result does not depend on where `startsOf` cuts the run. */
export function findDelayCosts(input: IntervalInput, startsOf = slabStarts): DelayCosts {
  const { trace, waits } = input;
  const intervals = new Intervals(input);
  const slab = new Slab(waits, intervals);
  const propagation = new Propagation(waits);
  const causes = new Causes(trace.definitions.locations.length, trace.callTree.length);
  for (const start of startsOf(waits, intervals.busy.pages)) {
    slab.moveBack(start);
    propagation.settle(slab);
    causes.charge(slab, waits);
  }
  return { ...propagation.totals, causes: causes.table.finish(SharedArrayBuffer) };
}

export const delayCostsLayer = defineLayer({
  name: 'delayCosts',
  needs: intervalNeeds,
  stored: true,
  compute: (input) => findDelayCosts(input),
});
