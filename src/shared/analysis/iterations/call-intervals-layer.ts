import { firstAbove } from '../../base/sorted';
import { joinRows, openRows, RowWriter } from '../../index/stored-rows';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { IntColumn } from '../../trace/paged-column';
import { joinTables } from '../../trace/table';
import { definePartedLayer, defineView } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { batchesIn, firstRowsIn } from '../parts';
import { waitsLayer } from '../waits/waits-layer';
import { type CallIntervals, siteSchema } from './call-intervals';
import { draftSchema, GroupFinder } from './group-finder';
import { settleGroups } from './settle-groups';
import { SiteFinder } from './sites';

/** By call. Sites and drafts count from the first of their part. */
const intervalSchema = { site: 'i32', draft: 'i32', span: 'f64' } as const;

const storedIntervalsLayer = definePartedLayer({
  name: 'storedIntervals',
  needs: { communication: communicationLayer, waits: waitsLayer },
  stored: true,
  computePart({ trace, communication, waits, storage }, part) {
    const sites = new SiteFinder(trace, communication, waits);
    const groups = new GroupFinder(trace, communication, sites);
    const writer = new RowWriter(intervalSchema, storage);
    for (const batch of batchesIn(communication.calls, part)) {
      sites.find(batch);
      groups.find(batch);
      const { site, span } = sites.found;
      writer.add({ length: sites.calls.length, site, draft: groups.found.draft, span });
    }
    return {
      rows: writer.finish(firstRowsIn(communication.calls, part)),
      sites: sites.sites.finish(),
      drafts: groups.drafts.finish(),
    };
  },
  join(parts, { trace }) {
    const locations = trace.definitions.locations.length;
    const drafts = joinTables(
      draftSchema,
      parts.map((part) => part.drafts),
    );
    // By location: those of the parts before its own.
    const [sitesBefore, draftsBefore] = [new Int32Array(locations), new Int32Array(locations)];
    let [location, site, draft] = [0, 0, 0];
    for (const part of parts) {
      const end = location + part.rows.first.length - 1;
      sitesBefore.fill(site, location, end);
      draftsBefore.fill(draft, location, end);
      [location, site, draft] = [end, site + part.sites.length, draft + part.drafts.length];
    }
    for (let row = 0; row < drafts.length; row++) {
      drafts.site[row] += sitesBefore[drafts.location[row]];
      if (drafts.halves[row] !== NONE) drafts.halves[row] += draftsBefore[drafts.location[row]];
    }
    return {
      rows: joinRows(parts.map((part) => part.rows)),
      sites: joinTables(
        siteSchema,
        parts.map((part) => part.sites),
      ),
      sitesBefore,
      draftsBefore,
      ...settleGroups(drafts, locations),
    };
  },
});

/** A column whose values are changed as they are read, one location's at a time. */
function translated(
  stored: IntColumn,
  first: Int32Array,
  translate: (location: LocationIndex, values: Int32Array, from: number, to: number) => void,
): IntColumn {
  return new IntColumn(stored.length, (from, to, into) => {
    stored.copy(from, to, into);
    for (let location = firstAbove(first, from) - 1; first[location] < to; location++)
      translate(
        location,
        into as Int32Array,
        Math.max(first[location] - from, 0),
        Math.min(first[location + 1], to) - from,
      );
  });
}

export const callIntervalsLayer = defineView({
  name: 'callIntervals',
  needs: { stored: storedIntervalsLayer },
  compute({ stored, storage }): CallIntervals {
    const { sites, groups, kindCount, sitesBefore, draftsBefore, groupOfDraft } = stored;
    const { first, site, draft, span } = openRows(intervalSchema, stored.rows, storage);
    const siteOfCall = translated(site, first, (location, values, from, to) => {
      const before = sitesBefore[location];
      for (let call = from; call < to; call++) if (values[call] !== NONE) values[call] += before;
    });
    const groupOfCall = translated(draft, first, (location, values, from, to) => {
      const before = draftsBefore[location];
      for (let call = from; call < to; call++)
        if (values[call] !== NONE) values[call] = groupOfDraft[before + values[call]];
    });
    return { siteOfCall, sites, groupOfCall, lengthOfCall: span, groups, kindCount };
  },
});
