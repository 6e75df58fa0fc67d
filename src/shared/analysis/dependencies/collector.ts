import type { LocationIndex, Ticks } from '../../trace/definitions';
import { GrowingTable, reorderedTable } from '../../trace/table';
import { groupByKey } from '../matching/rows';
import {
  type Dependencies,
  type DependencyIndex,
  type DependencyKind,
  dependencyKinds,
  dependencySchema,
} from './dependencies';

/** Collects dependencies in any order. */
export class DependencyCollector {
  private readonly table = new GrowingTable({ ...dependencySchema, location: 'i32' });

  add(
    kind: DependencyKind,
    sourceLocation: LocationIndex,
    sourceTime: Ticks,
    location: LocationIndex,
    time: Ticks,
    idleFrom: Ticks,
    inferred = false,
  ): void {
    if (sourceLocation === location) return;
    const row = this.table.add();
    const { rows } = this.table;
    rows.kind[row] = dependencyKinds.indexOf(kind);
    rows.sourceLocation[row] = sourceLocation;
    rows.sourceTime[row] = sourceTime;
    rows.location[row] = location;
    rows.time[row] = time;
    rows.idleFrom[row] = idleFrom;
    rows.inferred[row] = inferred ? 1 : 0;
  }

  finish(locationCount: number): Dependencies {
    const rows = this.table.view();
    const { length, location, time, sourceTime } = rows;
    const { first, rows: order } = groupByKey(length, locationCount, (row) => location[row]);
    const byTime = (one: DependencyIndex, other: DependencyIndex) =>
      time[one] - time[other] || sourceTime[one] - sourceTime[other];
    // A plain array's sort is quick on rows that are nearly in order, as these are.
    for (let own = 0; own < locationCount; own++)
      order.set(Array.from(order.subarray(first[own], first[own + 1])).sort(byTime), first[own]);
    return { ...reorderedTable(dependencySchema, rows, order, SharedArrayBuffer), first };
  }
}
