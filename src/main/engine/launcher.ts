/** This process's place among those that a cluster's launcher started. */
export interface Launch {
  task: number;
  tasks: number;
}

/** Innermost launcher first. A batch script has SLURM_PROCID too, but only a step of `srun` has the step's count. */
const variables = [
  ['OMPI_COMM_WORLD_RANK', 'OMPI_COMM_WORLD_SIZE'],
  ['PMI_RANK', 'PMI_SIZE'],
  ['SLURM_PROCID', 'SLURM_STEP_NUM_TASKS'],
];

/** Null unless this is one of several tasks. */
export function launchOf(environment: NodeJS.ProcessEnv): Launch | null {
  const [task, tasks] =
    variables.find((names) => names.every((name) => environment[name]))?.map((name) => Number(environment[name])) ?? [];
  return tasks > 1 && task < tasks ? { task, tasks } : null;
}
