import type { LocatedTable } from '../../trace/table';

/** The values of `dependencies.kind`. */
export const dependencyKinds = ['fork', 'join', 'threadCreate', 'task', 'launch', 'flow'] as const;

export type DependencyKind = (typeof dependencyKinds)[number];

/**
 * What began at `time` on a location could not begin before what `sourceLocation` did at `sourceTime`. Unlike a wait,
 * no call blocks on it. A location's rows are in time order. It had nothing to do from `idleFrom`, so the source
 * held it up if `sourceTime` is later than that. `inferred` is 1 if the trace does not name the source.
 */
export const dependencySchema = {
  time: 'time',
  idleFrom: 'time',
  kind: 'u8',
  inferred: 'u8',
  sourceLocation: 'i32',
  sourceTime: 'time',
} as const;

export type Dependencies = LocatedTable<typeof dependencySchema>;

export function heldUp(dependencies: Dependencies, row: number): boolean {
  return Math.min(dependencies.sourceTime[row], dependencies.time[row]) > dependencies.idleFrom[row];
}
