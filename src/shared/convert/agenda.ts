import type { Matches } from '../analysis/matching/communication';
import { hasUnknownMembers } from '../analysis/matching/infer-collectives';
import { type LocationIndex, NONE, type Process, type Ticks, type TimeRange } from '../trace/definitions';
import type { DoubleColumn } from '../trace/paged-column';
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
  for (let row = first[location]; row < first[location + 1] && time.get(row) < before; row++) {
    if (kind.get(row) === RecordKind.fork || kind.get(row) === RecordKind.teamBegin) open.push(row);
    else if (kind.get(row) === RecordKind.join || kind.get(row) === RecordKind.teamEnd) open.pop();
  }
  return open;
}

/** The first row from `row` on that lies in the range, or else `end`. */
function nextWithin(time: DoubleColumn, { from, to }: TimeRange, row: number, end: number): number {
  let next = row;
  while (next < end && (time.get(next) < from || time.get(next) > to)) next++;
  return next;
}

export const allocateAgenda = () => new GrowingTable(agendaSchema);

/** The operations and records of a location, as the single events that they were made from, in time order. It refills `agenda`. */
export function agendaOf(
  communication: Matches,
  excerpt: Excerpt,
  location: LocationIndex,
  process: Process,
  agenda: ReturnType<typeof allocateAgenda>,
): Agenda {
  const { calls, records } = communication;
  const { range, drops } = excerpt;
  const isOwnCall = (call: number) => call >= calls.first[location] && call < calls.first[location + 1];
  agenda.length = 0;
  const add = (
    item: number,
    row: number,
    time: Ticks,
    call: number,
    enter = call === NONE ? Number.NaN : calls.enter.get(call),
  ) => {
    const at = agenda.add();
    const { rows } = agenda;
    rows.time[at] = Math.min(Math.max(time, range.from), range.to);
    rows.enter[at] = enter;
    rows.call[at] = call;
    rows.queue[at] = item === Item.record ? Queue.records : call === NONE ? postQueues[item] : Queue.inCalls;
    rows.item[at] = item;
    rows.row[at] = row;
  };

  for (const { name, post, complete } of operationItems) {
    const { first, posted, time, call, flags } = communication[name];
    const [isSend, isDropped] = [name === 'sends', drops[name]];
    // A request may be posted on one thread and completed on another.
    const end = first[process.firstLocation + process.locationCount];
    for (
      let row = nextWithin(time, range, first[process.firstLocation], end);
      row < end;
      row = nextWithin(time, range, row + 1, end)
    ) {
      // No format can hold a collective without its members, and reading infers it anew.
      if (isDropped(row) || (name === 'collectives' && hasUnknownMembers(communication.collectives.operation.get(row))))
        continue;
      const isSplit = (flags.get(row) & OperationFlag.nonBlocking) !== 0;
      if (row >= first[location] && row < first[location + 1]) {
        if (isSplit) add(post, row, isSend ? time.get(row) : posted.get(row), NONE, posted.get(row));
        else if (isSend) add(post, row, time.get(row), call.get(row), posted.get(row));
      }
      if (call.get(row) === NONE || (isSend && !isSplit) || !isOwnCall(call.get(row))) continue;
      add(complete, row, isSend ? calls.leave.get(call.get(row)) : time.get(row), call.get(row));
    }
  }
  // A cut through a parallel region keeps its team, or its threads would no longer wait for each other.
  if (openTeamRecords(records, process.firstLocation, range.from).length > 0)
    for (const row of openTeamRecords(records, location, range.from)) add(Item.record, row, range.from, NONE);
  for (let row = records.first[location]; row < records.first[location + 1]; row++) {
    const kind = records.kind.get(row);
    const isDerived = kind === RecordKind.requestLeftOpen || kind === RecordKind.requestFromElsewhere;
    if (!isDerived && records.time.get(row) >= range.from && records.time.get(row) <= range.to)
      add(Item.record, row, records.time.get(row), records.call.get(row));
  }

  return inQueues(agenda.view());
}

function inQueues(entries: Entries): Agenda {
  const { length, time, enter, call, item, queue } = entries;
  // Records keep their own order, which matters for tasks.
  const isRecord = (at: number) => Number(queue[at] === Queue.records);
  const byCall = (a: number, b: number) =>
    isRecord(a) - isRecord(b) || (isRecord(a) ? 0 : enter[a] - enter[b] || call[a] - call[b]);
  // The entries of one item are nearly in order. A plain array's sort merges such runs, where a typed array's cannot.
  const order: number[] = [];
  for (const each of Object.values(Item)) for (let at = 0; at < length; at++) if (item[at] === each) order.push(at);
  order.sort((a, b) => (time[a] < time[b] ? -1 : time[a] > time[b] ? 1 : byCall(a, b) || a - b));
  const place = new Int32Array(length);
  const next = new Int32Array(length);
  const heads = new Int32Array(QUEUES).fill(NONE);
  for (let position = length - 1; position >= 0; position--) {
    const at = order[position];
    place[at] = position;
    next[at] = heads[queue[at]];
    heads[queue[at]] = at;
  }
  return { entries, place, next, heads };
}
