import { type Definitions, NONE } from '../../trace/definitions';
import { pagedColumnOf } from '../../trace/paged-table';
import type { RecordIndex } from '../../trace/tables';
import { OperationFlag, RecordKind, RequestKind } from '../../trace/tables';
import type { Tables } from './communication';
import { endRow, firstRow, locationOfRow } from './rows';

const receiveResults = ['time', 'call', 'peer', 'communicator', 'tag'];
const collectiveResults = ['time', 'call', 'operation', 'communicator', 'root', 'sent', 'received'];

/**
 * Joins requests that one thread posted and another completed. The posting thread's row gets the outcome, since
 * matching goes by the order of posts, and the completing thread's row is cancelled. Returns how many messages that completed.
 */
export function joinHandedOverRequests(tables: Tables, { processes }: Definitions): number {
  const { records } = tables;
  let messages = 0;
  const byKind = [tables.sends, tables.receives, tables.collectives];
  const rowOf = (record: RecordIndex) =>
    byKind[records.subject.get(record)].first[locationOfRow(records, record)] + records.value.get(record);

  for (const process of processes) {
    if (process.locationCount === 1) continue;
    const open: number[] = [];
    const completed: number[] = [];
    for (let record = firstRow(records, process); record < endRow(records, process); record++) {
      if (records.kind.get(record) === RecordKind.requestLeftOpen) open.push(record);
      else if (records.kind.get(record) === RecordKind.requestFromElsewhere) completed.push(record);
    }
    const byRequest = (a: number, b: number) =>
      records.subject.get(a) - records.subject.get(b) || records.id.get(a) - records.id.get(b);
    const postedAt = (record: RecordIndex) => byKind[records.subject.get(record)].posted.get(rowOf(record));
    open.sort((a, b) => byRequest(a, b) || postedAt(a) - postedAt(b));
    completed.sort((a, b) => byRequest(a, b) || records.time.get(a) - records.time.get(b));

    let next = 0;
    for (const completion of completed) {
      while (next < open.length && byRequest(open[next], completion) < 0) next++;
      if (next === open.length || byRequest(open[next], completion) > 0) continue;
      if (postedAt(open[next]) > records.time.get(completion)) continue;
      const post = rowOf(open[next++]);
      const kind = records.subject.get(completion);
      if (kind !== RequestKind.collective) messages++;
      if (kind === RequestKind.send) tables.sends.call.set(post, records.call.get(completion));
      else if (kind === RequestKind.receive) moveOutcome(tables.receives, receiveResults, rowOf(completion), post);
      else moveOutcome(tables.collectives, collectiveResults, rowOf(completion), post);
    }
  }
  return messages;
}

function moveOutcome(table: Tables['receives' | 'collectives'], names: string[], from: number, to: number): void {
  for (const name of names) {
    const column = pagedColumnOf(table, name);
    column.set(to, column.get(from));
  }
  table.call.set(from, NONE);
  table.flags.set(from, table.flags.get(from) | OperationFlag.cancelled);
}
