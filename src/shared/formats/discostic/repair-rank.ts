import { GrowingTable, type Table } from '../../trace/table';
import { Kind } from '../sorting/records';
import { orderByTime } from '../sorting/sort';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';

/** `left` is when the message left its sender. `slot` counts the rank's operations of that kind since it computed. */
const schema = { time: 'f64', left: 'f64', slot: 'i32' } as const;

export interface RankOperations {
  track: Track;
  sends: Table<typeof schema>;
  receives: Table<typeof schema>;
}

export function defineRegions(unsorted: UnsortedTrace) {
  return {
    compute: unsorted.region('COMP'),
    delay: unsorted.region('delay'),
    // Its length is the model's overhead, never a wait for the receiver.
    send: unsorted.region('SEND', { paradigm: 'mpi', role: 'postSend' }),
    receive: unsorted.region('RECV', { paradigm: 'mpi', role: 'receive' }),
  };
}

/** Shorter gaps are rounding, in nanoseconds. */
const SHORTEST_DELAY = 10;

function addOperation(table: GrowingTable<typeof schema>, time: number, left: number, slot: number): void {
  const row = table.add();
  table.rows.time[row] = time;
  table.rows.left[row] = left;
  table.rows.slot[row] = slot;
}

/**
 * The simulator writes sends and receives twice as long as they are, and leaves waits and delays as gaps:
 *
 *     written    COMP ───        SEND ────────         RECV ────────
 *                                     SEND ────────         COMP ───
 *     repaired   COMP ─── delay  SEND SEND ──────── RECV ── COMP ───
 */
export function repairRank(
  unsorted: UnsortedTrace,
  track: Track,
  regions: ReturnType<typeof defineRegions>,
): RankOperations {
  const records = unsorted.spool.take(track);
  const order = orderByTime(records);
  const slices = order.filter((row) => records.kind(row) === Kind.slice);
  const arrivals = order.filter((row) => records.kind(row) === Kind.flowEnd);
  const departures = new Map<number, number>();
  for (const row of order)
    if (records.kind(row) === Kind.flowStart) departures.set(records.value(row), records.time(row));

  const [sends, receives] = [new GrowingTable(schema), new GrowingTable(schema)];
  const add = (region: number, start: number, end: number) =>
    unsorted.spool.add(track, start, Kind.slice, 0, region, 0, 0, end);
  let [sendSlot, receiveSlot, arrival] = [0, 0, 0];
  let previousEnd = records.time(slices[0]);
  for (const [index, row] of slices.entries()) {
    const [region, time] = [records.a(row), records.time(row)];
    const end =
      index + 1 < slices.length ? Math.min(records.value(row), records.time(slices[index + 1])) : records.value(row);
    if (region !== regions.receive && time - previousEnd >= SHORTEST_DELAY) add(regions.delay, previousEnd, time);
    add(region, region === regions.receive ? previousEnd : time, end);
    previousEnd = end;
    if (region === regions.send) addOperation(sends, time, (time + records.value(row)) / 2, sendSlot++);
    else if (region !== regions.receive) sendSlot = receiveSlot = 0;
    else if (arrival < arrivals.length && records.time(arrivals[arrival]) <= end) {
      const left = departures.get(records.value(arrivals[arrival++]));
      // Just inside the call, so that it cannot be taken for the next one's.
      if (left !== undefined) addOperation(receives, Math.max(time, end - 1), left, receiveSlot++);
    }
  }
  return { track, sends: sends.finish(), receives: receives.finish() };
}
