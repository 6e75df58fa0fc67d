import type { PathIndex } from '../../trace/call-tree';
import type { LocationIndex, RankNumber, RegionIndex, TimeRange } from '../../trace/definitions';
import type { Machine } from '../machine';
import type { Noise } from '../noise';

/** A delay that the wave analysis found: `ticks` too many within the range, most of them in `region`. */
export interface FoundDelay extends TimeRange {
  location: LocationIndex;
  region: RegionIndex;
  ticks: number;
}

/** A function by its name or one call path, with all that it calls. `true` is the whole program. */
export type Code = string | { path: PathIndex } | true;

/** A function whose speed depends on how many ranks of a memory domain run it at once. */
export interface MemoryBound {
  region: string;
  /** How many cores together draw the whole bandwidth. It need not be whole. */
  saturatingCores: number;
  /** If missing, those of the first node. */
  ranksPerDomain?: number;
}

/** How a replay differs from the measured run. */
export interface Scenario {
  /** Fitted to the trace if missing. */
  network?: Machine | 'ideal';
  /** The factor multiplies the time of a function and of all that it calls. */
  scale?: { region: string; factor: number }[];
  /** All threads spend the same time in this code. */
  balance?: Code;
  /** Each piece of this code always takes its mean time on that thread. */
  removeNoise?: Code;
  memoryBound?: MemoryBound;
  addNoise?: Noise;
  /** `at` is seconds from the start of the trace. */
  addDelays?: { rank: RankNumber; at: number; seconds: number }[];
  removeDelays?: FoundDelay[];
}
