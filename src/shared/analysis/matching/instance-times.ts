import { onClock } from '../../trace/paged-table';
import { schemas } from '../../trace/tables';
import { definePartedLayer } from '../layer';
import { InstanceSummary } from './instance-summary';
import { matchedLayer } from './matched-layer';

const timesSchema = { lastEntry: 'f64', firstExit: 'f64' } as const;

export const entriesAndExits = new InstanceSummary(timesSchema, (into, at, from, row) => {
  into.lastEntry[at] = Math.max(into.lastEntry[at], from.lastEntry[row]);
  into.firstExit[at] = Math.min(into.firstExit[at], from.firstExit[row]);
});

export const instanceTimesLayer = definePartedLayer({
  name: 'instanceTimes',
  needs: { matched: matchedLayer },
  stored: true,
  computePart({ trace, matched, storage }, part) {
    const { posted, time } = onClock(trace.clock, schemas.collectives, matched.collectives);
    return entriesAndExits.ofPart(matched, part, storage, (into, at, row) => {
      into.lastEntry[at] = posted.get(row);
      into.firstExit[at] = time.get(row);
    });
  },
  join: (parts, { matched, storage }) => entriesAndExits.join(parts, matched, storage),
});
