import type { LocationIndex, Ticks, TimeRange } from '../../trace/definitions';
import { RecordKind } from '../../trace/tables';
import { dependencyKinds } from '../dependencies/dependencies';
import type { Waits } from '../waits/waits';
import type { IntervalInput } from './intervals';

const FORK = dependencyKinds.indexOf('fork');

/** The ranges in which a process's main thread ran alone, while its workers had nothing to do. */
export interface SerialPhases {
  master: LocationIndex;
  workers: number;
  ranges: TimeRange[];
}

export function serialPhases({ trace, communication: { records }, dependencies }: IntervalInput): SerialPhases[] {
  const { processes, locations } = trace.definitions;
  const isWorker = (location: LocationIndex) =>
    locations[location].kind === 'thread' &&
    dependencies.kind.subarray(dependencies.first[location], dependencies.first[location + 1]).includes(FORK);
  return processes.flatMap(({ firstLocation: master, locationCount }) => {
    let workers = 0;
    for (let thread = 1; thread < locationCount; thread++) if (isWorker(master + thread)) workers++;
    if (workers === 0) return [];
    const ranges: TimeRange[] = [];
    let [from, depth] = [-Infinity, 0];
    for (let row = records.first[master]; row < records.first[master + 1]; row++) {
      if (records.kind.get(row) === RecordKind.fork && depth++ === 0) ranges.push({ from, to: records.time.get(row) });
      if (records.kind.get(row) === RecordKind.join && depth > 0 && --depth === 0) from = records.time.get(row);
    }
    if (depth === 0) ranges.push({ from, to: Infinity });
    return [{ master, workers, ranges }];
  });
}

/** By row of `waits`: how many workers were idle while their master waited. */
export function idleWorkers({ length, first, start }: Waits, serial: SerialPhases[]): Int32Array {
  const idle = new Int32Array(length);
  for (const { master, workers, ranges } of serial) {
    const rowAt = (time: Ticks) => start.firstAtLeast(time, first[master], first[master + 1]);
    for (const { from, to } of ranges) idle.fill(workers, rowAt(from), rowAt(to));
  }
  return idle;
}
