import { defineLayer } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { threadingLayer } from '../threading/threading-layer';
import { waitsLayer } from '../waits/waits-layer';
import { measureTasks, type TaskMeasures } from './task-measures';
import { problemsOf, type TaskProblem, type TaskStatistics } from './task-problems';
import { taskStatistics } from './task-statistics';

export interface Tasks {
  /** Why the trace shows no tasks, or null if it does. */
  unavailable: string | null;
  /** The parallel regions with explicit tasks, longest first. */
  regions: (TaskStatistics & { problems: TaskProblem[] })[];
}

const needs = { communication: communicationLayer, threading: threadingLayer, waits: waitsLayer };

export const taskMeasuresLayer = defineLayer({
  name: 'taskMeasures',
  needs,
  compute: ({ trace, communication, threading, waits }): TaskMeasures =>
    measureTasks(trace, communication, threading, waits),
});

export const tasksLayer = defineLayer({
  name: 'tasks',
  needs: { ...needs, measures: taskMeasuresLayer },
  stored: true,
  compute({ trace, communication, threading, waits, measures }): Tasks {
    const regions = taskStatistics(trace, communication, threading, waits, measures)
      .map((statistics) => ({ ...statistics, problems: problemsOf(statistics) }))
      .sort((a, b) => b.threadSeconds - a.threadSeconds);
    return { unavailable: regions.length > 0 ? null : 'The trace records no OpenMP task instances.', regions };
  },
});
