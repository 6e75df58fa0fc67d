import { sumOf } from '../../base/lists';
import { openRows, type StoredRows, storePagedRows } from '../../index/stored-rows';
import type { Trace } from '../../index/trace';
import { pagedColumnOf } from '../../trace/paged-table';
import { schemas } from '../../trace/tables';
import { definePartedLayer, defineView } from '../layer';
import { addClosingTests } from './closing-tests';
import type { Tables } from './communication';
import { completePostedSends } from './complete-sends';
import { joinHandedOverRequests } from './handed-over-requests';
import { inferCollectives, lacksPostedCollectives } from './infer-collectives';
import { inferCompletions, lacksCompletions, openRequests } from './infer-messages';

const names = ['calls', 'sends', 'receives', 'collectives', 'records'] as const;

const tablesBy = (tableOf: (name: keyof Tables) => unknown) =>
  Object.fromEntries(names.map((name) => [name, tableOf(name)])) as unknown as Tables;

const recordedTables = (trace: Trace) => tablesBy((name) => trace.paged(name));

const recordedLayer = defineView({
  name: 'recorded',
  needs: {},
  rawTimes: true,
  compute: ({ trace }) => recordedTables(trace),
});

/** The tables that differ from the index, because the tracer left something out that can be deduced. Mostly none. */
export const inferredLayer = definePartedLayer({
  name: 'inferred',
  needs: { recorded: recordedLayer },
  rawTimes: true,
  stored: true,
  computePart: ({ recorded }, part) => openRequests(recorded, part),
  join(open, { trace, storage }) {
    const recorded = recordedTables(trace);
    const tables = { ...recorded };
    const joined = joinHandedOverRequests(tables, trace.definitions);
    const infersCompletions = lacksCompletions(tables, sumOf(open) - joined);
    if (infersCompletions || lacksPostedCollectives(trace, tables)) addClosingTests(trace, tables);
    const { collectives, functions } = inferCollectives(trace, tables);
    tables.collectives = collectives;
    if (infersCompletions) inferCompletions(trace, tables);
    completePostedSends(trace, tables);

    const changed: Partial<Record<keyof Tables, StoredRows>> = {};
    for (const name of names) {
      const isEdited = Object.keys(schemas[name]).some((column) => pagedColumnOf(tables[name], column).isEdited);
      if (isEdited || tables[name] !== recorded[name])
        changed[name] = storePagedRows(schemas[name], tables[name] as never, storage);
    }
    return { changed, functions };
  },
});

/** The tables of all locations on raw clocks, with all that was inferred. */
export const tablesLayer = defineView({
  name: 'tables',
  needs: { recorded: recordedLayer, inferred: inferredLayer },
  rawTimes: true,
  compute: ({ recorded, inferred: { changed }, storage }) =>
    tablesBy((name) => (changed[name] ? openRows(schemas[name], changed[name], storage) : recorded[name])),
});
