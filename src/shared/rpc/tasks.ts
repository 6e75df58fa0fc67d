import { figureTasks } from '../figures/figure-task';
import { compareTasks } from '../query/compare';
import { modelTasks } from '../query/models';
import { simulationTasks } from '../query/simulation';
import type { Task } from '../query/task';

export const tasks = { ...compareTasks, ...simulationTasks, ...modelTasks, ...figureTasks };

export type TaskName = keyof typeof tasks;
export type TaskParameters<Name extends TaskName> =
  (typeof tasks)[Name] extends Task<infer Parameters, unknown> ? Parameters : never;
export type TaskResult<Name extends TaskName> =
  (typeof tasks)[Name] extends Task<never, infer Result> ? Awaited<Result> : never;
