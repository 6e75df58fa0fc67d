import { type StoredRows, storeRows } from '../../index/stored-rows';
import type { Region, RegionIndex } from '../../trace/definitions';
import { allocateTable } from '../../trace/table';
import { defineLayer } from '../layer';
import { calledRegions } from './call-roles';
import { pollingLoopSchema } from './communication';
import { tablesLayer } from './inferred-layer';
import { PollScanner } from './poll-scanner';

export interface Polling {
  loops: StoredRows;
  /** The polling functions between whose calls the trace does not show whether the rank worked or idled. */
  undecided: RegionIndex[];
}

/** Pauses count as naps only where at least this share of the loops end as soon as their poll succeeds. */
const LEAST_SHARE_ENDED_BY_SUCCESS = 0.9;

const polls = ({ role }: Region) => role === 'test';

/**
 * The loops that poll with MPI_Test or MPI_Iprobe. A long pause between two polls may be a nap, or work that the tracer
 * did not record. Only a loop of naps ends just when its poll succeeds, so all loops of a call path decide together.
 */
export const pollingLayer = defineLayer({
  name: 'polling',
  needs: { tables: tablesLayer },
  rawTimes: true,
  stored: true,
  compute({ trace, tables, storage }): Polling {
    const { locations, isProfile } = trace.definitions;
    const scanner = new PollScanner(trace, tables.calls);
    const first = new Int32Array(locations.length + 1);
    for (const location of !isProfile && calledRegions(trace).some(polls) ? locations.keys() : []) {
      scanner.scan(location);
      first[location + 1] = scanner.found.length;
    }

    const { endedBySuccess, endedOtherwise } = scanner;
    const naps = endedBySuccess.map((count, path) =>
      Number(count > 0 && count >= LEAST_SHARE_ENDED_BY_SUCCESS * (count + endedOtherwise[path])),
    );
    const found = scanner.found.view();
    const loops = allocateTable(pollingLoopSchema, found.length);
    const undecided = new Set<RegionIndex>();
    for (let loop = 0; loop < found.length; loop++) {
      const poll = found.poll[loop];
      loops.call[loop] = found.call[loop];
      loops.start[loop] = naps[poll] ? found.firstPoll[loop] : found.spinStart[loop];
      loops.end[loop] = found.end[loop];
      loops.entered[loop] = tables.calls.enter.get(found.call[loop]);
      loops.path[loop] = found.path[loop];
      if (loops.start[loop] > found.firstPoll[loop]) undecided.add(trace.callTree.region[poll]);
    }
    return { loops: storeRows(pollingLoopSchema, loops, first, storage), undecided: [...undecided] };
  },
});
