import type { Matches } from '../analysis/matching/communication';
import { hasUnknownMembers } from '../analysis/matching/infer-collectives';
import { locationOfRow } from '../analysis/matching/rows';
import { type LocationIndex, NONE, type Process, type Ticks } from '../trace/definitions';
import { GrowingTable, type Table } from '../trace/table';
import { OperationFlag, RecordKind } from '../trace/tables';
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

/** `queues` lists the rows of each `Queue`, and `place` is a row's position among all. */
export type Agenda = Table<typeof agendaSchema> & { queues: Int32Array[]; place: Int32Array };

const operationItems = [
  { name: 'sends', post: Item.send, complete: Item.completeSend },
  { name: 'receives', post: Item.postReceive, complete: Item.receive },
  { name: 'collectives', post: Item.postCollective, complete: Item.collective },
] as const;

/** The queue of the posts of an item's table, or NONE for a record. */
export const postsOf = (item: number): number =>
  operationItems.findIndex(({ post, complete }) => item === post || item === complete);

/** The operations and records of a location, as the single events that they were made from, in time order. */
export function agendaOf(communication: Matches, excerpt: Excerpt, location: LocationIndex, process: Process): Agenda {
  const { calls, records } = communication;
  const { range, dropped } = excerpt;
  const agenda = new GrowingTable(agendaSchema);
  const add = (
    item: number,
    row: number,
    time: Ticks,
    call: number,
    enter = call === NONE ? Number.NaN : calls.enter[call],
  ) => {
    const at = agenda.add();
    const { rows } = agenda;
    rows.time[at] = Math.min(Math.max(time, range.from), range.to);
    rows.enter[at] = enter;
    rows.call[at] = call;
    rows.queue[at] = item === Item.record ? Queue.records : call === NONE ? postsOf(item) : Queue.inCalls;
    rows.item[at] = item;
    rows.row[at] = row;
  };

  for (const { name, post, complete } of operationItems) {
    const { first, posted, time, call, flags } = communication[name];
    // A request may be posted on one thread and completed on another.
    for (let row = first[process.firstLocation]; row < first[process.firstLocation + process.locationCount]; row++) {
      // No format can hold a collective without its members, and reading infers it anew.
      if (dropped[name][row] || (name === 'collectives' && hasUnknownMembers(communication[name].operation[row])))
        continue;
      const isSend = name === 'sends';
      const isSplit = (flags[row] & OperationFlag.nonBlocking) !== 0;
      if (row >= first[location] && row < first[location + 1]) {
        if (isSplit) add(post, row, isSend ? time[row] : posted[row], NONE, posted[row]);
        else if (isSend) add(post, row, time[row], call[row], posted[row]);
      }
      if (call[row] === NONE || (isSend && !isSplit) || locationOfRow(calls, call[row], process) !== location) continue;
      add(complete, row, isSend ? calls.leave[call[row]] : time[row], call[row]);
    }
  }
  for (let row = records.first[location]; row < records.first[location + 1]; row++) {
    const kind = records.kind[row];
    const isDerived = kind === RecordKind.requestLeftOpen || kind === RecordKind.requestFromElsewhere;
    if (!isDerived && records.time[row] >= range.from && records.time[row] <= range.to)
      add(Item.record, row, records.time[row], records.call[row]);
  }

  const { time, enter, call, queue } = agenda.rows;
  // Records keep their own order, which matters for tasks.
  const isRecord = (at: number) => Number(queue[at] === Queue.records);
  const byCall = (a: number, b: number) =>
    isRecord(a) - isRecord(b) || (isRecord(a) ? 0 : enter[a] - enter[b] || call[a] - call[b]);
  const order = Int32Array.from({ length: agenda.length }, (_, at) => at).sort(
    (a, b) => time[a] - time[b] || byCall(a, b) || a - b,
  );
  const place = new Int32Array(order.length);
  for (let position = 0; position < order.length; position++) place[order[position]] = position;
  const queues = Object.values(Queue).map((own) => order.filter((at) => queue[at] === own));
  return { ...agenda.view(), queues, place };
}
