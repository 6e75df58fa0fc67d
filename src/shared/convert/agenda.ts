import type { Matches } from '../analysis/matching/communication';
import { hasUnknownMembers } from '../analysis/matching/infer-collectives';
import { clamp } from '../base/numbers';
import { sortedOrder, sortPart } from '../formats/sorting/sort';
import { EVERYTHING } from '../index/path-totals';
import { type LocationIndex, NONE, type Rank, type Ticks, type TimeRange } from '../trace/definitions';
import { RowWindow } from '../trace/row-window';
import { GrowingTable, type Table } from '../trace/table';
import { type AllRows, OperationFlag, type RecordIndex, RecordKind } from '../trace/tables';
import type { Excerpt } from './excerpt';

export const Item = {
  send: 0,
  postReceive: 1,
  postCollective: 2,
  record: 3,
  receive: 4,
  completeSend: 5,
  collective: 6,
} as const;

/** An event to play between the steps. It belongs in the call that began at `enter`: in row `call`, if it has one. */
const agendaSchema = { time: 'f64', enter: 'f64', call: 'i32', item: 'u8', row: 'i32', queue: 'u8' } as const;

/**
 * Among events of one time, the index knows the order only within each of these. The first three hold the posts of
 * non-blocking operations, whose calls have no rows.
 */
export const Queue = { sends: 0, receives: 1, collectives: 2, inCalls: 3, records: 4 } as const;

export const QUEUES = Object.keys(Queue).length;

type Entries = Table<typeof agendaSchema>;

export interface Agenda {
  entries: Entries;
  /** The entries by time. */
  order: Int32Array;
  /** By entry: its position among all, and the one after it in its queue, or NONE. */
  place: Int32Array;
  next: Int32Array;
  /** By queue: the first entry that is still to be played, or NONE. */
  heads: Int32Array;
}

const operationItems = [
  { name: 'sends', post: Item.send, complete: Item.completeSend },
  { name: 'receives', post: Item.postReceive, complete: Item.receive },
  { name: 'collectives', post: Item.postCollective, complete: Item.collective },
] as const;

/** By item: the queue of the posts of its table, or NONE for a record. */
export const postQueues = Object.values(Item).map((item) =>
  operationItems.findIndex(({ post, complete }) => item === post || item === complete),
);

/** The records of the forks and team begins of a location that have not ended before a time, outermost first. */
export function openTeamRecords(records: AllRows<'records'>, location: LocationIndex, before: Ticks): RecordIndex[] {
  const { first, kind, time } = records;
  const open: RecordIndex[] = [];
  const end = time.firstAtLeast(before, first[location], first[location + 1]);
  for (let row = first[location]; row < end; row++) {
    if (kind.get(row) === RecordKind.fork || kind.get(row) === RecordKind.teamBegin) open.push(row);
    else if (kind.get(row) === RecordKind.join || kind.get(row) === RecordKind.teamEnd) open.pop();
  }
  return open;
}

function operationsOf(communication: Matches) {
  return operationItems.map(({ name, post, complete }) => {
    const { first, posted, time, call, flags } = communication[name];
    return { name, post, complete, first, window: new RowWindow({ posted, time, call, flags }) };
  });
}

type Operations = ReturnType<typeof operationsOf>[number];

/** Lists the operations and records of one location after another, as the single events that they were made from. */
export class AgendaMaker {
  private readonly entries = new GrowingTable(agendaSchema);
  private readonly operations: Operations[];
  private range: TimeRange = EVERYTHING;

  constructor(private readonly communication: Matches) {
    this.operations = operationsOf(communication);
  }

  /** It is valid until the next. */
  agendaOf(excerpt: Excerpt, location: LocationIndex, rank: Rank, mainThread: LocationIndex): Agenda {
    const { entries } = this;
    this.range = excerpt.range;
    entries.length = 0;
    for (const operations of this.operations) {
      // A request may be posted on one thread and completed on another.
      const { from, to } = excerpt.rowsOf[operations.name](rank);
      operations.window.moveTo(from, to);
      const kept = this.keptRows(operations, excerpt);
      // Each of the two is nearly in order, which makes sorting quick.
      this.addPosts(operations, kept, location);
      this.addCompletions(operations, kept, location);
    }
    this.addRecords(location, mainThread);
    return inQueues(entries.view());
  }

  /** By index in the window. */
  private keptRows({ name, window }: Operations, { range, drops }: Excerpt): number[] {
    const { time } = window.rows;
    const { operation } = this.communication.collectives;
    const isDropped = drops[name];
    const kept: number[] = [];
    for (let at = 0; at < window.length; at++) {
      if (time[at] < range.from || time[at] > range.to || isDropped(window.from + at)) continue;
      // No format can hold a collective without its members, and reading infers it anew.
      if (name !== 'collectives' || !hasUnknownMembers(operation.get(window.from + at))) kept.push(at);
    }
    return kept;
  }

  private addPosts({ post, first, window }: Operations, kept: number[], location: LocationIndex): void {
    const { posted, time, call, flags } = window.rows;
    const times = post === Item.send ? time : posted;
    for (const at of kept) {
      const row = window.from + at;
      if (row < first[location] || row >= first[location + 1]) continue;
      if (flags[at] & OperationFlag.nonBlocking) this.add(post, row, times[at], NONE, posted[at]);
      else if (post === Item.send) this.add(post, row, time[at], call[at], posted[at]);
    }
  }

  private addCompletions({ complete, window }: Operations, kept: number[], location: LocationIndex): void {
    const { time, call, flags } = window.rows;
    const { first, enter, leave } = this.communication.calls;
    const isSend = complete === Item.completeSend;
    for (const at of kept) {
      const ending = call[at];
      if (ending < first[location] || ending >= first[location + 1]) continue;
      if (isSend && !(flags[at] & OperationFlag.nonBlocking)) continue;
      this.add(complete, window.from + at, isSend ? leave.get(ending) : time[at], ending, enter.get(ending));
    }
  }

  private addRecords(location: LocationIndex, mainThread: LocationIndex): void {
    const { from, to } = this.range;
    const { calls, records } = this.communication;
    // A cut through a parallel region keeps its team, or its threads would no longer wait for each other.
    if (openTeamRecords(records, mainThread, from).length > 0)
      for (const row of openTeamRecords(records, location, from)) this.add(Item.record, row, from, NONE, Number.NaN);
    const end = records.time.firstAbove(to, records.first[location], records.first[location + 1]);
    for (let row = records.time.firstAtLeast(from, records.first[location], end); row < end; row++) {
      const [kind, time, call] = [records.kind.get(row), records.time.get(row), records.call.get(row)];
      const isDerived = kind === RecordKind.requestLeftOpen || kind === RecordKind.requestFromElsewhere;
      if (!isDerived) this.add(Item.record, row, time, call, calls.enter.get(call));
    }
  }

  private add(item: number, row: number, time: Ticks, call: number, enter: Ticks): void {
    const at = this.entries.add();
    const { rows } = this.entries;
    rows.time[at] = clamp(time, this.range.from, this.range.to);
    rows.enter[at] = enter;
    rows.call[at] = call;
    rows.queue[at] = item === Item.record ? Queue.records : call === NONE ? postQueues[item] : Queue.inCalls;
    rows.item[at] = item;
    rows.row[at] = row;
  }
}

function inQueues(entries: Entries): Agenda {
  const { length, time, enter, call, queue } = entries;
  // Records keep their own order, which matters for tasks.
  const isRecord = (at: number) => Number(queue[at] === Queue.records);
  const byCall = (a: number, b: number) =>
    isRecord(a) - isRecord(b) || (isRecord(a) ? 0 : enter[a] - enter[b] || call[a] - call[b]);
  const order = sortedOrder(time, length);
  for (let from = 0, to = 1; from < length; from = to++) {
    while (to < length && time[order[to]] === time[order[from]]) to++;
    if (to - from > 1) sortPart(order, from, to, byCall);
  }
  const place = new Int32Array(length);
  const next = new Int32Array(length);
  const heads = new Int32Array(QUEUES).fill(NONE);
  for (let position = length - 1; position >= 0; position--) {
    const at = order[position];
    place[at] = position;
    next[at] = heads[queue[at]];
    heads[queue[at]] = at;
  }
  return { entries, order, place, next, heads };
}
