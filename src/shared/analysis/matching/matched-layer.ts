import { defineLayer } from '../layer';
import type { Communication, Tables } from './communication';
import { joinHandedOverRequests } from './handed-over-requests';
import { inferCollectives } from './infer-collectives';
import { inferCompletions } from './infer-messages';
import { matchCollectives } from './match-collectives';
import { matchMessages } from './match-messages';

/** Who talked to whom, on raw clocks. Matching goes by order alone, so it holds however far the clocks are apart. */
export const matchedLayer = defineLayer({
  name: 'matched',
  needs: {},
  rawTimes: true,
  compute({ trace }): Communication {
    const { definitions } = trace;
    const tables: Tables = {
      calls: trace.load('calls'),
      sends: trace.load('sends'),
      receives: trace.load('receives'),
      collectives: trace.load('collectives'),
      records: trace.load('records'),
    };
    joinHandedOverRequests(tables, definitions);
    tables.collectives = inferCollectives(trace, tables);
    inferCompletions(trace, tables);
    return { ...tables, ...matchMessages(tables, definitions), ...matchCollectives(tables, definitions) };
  },
});
