import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Rank, type Ticks } from '../../trace/definitions';
import type { RecordIndex } from '../../trace/tables';
import { RecordKind } from '../../trace/tables';
import { callAround, pathsWithRole } from '../matching/call-roles';
import type { Tables } from '../matching/communication';
import { groupRows, locationOfRow } from '../matching/rows';

export const isAccess = (kind: number) => kind >= RecordKind.put && kind <= RecordKind.atomic;

/** What the one-sided patterns need to know of records. */
export class Windows {
  private readonly oneSided: Uint8Array;

  constructor(
    readonly trace: Trace,
    readonly tables: Tables,
  ) {
    this.oneSided = pathsWithRole(trace, 'oneSided');
  }

  /** Each window's records, by rank and then by time. Those outside one-sided calls are copies to and from devices. */
  *records(): Generator<Int32Array> {
    const { calls, records } = this.tables;
    const { processes, windows } = this.trace.definitions;
    if (!this.oneSided.includes(1)) return;
    const { first, rows } = groupRows(records, records.time, processes, windows.length, (record) => {
      const kind = records.kind.get(record);
      const counts =
        kind >= RecordKind.windowCollective &&
        kind <= RecordKind.atomic &&
        this.oneSided[calls.path.get(records.call.get(record))];
      return counts && records.subject.get(record) in windows ? records.subject.get(record) : NONE;
    });
    for (const window of windows.keys()) yield rows.subarray(first[window], first[window + 1]);
  }

  locationOf(record: RecordIndex): LocationIndex {
    return locationOfRow(this.tables.records, record);
  }

  rankOf(record: RecordIndex): Rank {
    return this.trace.definitions.locations[this.locationOf(record)].rank;
  }

  enterOf(record: RecordIndex): Ticks {
    return this.tables.calls.enter.get(this.tables.records.call.get(record));
  }

  leaveOf(record: RecordIndex): Ticks {
    return this.tables.calls.leave.get(this.tables.records.call.get(record));
  }

  /** A library may block in any call of an epoch. This is the one that ran at `time`, or NONE. */
  blockedCall(opening: RecordIndex, closing: RecordIndex, time: Ticks): number {
    const { calls, records } = this.tables;
    const call = callAround(calls, this.locationOf(opening), time);
    return call >= records.call.get(opening) && call <= records.call.get(closing) && this.oneSided[calls.path.get(call)]
      ? call
      : NONE;
  }
}
