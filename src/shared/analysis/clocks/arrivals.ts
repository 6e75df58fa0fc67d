import { clamp } from '../../base/numbers';
import { openRows, PIECE_ROWS, type RowStorage, RowWriter, type StoredRows } from '../../index/stored-rows';
import { NONE, type Rank, type Ticks } from '../../trace/definitions';
import type { PagedTable } from '../../trace/paged-table';
import { allocateTable, GrowingTable, type Table } from '../../trace/table';
import { endRow, firstRow } from '../matching/rows';
import type { Part } from '../parts';
import type { HappenedBefore } from './happened-before';

/** On raw clocks. A message left the rank `origin` at `sent`. The `origin` of a collective is `~instance`, below 0. */
const arrivalSchema = { time: 'f64', origin: 'i32', sent: 'f64' } as const;

/** The arrivals that a sweep holds of all ranks together. */
export const ARRIVALS_AT_HAND = 1 << 21;
const SHORTEST_BATCH = 64;

/** A rank's arrivals are stored and read in batches of this many. */
const batchRows = (ranks: number) => clamp(Math.floor(ARRIVALS_AT_HAND / ranks), SHORTEST_BATCH, PIECE_ROWS);

/** Stores each rank's arrivals in time order. The result's `first` counts ranks. */
export function storeArrivals(relation: HappenedBefore, part: Part, storage: RowStorage): StoredRows {
  const { collectives, instanceOfCollective } = relation.communication;
  const batch = allocateTable(arrivalSchema, batchRows(relation.definitions.processes.length));
  const writer = new RowWriter(arrivalSchema, storage);
  const first = new Int32Array(part.processes.length + 1);
  const unsorted = new GrowingTable(arrivalSchema);
  const add = (time: Ticks, origin: number, sent: Ticks) => {
    const row = unsorted.add();
    unsorted.rows.time[row] = time;
    unsorted.rows.origin[row] = origin;
    unsorted.rows.sent[row] = sent;
  };
  const order: number[] = [];
  for (const [index, process] of part.processes.entries()) {
    unsorted.length = 0;
    for (let thread = 0; thread < process.locationCount; thread++) {
      const { length, time, peer, peerTime } = relation.linksOf(process.firstLocation + thread, 'receives');
      for (let link = 0; link < length; link++) add(time[link], peer[link], peerTime[link]);
    }
    for (let row = firstRow(collectives, process), end = endRow(collectives, process); row < end; row++) {
      const instance = instanceOfCollective.get(row);
      const flow = instance !== NONE && relation.flowOf(row, instance);
      if (flow && relation.isArrival(row, part.firstRank + index, flow))
        add(collectives.time.get(row), ~instance, collectives.posted.get(row));
    }

    // They are a few sorted runs. An array's sort merges those in linear time, and a typed array's does not.
    const { length, time, origin, sent } = unsorted.view();
    for (let row = 0; row < length; row++) order[row] = row;
    order.length = length;
    order.sort((a, b) => time[a] - time[b] || Math.max(~origin[a], NONE) - Math.max(~origin[b], NONE));
    for (let from = 0; from < length; from += batch.length) {
      const rows = Math.min(batch.length, length - from);
      for (let at = 0; at < rows; at++) {
        const row = order[from + at];
        batch.time[at] = time[row];
        batch.origin[at] = origin[row];
        batch.sent[at] = sent[row];
      }
      writer.add(batch, 0, rows);
    }
    first[index + 1] = writer.length;
  }
  return writer.finish(first);
}

/** Reads the arrivals of all ranks side by side, holding one batch of each. */
export class ArrivalQueues {
  /** The next arrival of rank `r` is row `next[r]` of `rows`. After its last, the time there is NaN. */
  readonly rows: Table<typeof arrivalSchema>;
  readonly next: Int32Array;
  readonly length: number;
  private readonly stored: PagedTable<typeof arrivalSchema>;
  /** By rank: where its room in `rows` begins, where its batch there ends, and its first stored row that is not read. */
  private readonly room: Int32Array;
  private readonly end: Int32Array;
  private readonly unread: Int32Array;

  constructor(arrivals: StoredRows, storage: RowStorage) {
    const { first } = arrivals;
    const ranks = first.length - 1;
    this.stored = openRows(arrivalSchema, arrivals, storage);
    this.length = this.stored.length;
    this.room = new Int32Array(ranks + 1);
    for (let rank = 0; rank < ranks; rank++)
      this.room[rank + 1] = this.room[rank] + clamp(first[rank + 1] - first[rank], 1, batchRows(ranks));
    this.rows = allocateTable(arrivalSchema, this.room[ranks]);
    this.next = new Int32Array(ranks);
    this.end = new Int32Array(ranks);
    this.unread = first.slice();
    for (let rank = 0; rank < ranks; rank++) this.refill(rank);
  }

  drop(rank: Rank): void {
    if (++this.next[rank] === this.end[rank]) this.refill(rank);
  }

  private refill(rank: Rank): void {
    const [at, from] = [this.room[rank], this.unread[rank]];
    const to = Math.min(from + this.room[rank + 1] - at, this.stored.first[rank + 1]);
    this.rows.time[at] = Number.NaN;
    for (const name of ['time', 'origin', 'sent'] as const)
      this.stored[name].copy(from, to, this.rows[name].subarray(at));
    this.next[rank] = at;
    this.end[rank] = at + to - from;
    this.unread[rank] = to;
  }
}
