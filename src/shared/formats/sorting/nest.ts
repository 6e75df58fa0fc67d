import type { Region } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import { pairEnds } from './pair-ends';
import { Flag, Kind, ownerOfAttribute, type Records } from './records';
import { undoRounding } from './rounding';
import { endOfTie, orderByTime, sortPart } from './sort';
import type { Parts, SpillFile } from './spill-file';

const MOST_LANES = 1000;

export interface Nested {
  /** Of the thread, and then of each of its lanes. */
  parts: Parts[];
  unmatchedLeaves: number;
  leftOut: number;
}

/** Returns whether any record moved. */
function moveToNextSlices(records: Records, order: Int32Array): boolean {
  let hasMoved = false;
  let next = Infinity;
  for (let at = order.length - 1; at >= 0; at--) {
    const row = order[at];
    const kind = records.kind(row);
    if (kind === Kind.slice) next = records.time(row);
    else if (records.c(row) & Flag.atNextSlice && next < Infinity && !beginsSlice(records, order, at)) {
      records.setTime(row, next);
      hasMoved = true;
    }
  }
  return hasMoved;
}

/** Whether a slice of the same time lies before a position. */
function beginsSlice(records: Records, order: Int32Array, position: number): boolean {
  const time = records.time(order[position]);
  for (let at = position - 1; at >= 0 && position - at < MOST_LANES && records.time(order[at]) === time; at--)
    if (records.kind(order[at]) === Kind.slice) return true;
  return false;
}

/** An operator lies inside other code, and around its kernel. */
const depthOf = ({ role }: Region) => (role === 'kernel' ? 2 : Number(role === 'operator'));

/**
 * At one time, longer slices come first, then what happens inside them. Only operators of equal length keep the order of
 * the file, in which PyTorch writes the outer one first.
 */
function orderTies(records: Records, order: Int32Array, regions: Region[]): void {
  let beginsRuntimeCall = false;
  const stageOf = (row: number) => {
    const kind = records.kind(row);
    // A message that arrives as one call returns and plain work begins belongs to that call.
    if (kind === Kind.receive && !beginsRuntimeCall) return -1;
    return kind;
  };
  const compare = (one: number, other: number) => {
    const difference = stageOf(one) - stageOf(other);
    if (difference !== 0 || records.kind(one) !== Kind.slice) return difference;
    if (records.value(one) !== records.value(other)) return records.value(other) - records.value(one);
    const [first, second] = [regions[records.a(one)], regions[records.a(other)]];
    if (isRuntime(first) !== isRuntime(second)) return isRuntime(first) ? 1 : -1;
    if (first.role === 'operator' || second.role === 'operator') return depthOf(first) - depthOf(second);
    return first.name === second.name ? 0 : first.name < second.name ? -1 : 1;
  };
  for (let from = 0, to = 0; from < order.length; from = to) {
    to = endOfTie(records, order, from);
    if (to - from === 1) continue;
    beginsRuntimeCall = false;
    for (let at = from; at < to; at++)
      beginsRuntimeCall ||= records.kind(order[at]) === Kind.slice && isRuntime(regions[records.a(order[at])]);
    sortPart(order, from, to, compare);
  }
}

/**
 * Writes a thread's records to the spill file in the order of reading. A slice that overlaps another without lying inside
 * it goes to the first lane where it fits:
 *
 *     thread   a ──────────   c ────
 *     lane           b ──────────
 */
export function nest(records: Records, regions: Region[], spillFile: SpillFile, isThread: boolean): Nested {
  let order = orderByTime(records);
  const unmatchedLeaves = pairEnds(records, order);
  if (moveToNextSlices(records, order)) order = orderByTime(records);
  orderTies(records, order, regions);

  /** By lane: its open slices, and all its rows. The thread's own rows move to the front of `order`. */
  const stacks: number[][] = [[]];
  const rows: number[][] = [[]];
  const fits = (open: number[], start: number, end: number) => {
    while (open.length > 0 && records.value(open[open.length - 1]) <= start) open.pop();
    return open.length === 0 || end <= records.value(open[open.length - 1]);
  };
  // An attribute follows its slice. Each lane's last row is one of the two if it began there now.
  const laneOfOwner = (attribute: number) => {
    const regionOf = (row: number) =>
      records.kind(row) === Kind.slice ? records.a(row) : ownerOfAttribute(records.c(row));
    const owns = (row?: number) =>
      row !== undefined && records.time(row) === records.time(attribute) && regionOf(row) === regionOf(attribute);
    return Math.max(
      0,
      rows.findIndex((lane) => owns(lane.at(-1))),
    );
  };
  /** Where the latest call of a device or a runtime went. */
  let laneOfRuntime = 0;
  let own = 0;
  let leftOut = 0;
  for (let at = 0; at < order.length; at++) {
    const row = order[at];
    const kind = records.kind(row);
    if (kind === Kind.leave) continue;
    let lane = 0;
    if (kind === Kind.slice) {
      // A device may well start a kernel just before the last one ends.
      if (
        !fits(stacks[0], records.time(row), records.value(row)) &&
        !(isThread && undoRounding(records, stacks[0], row))
      )
        lane++;
      while (lane > 0 && lane < stacks.length && !fits(stacks[lane], records.time(row), records.value(row))) lane++;
      if (lane > MOST_LANES) {
        leftOut++;
        continue;
      }
      if (lane === stacks.length) [stacks[lane], rows[lane]] = [[], []];
      // The builder refuses calls that nest too deeply.
      stacks[lane].push(row);
      if (regions[records.a(row)].paradigm !== 'user') laneOfRuntime = lane;
    } else if (kind === Kind.attribute && rows.length > 1) lane = laneOfOwner(row);
    else if (kind !== Kind.attribute && records.c(row) & Flag.ofSlice) lane = laneOfRuntime;
    if (lane === 0) order[own++] = row;
    else rows[lane].push(row);
  }
  const parts = rows.map((laneRows, lane) => {
    const written: Parts = [];
    spillFile.add(records, lane === 0 ? order.subarray(0, own) : Int32Array.from(laneRows), written);
    return written;
  });
  return { parts, unmatchedLeaves, leftOut };
}
