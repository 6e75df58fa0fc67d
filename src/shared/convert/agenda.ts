import type { Communication } from '../analysis/matching/communication';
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

/** An event to play between the steps. It belongs in the call that began at `enter`, with `path` if that is known. */
const agendaSchema = { time: 'f64', enter: 'f64', path: 'i32', item: 'u8', row: 'i32' } as const;

export type Agenda = Table<typeof agendaSchema> & { order: Int32Array };

const operationItems = [
  { name: 'sends', post: Item.send, complete: Item.completeSend },
  { name: 'receives', post: Item.postReceive, complete: Item.receive },
  { name: 'collectives', post: Item.postCollective, complete: Item.collective },
] as const;

/** The operations and records of a location, as the single events that they were made from, in time order. */
export function agendaOf(
  communication: Communication,
  excerpt: Excerpt,
  location: LocationIndex,
  process: Process,
): Agenda {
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
    rows.path[at] = call === NONE ? NONE : calls.path[call];
    rows.item[at] = item;
    rows.row[at] = row;
  };

  for (const { name, post, complete } of operationItems) {
    const { first, posted, time, call, flags } = communication[name];
    // A request may be posted on one thread and completed on another.
    for (let row = first[process.firstLocation]; row < first[process.firstLocation + process.locationCount]; row++) {
      if (dropped[name][row]) continue;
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

  const { time, enter, item } = agenda.rows;
  // Records keep their own order, which matters for tasks.
  const byCall = (a: number, b: number) =>
    item[a] === Item.record || item[b] === Item.record ? 0 : enter[a] - enter[b];
  const order = Int32Array.from({ length: agenda.length }, (_, at) => at).sort(
    (a, b) => time[a] - time[b] || byCall(a, b) || a - b,
  );
  return { ...agenda.view(), order };
}
