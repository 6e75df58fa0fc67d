import { allocateTable, type BufferType, type Table } from './table';

/**
 * A location's calls are a walk through the call tree. Each step is one enter (to a child) or one leave (to the
 * parent), and the location is in `path[i]` from `time[i]` to `time[i + 1]`:
 *
 *     main ───────────────────      time   0     0     2        7     9
 *          solve ──────             path   root  main  solve    main  root
 *     0    2           7     9
 *
 * Steps come in pages. Row 0 of a page repeats the last row of the page before, so it is a state, not a step.
 * `partial` marks the enter of a call that resumes, and the leave of one that is suspended or never finished.
 */
export const stepSchema = { time: 'time', path: 'i32', partial: 'u8' } as const;

export type Steps = Table<typeof stepSchema>;

export const STEPS_PER_PAGE = 4096;

export function allocateSteps(Buffer?: BufferType): Steps {
  return allocateTable(stepSchema, STEPS_PER_PAGE + 1, Buffer);
}

/** Children come after their parents in the call tree, so the direction of a step shows in the indexes. */
export function isEnter(steps: Steps, row: number): boolean {
  return steps.path[row] > steps.path[row - 1];
}
