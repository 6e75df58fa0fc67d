import type { Scenario } from '../simulation/replay/scenario';
import type { PathIndex } from '../trace/call-tree';
import type { LocationIndex, RankNumber, RegionIndex } from '../trace/definitions';

export type FindingKind =
  | 'caveat'
  | 'healthy'
  | 'serialRun'
  | 'wave'
  | 'delay'
  | 'pipeline'
  | 'imbalance'
  | 'noise'
  | 'slowCall'
  | 'contention'
  | 'deviceWait'
  | 'tasks'
  | 'wrongOrder'
  | 'serialCode'
  | 'runtimeCalls'
  | 'desynchronisation'
  | 'inefficiency'
  | 'startup'
  | 'shutdown';

/** In seconds from the start of the trace. */
export interface Interval {
  from: number;
  to: number;
}

/** What would have to change for the finding to go away. */
export interface Subject {
  /** Null where it concerns all ranks, or no one function, or the whole run. */
  rank: RankNumber | null;
  location: LocationIndex | null;
  region: string | null;
  regionIndex: RegionIndex | null;
  /** Where the function is called from, if that matters. */
  path: PathIndex | null;
  interval: Interval | null;
  /** The seconds by which the subject took too long, where that is one number. */
  excess: number | null;
}

/** Where to look. */
export interface Evidence {
  range?: Interval;
  location?: LocationIndex;
  /** To select: a wave by its index, or a call of `location`. */
  wave?: number;
  call?: { time: number; depth: number };
  panel?: string;
}

export interface Finding {
  kind: FindingKind;
  /** Findings come in this order. Those about the run are costliest first. */
  section: 'caveat' | 'run' | 'startupAndShutdown';
  title: string;
  message: string;
  advice: string | null;
  /** The seconds that it concerns, summed over ranks and threads, so not lost runtime. Null for none. */
  cost: number | null;
  /** `cost` against the time of all ranks and threads between MPI_Init and MPI_Finalize. */
  share: number | null;
  subject: Subject;
  evidence: Evidence;
  /** The runtime that its removal would save. Missing before the replays, and null if none can remove it. */
  saving?: Saving | null;
}

/** A finding as a rule states it. */
export type Draft = Pick<Finding, 'kind' | 'title' | 'message' | 'evidence'> & {
  advice?: string;
  cost?: number;
  subject?: Partial<Subject>;
};

/** What costs less than this share of all threads' time is not worth a user's attention. */
export const NOTABLE = 0.03;

export const SUMS_ARE_NOT_RUNTIME =
  'Times "in all" are summed over ranks and threads. They are not the runtime that a fix would save.';

export const NO_TIMELINE = 'A profile has no timeline, so it cannot show who waited for whom.';

/** What a replay says of a finding. */
export interface Saving {
  /** Of runtime, against the unchanged replay. */
  seconds: number;
  share: number;
  /** What was changed, as the start of a sentence. */
  change: string;
  /** Reports leave it out, since it is in ticks. */
  scenario?: Scenario;
}
