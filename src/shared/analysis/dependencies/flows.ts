import { type LocationIndex, NONE } from '../../trace/definitions';
import { isOnDevice } from '../../trace/devices';
import { type AllRows, type RecordIndex, RecordKind } from '../../trace/tables';
import { locationOfRow } from '../matching/rows';
import type { StepPages } from '../step-pages';
import type { DependencyCollector } from './collector';
import { idleSince } from './idle-since';
import { SourceRecords } from './source-records';

/** The dependencies between threads that the trace records as flows. Those of devices are read with their activities. */
export function findFlows(records: AllRows<'records'>, pages: StepPages, found: DependencyCollector): void {
  const { definitions } = pages.trace;
  const threads = [...definitions.locations.keys()].filter((location) => !isOnDevice(definitions, location));
  const forEachRecord = (kind: number, use: (record: RecordIndex, location: LocationIndex) => void) => {
    for (const location of threads) {
      for (let record = records.first[location]; record < records.first[location + 1]; record++)
        if (records.kind.get(record) === kind) use(record, location);
    }
  };
  const wanted = new Set<number>();
  forEachRecord(RecordKind.flowEnd, (end) => wanted.add(records.id.get(end)));
  if (wanted.size === 0) return;
  const starts = new SourceRecords(records);
  forEachRecord(
    RecordKind.flowStart,
    (start) => wanted.has(records.id.get(start)) && starts.add(records.id.get(start), start),
  );
  forEachRecord(RecordKind.flowEnd, (end, location) => {
    const time = records.time.get(end);
    const start = starts.find(records.id.get(end), time);
    if (start === NONE) return;
    found.add(
      'flow',
      locationOfRow(records, start),
      records.time.get(start),
      location,
      time,
      idleSince(pages, location, time),
    );
  });
}
