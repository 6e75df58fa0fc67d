import { correctedTable } from '../../trace/clock-map';
import { type AllRows, schemas } from '../../trace/tables';
import { defineLayer } from '../layer';
import { type Communication, type PollingLoops, pollingLoopSchema } from './communication';
import { withInferredTeams } from './infer-teams';
import { matchedLayer } from './matched-layer';
import { pollingLayer } from './polling-layer';

function withLoops(calls: AllRows<'calls'>, loops: PollingLoops): AllRows<'calls'> {
  if (loops.length === 0) return calls;
  const enter = new Float64Array(new SharedArrayBuffer(calls.enter.byteLength));
  enter.set(calls.enter);
  for (let loop = 0; loop < loops.length; loop++) enter[loops.call[loop]] = loops.start[loop];
  return { ...calls, enter };
}

/** The matched records on the trace's clock. */
export const communicationLayer = defineLayer({
  name: 'communication',
  needs: { matched: matchedLayer, polling: pollingLayer },
  compute({ trace, matched, polling }): Communication {
    const { clock } = trace;
    const [calls, records] = [withLoops(matched.calls, polling.loops), withInferredTeams(trace, matched)];
    const asRecorded = {
      calls: correctedTable(clock, schemas.calls, matched.calls),
      records: correctedTable(clock, schemas.records, matched.records),
    };
    return {
      ...matched,
      asRecorded,
      calls: calls === matched.calls ? asRecorded.calls : correctedTable(clock, schemas.calls, calls),
      sends: correctedTable(clock, schemas.sends, matched.sends),
      receives: correctedTable(clock, schemas.receives, matched.receives),
      collectives: correctedTable(clock, schemas.collectives, matched.collectives),
      records: records === matched.records ? asRecorded.records : correctedTable(clock, schemas.records, records),
      pollingLoops: correctedTable(clock, pollingLoopSchema, polling.loops),
    };
  },
});
