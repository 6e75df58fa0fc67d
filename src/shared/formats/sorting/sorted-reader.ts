import type { LocationReader } from '../../trace/builder';
import type { Definitions } from '../../trace/definitions';
import type { Files } from '../format';
import { Feeder } from './feeder';
import type { Records } from './records';
import { orderByTimeAndTie } from './sort';
import type { SortedPlan } from './sort-trace';
import { PART_FIELDS, TapeReader } from './tape';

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
  const [sortedTape, lateTape] = [new TapeReader(files), new TapeReader(files)];

  return (location, builder) => {
    const strand = plan.strands[location];
    // A record of the file may be several here, or none, so only their total is known.
    if (location === 0) builder.events += plan.events;
    feeder.begin(builder, strand.shift);
    const late = lateTape.read(plan.tape, strand.late);
    const order = orderByTimeAndTie(late);
    let next = 0;
    for (let part = 0; part < strand.sorted.length; part += PART_FIELDS) {
      const sorted = sortedTape.read(plan.tape, strand.sorted.slice(part, part + PART_FIELDS));
      next = playMerged(feeder, sorted, late, order, next);
    }
    while (next < order.length) feeder.play(late, order[next++]);
    feeder.end();
  };
}
