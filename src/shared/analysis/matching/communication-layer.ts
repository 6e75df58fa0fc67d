import { openRows, storeRows } from '../../index/stored-rows';
import { DoubleColumn } from '../../trace/paged-column';
import { onClock } from '../../trace/paged-table';
import { type AllRows, schemas } from '../../trace/tables';
import { defineLayer, defineView } from '../layer';
import { type Communication, type PollingLoops, pollingLoopSchema } from './communication';
import { withInferredTeams } from './infer-teams';
import { tablesLayer } from './inferred-layer';
import { instanceTimesLayer } from './instance-times';
import { matchedLayer, matchesOnClock } from './matched-layer';
import { openPollingLoops, pollingLayer } from './polling-layer';
import { runEdgesLayer } from './run-edges';

function withLoops(calls: AllRows<'calls'>, loops: PollingLoops): AllRows<'calls'> {
  if (loops.length === 0) return calls;
  const enter = new DoubleColumn(calls.length, (from, to, into) => {
    calls.enter.copy(from, to, into);
    for (let loop = loops.call.firstAtLeast(from); loop < loops.length && loops.call.get(loop) < to; loop++)
      into[loops.call.get(loop) - from] = loops.start.get(loop);
  });
  return { ...calls, enter };
}

const inferredTeamsLayer = defineLayer({
  name: 'inferredTeams',
  needs: { tables: tablesLayer },
  rawTimes: true,
  stored: true,
  compute({ trace, tables, storage }) {
    const records = withInferredTeams(trace, tables);
    return records && storeRows(schemas.records, records, records.first, storage);
  },
});

/** The matched records on the trace's clock. */
export const communicationLayer = defineView({
  name: 'communication',
  needs: {
    matched: matchedLayer,
    polling: pollingLayer,
    teams: inferredTeamsLayer,
    instanceTimes: instanceTimesLayer,
    edges: runEdgesLayer,
  },
  compute({ trace: { clock }, matched, polling, teams, instanceTimes, edges, storage }): Communication {
    const corrected = matchesOnClock(clock, matched);
    const asRecorded = { calls: corrected.calls, records: corrected.records };
    const pollingLoops = onClock(clock, pollingLoopSchema, openPollingLoops(polling, storage));
    return {
      ...corrected,
      ...edges,
      asRecorded,
      calls: withLoops(asRecorded.calls, pollingLoops),
      records: teams ? onClock(clock, schemas.records, openRows(schemas.records, teams, storage)) : asRecorded.records,
      pollingLoops,
      instanceTimes,
    };
  },
});
