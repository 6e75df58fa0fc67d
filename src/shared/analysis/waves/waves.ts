import type { LocationIndex, Rank, RegionIndex, Ticks } from '../../trace/definitions';
import type { Table } from '../../trace/table';

/** A one-off delay, and the waiting that it caused. Durations are ticks. */
export interface Disturbance {
  rank: Rank;
  location: LocationIndex;
  /** The function or MPI call that grew, or NONE. */
  region: RegionIndex;
  /** The interval that holds the delay. */
  start: Ticks;
  end: Ticks;
  amplitude: number;
  /** In point-to-point calls, and in the collective that ended it. */
  waiting: number;
  collectiveWaiting: number;
}

/**
 * Where and when a wave first made each rank wait, in order of arrival. `from` is the row of the rank that passed
 * it on, or NONE if that was the origin. `charge` is the length of that first wait.
 */
export const frontSchema = {
  rank: 'i32',
  location: 'i32',
  time: 'time',
  charge: 'f64',
  hop: 'i32',
  from: 'i32',
} as const;

export interface Wave extends Disturbance {
  front: Table<typeof frontSchema>;
  hopsPerSecond: number;
  /** Null unless the ranks form a chain or a ring. */
  ranksPerSecond: number | null;
  decayPerHop: number;
}

export interface Waves {
  /** Why the trace cannot show waves, or null if it can. */
  unavailable: string | null;
  /** Both are costliest first. */
  waves: Wave[];
  disturbances: Disturbance[];
  /** The parts of waits that are charged to a wave, sorted by `wait`, a row of `waits`. */
  charges: Table<{ wait: 'i32'; wave: 'i32'; ticks: 'f64' }>;
}
