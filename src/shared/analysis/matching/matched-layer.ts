import type { Trace } from '../../index/trace';
import type { ClockMap } from '../../trace/clock-map';
import { defineTeamLayer } from '../layer';
import type { UnitOfWork } from '../team';
import { addClosingTests } from './closing-tests';
import type { Matches, Tables } from './communication';
import { completePostedSends } from './complete-sends';
import { joinHandedOverRequests } from './handed-over-requests';
import { inferCollectives, lacksPostedCollectives } from './infer-collectives';
import { inferCompletions, lacksCompletions } from './infer-messages';
import { matchCollectives } from './match-collectives';
import { matchMessages } from './match-messages';

function blockLoader(trace: Trace, tables: Tables): UnitOfWork {
  return (block) => {
    const { firstLocation, locationCount } = trace.manifest.blocks[block];
    for (const name of Object.keys(tables) as (keyof Tables)[])
      trace.load(name, tables[name], firstLocation, firstLocation + locationCount);
  };
}

/** Who talked to whom, on raw clocks. Matching goes by order alone, so it holds however far the clocks are apart. */
export const matchedLayer = defineTeamLayer({
  name: 'matched',
  needs: {},
  rawTimes: true,
  // Then `communication` holds a corrected copy. Without a clock map it shares these tables, and releasing frees nothing.
  isSuperseded: ({ clocks }) => (clocks as { map: ClockMap | null }).map !== null,
  prepare: ({ trace }): Tables => ({
    calls: trace.allocate('calls'),
    sends: trace.allocate('sends'),
    receives: trace.allocate('receives'),
    collectives: trace.allocate('collectives'),
    records: trace.allocate('records'),
  }),
  help: ({ trace }, tables, team) => team.serve(blockLoader(trace, tables)),
  lead({ trace }, tables, team): Matches {
    const { definitions } = trace;
    team.share(trace.manifest.blocks.length, blockLoader(trace, tables));
    team.dismiss();
    joinHandedOverRequests(tables, definitions);
    const infersCompletions = lacksCompletions(tables);
    if (infersCompletions || lacksPostedCollectives(trace, tables)) addClosingTests(trace, tables);
    const { collectives, functions } = inferCollectives(trace, tables);
    tables.collectives = collectives;
    if (infersCompletions) inferCompletions(trace, tables);
    completePostedSends(trace, tables);
    return { ...tables, ...matchMessages(tables, definitions), ...matchCollectives(tables, definitions, functions) };
  },
});
