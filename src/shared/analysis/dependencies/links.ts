import type { LocationIndex, Ticks } from '../../trace/definitions';
import { GrowingTable, reorderedTable } from '../../trace/table';
import { type Dependencies, type DependencyKind, dependencyKinds, dependencySchema } from './dependencies';

/** Collects dependencies in any order. */
export class Links {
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
    const order = Array.from({ length }, (_, row) => row).sort(
      (a, b) => location[a] - location[b] || time[a] - time[b] || sourceTime[a] - sourceTime[b],
    );
    const sorted = reorderedTable(dependencySchema, rows, order, SharedArrayBuffer);
    const first = new Int32Array(locationCount + 1);
    for (let row = 0; row < length; row++) first[location[row] + 1]++;
    for (let next = 1; next <= locationCount; next++) first[next] += first[next - 1];
    return { ...sorted, first };
  }
}
