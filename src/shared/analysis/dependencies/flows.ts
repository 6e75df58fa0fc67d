import { firstAtLeast } from '../../base/sorted';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { RecordKind } from '../../trace/tables';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import type { StepPages } from '../step-pages';
import { idleSince } from './idle-since';
import type { Links } from './links';
import { Sources } from './sources';

/** When a stream finished the last kernel or copy that it began before `time`. */
export function streamIdleSince({ calls }: Communication, stream: LocationIndex, time: Ticks): Ticks {
  const previous = firstAtLeast(calls.enter, time, calls.first[stream], calls.first[stream + 1]) - 1;
  return previous < calls.first[stream] ? -Infinity : Math.min(calls.leave[previous], time);
}

/** The dependencies that the trace records as flows. Returns the streams that they reach. */
export function linkFlows(communication: Communication, pages: StepPages, links: Links): Set<LocationIndex> {
  const { records, calls } = communication;
  const starts = new Sources(records);
  for (let row = 0; row < records.length; row++) {
    if (records.kind[row] === RecordKind.flowStart) starts.add(records.id[row], row);
  }
  const streams = new Set<LocationIndex>();
  for (const [location, { kind }] of pages.trace.definitions.locations.entries()) {
    for (let row = records.first[location]; row < records.first[location + 1]; row++) {
      if (records.kind[row] !== RecordKind.flowEnd) continue;
      const time = records.time[row];
      const start = starts.find(records.id[row], time);
      if (start === NONE) continue;
      const source = locationOfRow(records, start);
      if (kind === 'stream') {
        // A launch is done when its call returns, or when the kernel starts if that is sooner.
        const call = records.call[start];
        const launched = Math.max(records.time[start], call === NONE ? -Infinity : Math.min(calls.leave[call], time));
        links.add('launch', source, launched, location, time, streamIdleSince(communication, location, time));
        streams.add(location);
      } else links.add('flow', source, records.time[start], location, time, idleSince(pages, location, time));
    }
  }
  return streams;
}
