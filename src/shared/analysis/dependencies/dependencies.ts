import type { LocatedTable } from '../../trace/table';

/** The values of `dependencies.kind`. */
export const dependencyKinds = [
  'fork',
  'join',
  'threadCreate',
  'task',
  'launch',
  'flow',
  /** An activity on a device follows another. */
  'stream',
  /** The same on a rank whose host is not traced. The gap between the two went to waiting that is not traced either. */
  'order',
  /** The host's call needs an activity to have ended: an earlier one, or its own copy. */
  'sync',
  'copy',
  /** A thread gives work to a helper, such as a backward pass or a collective, and later waits for it. */
  'handOff',
  'handBack',
  /** A thread waits for a message between its calls. */
  'message',
] as const;

export type DependencyKind = (typeof dependencyKinds)[number];

/**
 * What began at `time` on a location could not begin before what `sourceLocation` did at `sourceTime`. Unlike a wait,
 * it is there also when the source came early. A location's rows are in time order. It had nothing to do from `idleFrom`, so the source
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

/** A row of `dependencies`. */
export type DependencyIndex = number;

const SYNC = dependencyKinds.indexOf('sync');

/** A sync that held the host up is a wait, and is followed as that. */
export function heldUp(dependencies: Dependencies, row: DependencyIndex): boolean {
  const { kind, sourceTime, time, idleFrom } = dependencies;
  return Math.min(sourceTime[row], time[row]) > idleFrom[row] && kind[row] !== SYNC;
}
