import { grouped } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Rank, type Ticks } from '../../trace/definitions';
import type { RecordIndex } from '../../trace/tables';
import type { Tables } from '../matching/communication';
import { isAccess, Windows } from './windows';

/** When accesses to a rank's window were issued, which splits Wait at Fence and Early Wait in two. */
export class Accesses {
  /** By window and target: the leaves of the accessing calls, in order. */
  private readonly leaves: Map<Rank, Float64Array>[];

  constructor(
    private readonly trace: Trace,
    private readonly tables: Tables,
  ) {
    const { kind, peer } = tables.records;
    const windows = new Windows(trace, tables);
    this.leaves = Array.from(windows.records(), (records) => {
      const byTarget = grouped(records, (record) => (isAccess(kind.get(record)) ? peer.get(record) : NONE));
      byTarget.delete(NONE);
      return new Map(
        [...byTarget].map(([target, accesses]) => [
          target,
          Float64Array.from(accesses, (access) => windows.leaveOf(access)).sort(),
        ]),
      );
    });
  }

  /** The end of the last access up to `time` to the window of a synchronising record, or -Infinity. */
  lastBefore(record: RecordIndex, location: LocationIndex, time: Ticks): Ticks {
    const leaves = this.leaves[this.tables.records.subject.get(record)].get(
      this.trace.definitions.locations[location].rank,
    );
    return leaves?.[firstAbove(leaves, time) - 1] ?? -Infinity;
  }
}
