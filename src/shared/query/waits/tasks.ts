import { defineQuery } from '../../analysis/layer';
import { communicationLayer } from '../../analysis/matching/communication-layer';
import { locationOfRow } from '../../analysis/matching/rows';
import type { Evidence } from '../../analysis/tasks/task-problems';
import { type Tasks, taskMeasuresLayer, tasksLayer } from '../../analysis/tasks/tasks-layer';
import { threadingLayer } from '../../analysis/threading/threading-layer';
import { firstAbove } from '../../base/sorted';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';

export const taskRegions = defineQuery({
  needs: { tasks: tasksLayer },
  run: ({ tasks }, _: Record<string, never>): Tasks => tasks,
});

export interface TaskInstance {
  /** Its number among the tasks of the thread that created it. */
  number: number;
  /** Null if the trace does not hold its creation. */
  created: { location: LocationIndex; time: Ticks } | null;
  /** In time order. There are several if it was suspended. */
  runs: Evidence[];
  runningSeconds: number;
  overheadSeconds: number;
}

/** The explicit task that a thread runs at a time, or null. */
export const taskAt = defineQuery({
  needs: { communication: communicationLayer, threading: threadingLayer, measures: taskMeasuresLayer },
  run(
    { trace, communication: { records }, threading: { tasks, runs }, measures },
    { location, time }: { location: LocationIndex; time: Ticks },
  ): TaskInstance | null {
    const current = firstAbove(runs.start, time, runs.first[location], runs.first[location + 1]) - 1;
    if (current < runs.first[location] || time >= runs.end[current]) return null;
    const task = runs.task[current];
    const own: Evidence[] = [];
    for (let run = runs.task.indexOf(task); run !== NONE; run = runs.task.indexOf(task, run + 1))
      own.push({ location: locationOfRow(runs, run), from: runs.start[run], to: runs.end[run] });
    const create = tasks.create[task];
    return {
      number: records.id.get(runs.record[current]),
      created: create === NONE ? null : { location: locationOfRow(records, create), time: records.time.get(create) },
      runs: own.sort((a, b) => a.from - b.from),
      runningSeconds: trace.seconds(measures.running[task]),
      overheadSeconds: trace.seconds(measures.overhead[task]),
    };
  },
});
