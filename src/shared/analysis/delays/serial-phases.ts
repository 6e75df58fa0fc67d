import { firstAbove } from '../../base/sorted';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import { RecordKind } from '../../trace/tables';
import { dependencyKinds } from '../dependencies/dependencies';
import type { Part } from '../parts';
import type { IntervalInput } from './intervals';

const FORK = dependencyKinds.indexOf('fork');

/** The ranges in which a process's main thread ran alone, while its workers had nothing to do. */
export interface SerialPhases {
  master: LocationIndex;
  workers: number;
  from: Ticks[];
  to: Ticks[];
}

export function serialPhases(
  { trace, communication: { records }, dependencies }: IntervalInput,
  { processes }: Part,
): SerialPhases[] {
  const { locations } = trace.definitions;
  const isWorker = (location: LocationIndex) =>
    locations[location].kind === 'thread' &&
    dependencies.kind.subarray(dependencies.first[location], dependencies.first[location + 1]).includes(FORK);
  return processes.flatMap(({ firstLocation: master, locationCount }) => {
    let workers = 0;
    for (let thread = 1; thread < locationCount; thread++) if (isWorker(master + thread)) workers++;
    if (workers === 0) return [];
    const [from, to]: Ticks[][] = [[-Infinity], []];
    for (let row = records.first[master], depth = 0; row < records.first[master + 1]; row++) {
      if (records.kind.get(row) === RecordKind.fork && depth++ === 0) to.push(records.time.get(row));
      if (records.kind.get(row) === RecordKind.join && depth > 0 && --depth === 0) from.push(records.time.get(row));
    }
    if (to.length < from.length) to.push(Infinity);
    return [{ master, workers, from, to }];
  });
}

/** How many workers were idle at a time. */
export function idleWorkersAt({ workers, from, to }: SerialPhases, time: Ticks): number {
  return time < to[firstAbove(from, time) - 1] ? workers : 0;
}
