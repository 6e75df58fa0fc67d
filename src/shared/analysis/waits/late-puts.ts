import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { NONE, type Region } from '../../trace/definitions';
import { RecordKind } from '../../trace/tables';
import { markPaths } from '../matching/call-roles';
import type { Tables } from '../matching/communication';
import { endRow, firstRow, groupByKey, locationOfRow } from '../matching/rows';
import type { UnorderedWaits } from './unordered-waits';
import { Pattern, WaitFlag } from './waits';

export const awaitsPut = ({ role, name }: Region) => role === 'oneSided' && /shmem.*_wait/i.test(name);

/** SHMEM's wait returns when a variable changes. The last write to the rank before it returned is taken to have done so. */
export function findLatePuts(trace: Trace, { calls, records }: Tables, waits: UnorderedWaits): void {
  const isWait = markPaths(trace, awaitsPut);
  if (!isWait.includes(1)) return;
  const { processes } = trace.definitions;
  const { kind, peer, time } = records;
  const { first, rows } = groupByKey(records.length, processes.length, (record) =>
    (kind.get(record) === RecordKind.put || kind.get(record) === RecordKind.atomic) && peer.get(record) in processes
      ? peer.get(record)
      : NONE,
  );
  processes.forEach((process, rank) => {
    const writes = rows.subarray(first[rank], first[rank + 1]).sort((a, b) => time.get(a) - time.get(b));
    const times = Float64Array.from(writes, (record) => time.get(record));
    for (let call = firstRow(calls, process); call < endRow(calls, process); call++) {
      const last = isWait[calls.path.get(call)] ? firstAbove(times, calls.leave.get(call)) - 1 : NONE;
      if (last === NONE) continue;
      waits.add(call, Pattern.latePut, NONE, locationOfRow(records, writes[last]), times[last], WaitFlag.inferred);
    }
  });
}
