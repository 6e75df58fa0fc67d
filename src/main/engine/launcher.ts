import { isatty } from 'node:tty';

/** This process's place among those that a cluster's launcher started. Not every launcher tells how many they are. */
export interface Launch {
  task: number;
}

/** Innermost launcher first. A batch script has SLURM_PROCID too, but only a step of `srun` has the step's count. */
const launchers = [
  { rank: 'OMPI_COMM_WORLD_RANK', count: 'OMPI_COMM_WORLD_SIZE' },
  { rank: 'PMI_RANK', count: 'PMI_SIZE' },
  { rank: 'PALS_RANKID' },
  { rank: 'PMIX_RANK' },
  { rank: 'SLURM_PROCID', count: 'SLURM_STEP_NUM_TASKS' },
];

/** Null if this process is known to be alone. */
export function launchOf(environment: NodeJS.ProcessEnv, hasTerminal = isatty(0)): Launch | null {
  // A command typed in `srun --pty bash` inherits the shell's place. The tasks of an `srun` typed there have no terminal.
  if (environment.SLURM_PTY_PORT && hasTerminal) return null;
  const launcher = launchers.find(({ rank, count }) => environment[rank] && (!count || environment[count]));
  if (!launcher || (launcher.count && Number(environment[launcher.count]) <= 1)) return null;
  return { task: Number(environment[launcher.rank]) || 0 };
}
