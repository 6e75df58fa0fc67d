import type { LocationReader } from '../../trace/builder';
import type { Definitions } from '../../trace/definitions';
import type { Files } from '../format';
import { Feeder } from './feeder';
import type { Records } from './records';
import { orderByTimeAndTie } from './sort';
import type { SortedPlan } from './sort-trace';
import { PART_FIELDS, SpillReader } from './spill-file';

/** Plays sorted records, and between them the late ones from `order[next]` on. Returns the first that is left. */
function playMerged(feeder: Feeder, sorted: Records, late: Records, order: Int32Array, next: number): number {
  let lateTime = next < order.length ? late.time(order[next]) : Infinity;
  for (let row = 0; row < sorted.length; row++) {
    while (lateTime <= sorted.time(row) && late.isBefore(order[next], sorted.time(row), sorted.tie(row))) {
      feeder.play(late, order[next++]);
      lateTime = next < order.length ? late.time(order[next]) : Infinity;
    }
    feeder.play(sorted, row);
  }
  return next;
}

/** The `reader` of every format that goes through the sort stage. */
export function sortedReader(definitions: Definitions, plan: SortedPlan, files: Files): LocationReader {
  const feeder = new Feeder(definitions, plan.rankOfTrack);
  const [sortedSpill, lateSpill] = [new SpillReader(files), new SpillReader(files)];

  return (location, builder) => {
    const parts = plan.partsOfLocation[location];
    // A record of the file may be several here, or none, so only their total is known.
    if (location === 0) builder.events += plan.events;
    feeder.begin(builder, parts.shift);
    const late = lateSpill.read(plan.spillFile, parts.late);
    const order = orderByTimeAndTie(late);
    let next = 0;
    for (let part = 0; part < parts.sorted.length; part += PART_FIELDS) {
      const sorted = sortedSpill.read(plan.spillFile, parts.sorted.slice(part, part + PART_FIELDS));
      next = playMerged(feeder, sorted, late, order, next);
    }
    while (next < order.length) feeder.play(late, order[next++]);
    feeder.end();
  };
}
