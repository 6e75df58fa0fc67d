import type { DelayCosts } from '../../analysis/delays/delay-costs';
import { delayCostsLayer } from '../../analysis/delays/delay-costs-layer';
import { defineQuery } from '../../analysis/layer';
import { type WaitPattern, type Waits, waitPatterns } from '../../analysis/waits/waits';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import type { Trace } from '../../index/trace';
import type { Rank, RegionIndex } from '../../trace/definitions';
import { regionName, startupPaths } from './code-names';

/** Costs are seconds of waiting, summed over locations. */
export interface DelayCause {
  /** The rank whose delays cost most, where causes are by function alone. */
  rank: Rank;
  region: string;
  /** NONE for time outside any function. */
  regionIndex: RegionIndex;
  /** Whether it lies inside MPI_Init. */
  startup: boolean;
  shortTerm: number;
  longTerm: number;
  /** The row of `waits` through which it cost most. */
  wait: number;
}

export interface PatternCosts {
  pattern: WaitPattern;
  seconds: number;
  /** Each pair adds up to `seconds`. */
  direct: number;
  indirect: number;
  propagating: number;
  terminal: number;
}

export interface DelayReport {
  /** The waiting that all causes and `unattributed` add up to. `startup` is the part caused inside MPI_Init. */
  explained: number;
  unattributed: number;
  startup: number;
  /** The waiting in MPI_Finalize, which is left out of everything else. */
  shutdown: number;
  /** Costliest first. `omitted` sums those past the limit. */
  causes: DelayCause[];
  omitted: { count: number; seconds: number };
  patterns: PatternCosts[];
}

export interface DelayParameters {
  by?: 'rankAndFunction' | 'function';
  limit?: number;
}

const costOf = ({ shortTerm, longTerm }: DelayCause) => shortTerm + longTerm;
const totalOf = (causes: DelayCause[]) => causes.reduce((sum, cause) => sum + costOf(cause), 0);

function listCauses(trace: Trace, { causes }: DelayCosts, byRank: boolean): DelayCause[] {
  const { locations, regions } = trace.definitions;
  const startup = startupPaths(trace, trace.callTree);
  const merged = new Map<number, { cause: DelayCause; most: number }>();
  for (let row = 0; row < causes.length; row++) {
    const { rank } = locations[causes.location[row]];
    const regionIndex = trace.callTree.region[causes.path[row]];
    const inInit = startup[causes.path[row]];
    const key = ((byRank ? rank : 0) * (regions.length + 1) + regionIndex + 1) * 2 + inInit;
    const entry = merged.get(key) ?? {
      cause: {
        rank,
        region: regionName(trace, regionIndex),
        regionIndex,
        startup: inInit === 1,
        shortTerm: 0,
        longTerm: 0,
        wait: causes.wait[row],
      },
      most: 0,
    };
    merged.set(key, entry);
    entry.cause.shortTerm += trace.seconds(causes.shortTerm[row]);
    entry.cause.longTerm += trace.seconds(causes.longTerm[row]);
    if (causes.ticksOfWait[row] <= entry.most) continue;
    entry.most = causes.ticksOfWait[row];
    entry.cause.rank = rank;
    entry.cause.wait = causes.wait[row];
  }
  return Array.from(merged.values(), ({ cause }) => cause).sort((a, b) => costOf(b) - costOf(a));
}

function listPatterns(trace: Trace, waits: Waits, { indirectShare, propagatingShare }: DelayCosts): PatternCosts[] {
  const [all, indirect, propagating] = [0, 1, 2].map(() => new Float64Array(waitPatterns.length));
  for (let wait = 0; wait < waits.length; wait++) {
    const ticks = waits.end[wait] - waits.start[wait];
    all[waits.pattern[wait]] += ticks;
    indirect[waits.pattern[wait]] += ticks * indirectShare[wait];
    propagating[waits.pattern[wait]] += ticks * propagatingShare[wait];
  }
  return waitPatterns
    .map((pattern, index) => ({
      pattern,
      seconds: trace.seconds(all[index]),
      direct: trace.seconds(all[index] - indirect[index]),
      indirect: trace.seconds(indirect[index]),
      propagating: trace.seconds(propagating[index]),
      terminal: trace.seconds(all[index] - propagating[index]),
    }))
    .filter(({ pattern, seconds }) => seconds > 0 && pattern !== 'waitAtFinalize')
    .sort((a, b) => b.seconds - a.seconds);
}

export const delayCosts = defineQuery({
  needs: { costs: delayCostsLayer, waits: waitsLayer },
  run({ trace, costs, waits }, { by = 'rankAndFunction', limit = Infinity }: DelayParameters): DelayReport {
    const causes = listCauses(trace, costs, by === 'rankAndFunction');
    const omitted = causes.slice(limit);
    return {
      explained: trace.seconds(costs.explained),
      unattributed: trace.seconds(costs.unattributed),
      startup: totalOf(causes.filter(({ startup }) => startup)),
      shutdown: trace.seconds(costs.shutdown),
      causes: causes.slice(0, limit),
      omitted: { count: omitted.length, seconds: totalOf(omitted) },
      patterns: listPatterns(trace, waits, costs),
    };
  },
});
