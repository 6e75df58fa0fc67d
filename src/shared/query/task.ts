import type { Input, Needs } from '../analysis/layer';

/** Like a query, but about any number of traces: two to compare, a series to model, or none to simulate. */
export interface Task<Parameters, Result, N extends Needs = Needs> {
  /** Of each trace. */
  needs: N;
  argumentOf?(parameters: Parameters): number;
  run(inputs: Input<N>[], parameters: Parameters): Result;
}

export function defineTask<Parameters, Result, N extends Needs>(
  task: Task<Parameters, Result, N>,
): Task<Parameters, Result> {
  return task as Task<Parameters, Result>;
}
