import { grouped, sumOf } from '../../base/lists';
import { joinRows, noRows, openRows, type RowStorage, RowWriter, type StoredRows } from '../../index/stored-rows';
import type { PathIndex } from '../../trace/call-tree';
import type { RegionIndex } from '../../trace/definitions';
import { DoubleColumn } from '../../trace/paged-column';
import { defineLayer, definePartedLayer, shortcut } from '../layer';
import { calledRegions } from './call-roles';
import type { PollingLoops } from './communication';
import { tablesLayer } from './inferred-layer';
import { foundSchema, kindsOfPaths, PollScanner } from './poll-scanner';

export interface Polling {
  found: StoredRows;
  /** The call paths of the polls whose loops nap in their long pauses. */
  napping: PathIndex[];
  /** The polling functions between whose calls the trace does not show whether the rank worked or idled. */
  undecided: RegionIndex[];
}

/** Pauses count as naps only where at least this share of the loops end as soon as their poll succeeds. */
const LEAST_SHARE_ENDED_BY_SUCCESS = 0.9;

const pollKindsLayer = defineLayer({
  name: 'pollKinds',
  needs: {},
  rawTimes: true,
  compute({ trace }) {
    const { locations, isProfile } = trace.definitions;
    const polls = !isProfile && calledRegions(trace).some(({ role }) => role === 'test');
    return { polls, kinds: polls ? kindsOfPaths(trace) : new Uint8Array(0), locations: locations.length };
  },
});

/**
 * The loops that poll with MPI_Test or MPI_Iprobe. A long pause between two polls may be a nap, or work that the tracer
 * did not record. Only a loop of naps ends just when its poll succeeds, so all loops of a call path decide together.
 */
export const pollingLayer = definePartedLayer({
  name: 'polling',
  needs: { tables: tablesLayer, paths: pollKindsLayer },
  rawTimes: true,
  stored: true,
  shortcut: shortcut(pollKindsLayer, ({ polls, locations }): Polling | undefined =>
    polls ? undefined : { found: noRows(locations), napping: [], undecided: [] },
  ),
  computePart({ trace, tables, paths, storage }, part) {
    const scanner = new PollScanner(trace, tables.calls, paths.kinds);
    const writer = new RowWriter(foundSchema, storage);
    const first = new Int32Array(part.endLocation - part.firstLocation + 1);
    const paused = new Set<PathIndex>();
    for (let location = part.firstLocation; location < part.endLocation; location++) {
      scanner.scan(location);
      const found = scanner.found.view();
      for (let loop = 0; loop < found.length; loop++)
        if (found.spinStart[loop] > found.firstPoll[loop]) paused.add(found.poll[loop]);
      writer.add(found);
      scanner.found.length = 0;
      first[location + 1 - part.firstLocation] = writer.length;
    }
    return { found: writer.finish(first), paused: [...paused], endings: [...scanner.endings.values()] };
  },
  join(parts, { trace }): Polling {
    const endings = grouped(
      parts.flatMap(({ endings }) => endings),
      ({ poll }) => poll,
    );
    const napping = new Set<PathIndex>();
    for (const [poll, ofParts] of endings) {
      const loops = sumOf(ofParts, ({ loops }) => loops);
      if (sumOf(ofParts, ({ bySuccess }) => bySuccess) >= LEAST_SHARE_ENDED_BY_SUCCESS * loops) napping.add(poll);
    }
    const undecided = parts.flatMap(({ paused }) => paused.filter((poll) => !napping.has(poll)));
    return {
      found: joinRows(parts.map(({ found }) => found)),
      napping: [...napping],
      undecided: [...new Set(undecided.map((poll) => trace.callTree.region[poll]))],
    };
  },
});

/** On raw clocks. A loop that does not nap begins after its last long pause. */
export function openPollingLoops({ found, napping }: Polling, storage: RowStorage): PollingLoops {
  const { firstPoll, spinStart, poll, ...loops } = openRows(foundSchema, found, storage);
  const naps = new Set(napping);
  const start = new DoubleColumn(loops.length, (from, to, into) => {
    for (let loop = from; loop < to; loop++)
      into[loop - from] = (naps.has(poll.get(loop)) ? firstPoll : spinStart).get(loop);
  });
  return { ...loops, start };
}
