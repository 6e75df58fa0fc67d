import { correctedTable } from '../../trace/clock-map';
import { schemas } from '../../trace/tables';
import { defineLayer } from '../layer';
import type { Communication } from './communication';
import { matchedLayer } from './matched-layer';

/** The matched records on the trace's clock. */
export const communicationLayer = defineLayer({
  name: 'communication',
  needs: { matched: matchedLayer },
  compute: ({ trace: { clock }, matched }): Communication => ({
    ...matched,
    calls: correctedTable(clock, schemas.calls, matched.calls),
    sends: correctedTable(clock, schemas.sends, matched.sends),
    receives: correctedTable(clock, schemas.receives, matched.receives),
    collectives: correctedTable(clock, schemas.collectives, matched.collectives),
    records: correctedTable(clock, schemas.records, matched.records),
  }),
});
