import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { OpenRequests } from '../../trace/open-requests';
import { GrowingTable, type LocatedTable, type Table } from '../../trace/table';
import { RecordKind } from '../../trace/tables';
import type { Tables } from '../matching/communication';
import { endRow, firstRow, mergedRows } from '../matching/rows';

/** An explicit task. Both columns are rows of `records`, or NONE. */
const taskSchema = { create: 'i32', complete: 'i32' } as const;

/** A stretch in which a thread ran one explicit task. `record` is the switch to it. */
const runSchema = { task: 'i32', record: 'i32', start: 'time', end: 'time' } as const;

export interface TaskInstances {
  tasks: Table<typeof taskSchema>;
  runs: LocatedTable<typeof runSchema>;
}

const isTaskRecord = (kind: number) => kind >= RecordKind.taskCreate && kind <= RecordKind.taskComplete;

export function findTaskInstances(trace: Trace, { records }: Tables): TaskInstances {
  const { processes, locations } = trace.definitions;
  const { kind, subject, peer, id, time } = records;
  const tasks = new GrowingTable(taskSchema);
  const runs = new GrowingTable(runSchema);
  const first = new Int32Array(new SharedArrayBuffer(4 * (locations.length + 1)));
  if (!kind.some(isTaskRecord)) return { tasks: tasks.finish(), runs: { ...runs.finish(), first } };

  // A task's number is unique only among the living tasks of one creator in one team.
  const taskOfRecord = new Int32Array(records.length).fill(NONE);
  for (const process of processes) {
    const living = new Map<number, OpenRequests>();
    const merged = mergedRows(records, time, process);
    for (let from = firstRow(records, process), index = from; index < endRow(records, process); index++) {
      const record = merged ? merged[index - from] : index;
      if (!isTaskRecord(kind.get(record)) || id.get(record) === 0) continue;
      const creator = subject.get(record) * (process.locationCount + 1) + peer.get(record);
      const ofCreator = living.get(creator) ?? new OpenRequests();
      living.set(creator, ofCreator);
      let task = ofCreator.take(id.get(record));
      if (task === NONE) {
        task = tasks.add();
        tasks.rows.create[task] = tasks.rows.complete[task] = NONE;
      }
      taskOfRecord[record] = task;
      if (kind.get(record) === RecordKind.taskCreate) tasks.rows.create[task] = record;
      if (kind.get(record) === RecordKind.taskComplete) tasks.rows.complete[task] = record;
      else ofCreator.put(id.get(record), task);
    }
  }

  const addRuns = (location: LocationIndex) => {
    const end = records.first[location + 1];
    let run = NONE;
    for (let record = records.first[location]; record < end; record++) {
      if (kind.get(record) !== RecordKind.taskSwitch && kind.get(record) !== RecordKind.taskComplete) continue;
      if (run !== NONE) runs.rows.end[run] = time.get(record);
      run = kind.get(record) === RecordKind.taskSwitch && taskOfRecord[record] !== NONE ? runs.add() : NONE;
      if (run === NONE) continue;
      runs.rows.task[run] = taskOfRecord[record];
      runs.rows.record[run] = record;
      runs.rows.start[run] = time.get(record);
    }
    if (run !== NONE) runs.rows.end[run] = Math.max(time.get(end - 1), trace.rangeOf(location)?.to ?? -Infinity);
    first[location + 1] = runs.length;
  };
  for (const location of locations.keys()) addRuns(location);
  return { tasks: tasks.finish(SharedArrayBuffer), runs: { ...runs.finish(SharedArrayBuffer), first } };
}
