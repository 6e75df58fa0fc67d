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
  /** In point-to-point calls, and in collectives. */
  waiting: number;
  collectiveWaiting: number;
}

export const costOf = (delay: Disturbance) => delay.waiting + delay.collectiveWaiting;

/** When the delayed rank would have gone on, and so began to be late. */
export const onsetOf = ({ start, end, amplitude }: Disturbance): Ticks => Math.max(start, end - amplitude);

/**
 * Where and when a wave first made each rank wait, in order of arrival. `from` is the row of the rank that passed
 * it on, or NONE if that was the origin. `charge` is the wave's part of that first wait, which is row `wait` of
 * `waits` and lasts from `time` to `until`.
 * `lag` is all that the rank was charged. `position` counts ranks from the origin, along a chain or ring.
 */
export const frontSchema = {
  rank: 'i32',
  location: 'i32',
  time: 'time',
  until: 'time',
  charge: 'f64',
  lag: 'f64',
  wait: 'i32',
  hop: 'i32',
  position: 'i32',
  from: 'i32',
} as const;

export type Front = Table<typeof frontSchema>;

export interface Measurement {
  hopsReached: number;
  /** Speed and decay are fitted to the hops up to this one, where the wave is still strong. */
  hopsFitted: number;
  hopsPerSecond: number;
  /** Of the starts of the first waits alone. */
  leadingHopsPerSecond: number;
  /** Null unless the ranks form a chain or a ring. */
  ranksPerSecond: number | null;
  /** Towards higher and lower ranks, where it went two hops that way. */
  ranksPerSecondUp: number | null;
  ranksPerSecondDown: number | null;
  decayPerHop: number;
}

export type Ending = 'boundary' | 'collective' | 'collision' | 'decay' | 'end of run';

export interface Wave extends Disturbance, Measurement {
  front: Front;
  ending: Ending;
  /** In a collision, the origin of the other wave: its own if it met itself on a ring or torus. */
  metRank: Rank | null;
  /** The ranks that it reached against the direction of the messages, through sends that wait for their receive. */
  ranksReachedBackwards: number;
  /** How far the communication pattern carries a delay in one iteration. Ranks are null off a chain or ring. */
  stride: { hops: number; ranks: number | null };
}

export const isWave = (delay: Disturbance): delay is Wave => 'front' in delay;

/** All waiting between ranks before MPI_Finalize, in ticks summed over ranks, by what explains it. */
export interface WaitingKinds {
  waves: number;
  /** Delays that made no wave. */
  delays: number;
  /** Ranks that wait in a row for work to come down a pipeline, and for it to drain. */
  pipeline: number;
  /** Some ranks always have more to do. */
  imbalance: number;
  /** The rest of the waiting in recurring calls. */
  noise: number;
  /** The rest of the waiting in calls that do not recur, such as in set-up. */
  oneOff: number;
  /** The rank with the most work in a typical iteration, if there is any imbalance. */
  slowestRank: Rank | null;
}

export interface Waves {
  /** Why the trace cannot show waves, or null if it can. */
  unavailable: string | null;
  /** Both are costliest first. Only the costliest disturbances are listed. */
  waves: Wave[];
  disturbances: Disturbance[];
  disturbanceCount: number;
  /** The parts of waits that are charged to a wave, sorted by `wait`, a row of `waits`. */
  charges: Table<{ wait: 'i32'; wave: 'i32'; ticks: 'f64' }>;
  /** What the search found out about the run, or null if it is unavailable. */
  background: {
    iteration: number;
    /** The smallest excess that counts as a delay, in the main computation. */
    threshold: number;
    /** How often most ranks were slow together, which is no delay. */
    sharedSlowdowns: number;
    waiting: WaitingKinds;
  } | null;
}
