import type { PathIndex } from '../../trace/call-tree';
import type { LocationIndex, Rank, RankNumber, RegionIndex, TimeRange } from '../../trace/definitions';
import type { Machine } from '../machine';
import type { Noise } from '../noise';

/** A delay that the wave analysis found: `ticks` too many within the range, most of them in `region`. */
export interface FoundDelay extends TimeRange {
  location: LocationIndex;
  region: RegionIndex;
  ticks: number;
}

/** A function by its name, with all that it calls, or just these call paths. `true` is the whole program. */
export type Code = string | { paths: PathIndex[] } | true;

/** A function whose speed depends on how many ranks of a memory domain run it at once. */
export interface MemoryBound {
  region: string;
  /** How many cores together draw the whole bandwidth. It need not be whole. */
  saturatingCores: number;
  /** If missing, those of the first node. */
  ranksPerDomain?: number;
}

/** Takes away a difference between the times that the members of a pool spend in some code. */
export interface Levelling {
  code: Code;
  pools: LocationIndex[][];
  /** Only the rounds that lead up to one of these calls, as in `Rounds.callOfSite`. */
  before?: PathIndex[];
  /**
   * `steady`: what a member has too much or too little over the whole run goes to the others, or comes from them.
   * `all`: in every round, each member takes the mean of that round.
   * `spikes`: no member takes longer than it usually does.
   * `slowness`: in no round do the members in `ranks` take longer than the mean of the others.
   */
  differences: 'steady' | 'all' | 'spikes' | 'slowness';
  ranks?: Rank[];
}

/** How a replay differs from the measured run. */
export interface Scenario {
  /** Fitted to the trace if missing. */
  network?: Machine | 'ideal';
  /** The factor multiplies the time of some code. With `ranks` or `on` it holds only there, and spares calls that wait. */
  scale?: { region: Code; factor: number; ranks?: Rank[]; on?: 'host' }[];
  /** All ranks, and all threads of a team, spend the same time in this code. */
  balance?: Code;
  /** In this order, after `scale`. */
  level?: Levelling[];
  /** Each piece of this code always takes its mean time on that thread. */
  removeNoise?: Code;
  memoryBound?: MemoryBound;
  addNoise?: Noise;
  /** `at` is seconds from the start of the trace. */
  addDelays?: { rank: RankNumber; at: number; seconds: number }[];
  removeDelays?: FoundDelay[];
  /** Calls at these paths wait for nobody and cost nothing, except the first and then each `keepEvery`th. */
  skipWaits?: { paths: PathIndex[]; ranks?: Rank[]; keepEvery?: number }[];
  /** Calls at these paths that follow each other within `longestPause` ticks wait together, after the last of them. */
  deferWaits?: { paths: PathIndex[]; longestPause: number }[];
  /** The work between the messages that these paths receive, and those messages, are cut into so many parts. */
  splitBlocks?: { paths: PathIndex[]; parts: number }[];
}

/** All the changes at once. Of those that are no lists, the last one holds. */
export function combined(scenarios: Scenario[]): Scenario {
  const all: Record<string, unknown> = {};
  for (const [key, value] of scenarios.flatMap(Object.entries))
    all[key] = Array.isArray(value) ? [...((all[key] as unknown[]) ?? []), ...value] : (value ?? all[key]);
  return all;
}

/** Whether every call still ends after what it needs. Only then can the replayed run be written as a trace. */
export const keepsDependencies = ({ skipWaits, deferWaits, splitBlocks }: Scenario) =>
  !(skipWaits || deferWaits || splitBlocks);
