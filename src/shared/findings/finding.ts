import type { Scenario } from '../simulation/replay/scenario';
import type { PathIndex } from '../trace/call-tree';
import type { LocationIndex, RankNumber, RegionIndex } from '../trace/definitions';

export type FindingKind =
  | 'caveat'
  | 'healthy'
  | 'serialRun'
  | 'undecided'
  | 'wave'
  | 'delay'
  | 'pipeline'
  | 'imbalance'
  | 'serialWork'
  | 'movingLoad'
  | 'slowNode'
  | 'groupSizes'
  | 'busyMaster'
  | 'exchangeOrder'
  | 'lateReceiver'
  | 'barrier'
  | 'smallMessages'
  | 'noiseAmplified'
  | 'noise'
  | 'slowCall'
  | 'contention'
  | 'input'
  | 'launches'
  | 'hostCode'
  | 'hostSync'
  | 'idleDevice'
  | 'exposedCommunication'
  | 'exposedCopies'
  | 'slowRank'
  | 'lateRanks'
  | 'kernels'
  | 'tasks'
  | 'wrongOrder'
  | 'serialCode'
  | 'lateThreads'
  | 'runtimeCalls'
  | 'desynchronisation'
  | 'waiting'
  | 'inefficiency'
  | 'allFixes'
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
  /** All the ranks at fault, ascending. `rank` and `location` are set only if there is one. */
  ranks: RankNumber[] | null;
  location: LocationIndex | null;
  region: string | null;
  regionIndex: RegionIndex | null;
  /** Where the function is defined, if the trace says. */
  file: string | null;
  line: number | null;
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
  /** Findings come in this order. Those about the run are ranked by their saving. */
  section: 'caveat' | 'run' | 'summary' | 'startupAndShutdown';
  title: string;
  message: string;
  advice: string | null;
  /** The seconds that it concerns, summed over ranks and threads, so not lost runtime. Null for none. */
  cost: number | null;
  /** `cost` against the time of all ranks and threads between MPI_Init and MPI_Finalize. */
  share: number | null;
  subject: Subject;
  evidence: Evidence;
  /** Null if there is no fix to try, or if the trace cannot tell what it would gain. */
  saving: Saving | null;
  /** The titles of other findings that go away with this one. */
  symptoms: string[];
}

/** What a rule has to say. `cost` is in ticks. */
export type Observation = Pick<Finding, 'kind' | 'title' | 'message' | 'evidence'> & {
  advice?: string;
  cost?: number;
  subject?: Partial<Subject>;
};

/** What costs less than this share of the runtime, or of all threads' time, is not worth a user's attention. */
export const NOTABLE = 0.03;

export const SUMS_ARE_NOT_RUNTIME =
  'Times "in all" are summed over ranks and threads. They are not the runtime that a fix would save.';

export const mentionsSums = (findings: Finding[]) => findings.some(({ message }) => message.includes(' in all ('));

export const NO_TIMELINE = 'A profile has no timeline, so it cannot show who waited for whom.';

/** What a fix would gain. */
export interface Saving {
  /** Of runtime, against the unchanged replay. */
  seconds: number;
  share: number;
  /** Where other findings hide this one: the seconds that it gains once they are fixed. Otherwise null. */
  secondsAfterOthers: number | null;
  /** What was changed, as the start of a sentence. */
  change: string;
  /** The change cannot be made in full, so the real gain is less. */
  isUpperBound: boolean;
  /** The run is large, and was not replayed as a whole. */
  isSampled: boolean;
  /** What the figure rests on, in a sentence. Null if the whole run was replayed. */
  basis: string | null;
  /** Missing if the changed run cannot be shown. Reports leave it out, since it is in ticks. */
  scenario?: Scenario;
}
