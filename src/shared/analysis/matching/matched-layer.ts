import { joinRows, openRows, storeRows } from '../../index/stored-rows';
import type { ClockMap } from '../../trace/clock-map';
import { onClock } from '../../trace/paged-table';
import { schemas } from '../../trace/tables';
import { definePartedLayer, defineView } from '../layer';
import { firstRowsIn } from '../parts';
import { findCollectiveRuns } from './collective-runs';
import type { Matches } from './communication';
import { inferredLayer, tablesLayer } from './inferred-layer';
import { Instances } from './instances';
import { matchCollectives } from './match-collectives';
import { matchMessages } from './match-messages';

const partnerSchema = { partner: 'i32' } as const;

const messagePartnersLayer = definePartedLayer({
  name: 'messagePartners',
  needs: { tables: tablesLayer },
  rawTimes: true,
  stored: true,
  computePart({ trace, tables, storage }, part) {
    const { receiveOfSend, sendOfReceive } = matchMessages(tables, trace.definitions, part);
    const store = (partner: Int32Array, table: { first: Int32Array }) =>
      storeRows(partnerSchema, { length: partner.length, partner }, firstRowsIn(table, part), storage);
    return { ofSends: store(receiveOfSend, tables.sends), ofReceives: store(sendOfReceive, tables.receives) };
  },
  join: (parts) => ({
    ofSends: joinRows(parts.map((part) => part.ofSends)),
    ofReceives: joinRows(parts.map((part) => part.ofReceives)),
  }),
});

const instancesLayer = definePartedLayer({
  name: 'instances',
  needs: { tables: tablesLayer, inferred: inferredLayer },
  rawTimes: true,
  stored: true,
  computePart: ({ trace, tables, inferred, storage }, part) =>
    findCollectiveRuns(tables, trace.definitions, inferred.functions, part, storage),
  join: (parts, { trace, tables }) => matchCollectives(parts, tables, trace.definitions),
});

/** Who talked to whom, on raw clocks. Matching goes by order alone, so it holds however far the clocks are apart. */
export const matchedLayer = defineView({
  name: 'matched',
  needs: { tables: tablesLayer, partners: messagePartnersLayer, collectives: instancesLayer },
  rawTimes: true,
  compute({ tables, partners, collectives, storage }): Matches {
    const instances = new Instances(collectives, storage);
    return {
      ...tables,
      instances,
      instanceOfCollective: instances.ofRow,
      receiveOfSend: openRows(partnerSchema, partners.ofSends, storage).partner,
      sendOfReceive: openRows(partnerSchema, partners.ofReceives, storage).partner,
    };
  },
});

export function matchesOnClock(clock: ClockMap | null, matched: Matches): Matches {
  return {
    ...matched,
    calls: onClock(clock, schemas.calls, matched.calls),
    sends: onClock(clock, schemas.sends, matched.sends),
    receives: onClock(clock, schemas.receives, matched.receives),
    collectives: onClock(clock, schemas.collectives, matched.collectives),
    records: onClock(clock, schemas.records, matched.records),
  };
}

/** What it takes to write a trace out again. */
export const matching = { needs: { matched: matchedLayer }, rawTimes: true };
