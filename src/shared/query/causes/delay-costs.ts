import type { DelayCosts, WaitingTotals } from '../../analysis/delays/delay-costs';
import { delayCostsLayer } from '../../analysis/delays/delay-costs-layer';
import { defineQuery } from '../../analysis/layer';
import { groupByKey } from '../../analysis/matching/rows';
import type { Support } from '../../analysis/waits/support';
import { waitTotalsLayer } from '../../analysis/waits/totals-layer';
import type { WaitIndex } from '../../analysis/waits/waits';
import { Pattern, type WaitPattern, waitPatterns } from '../../analysis/waits/waits';
import { sumOf } from '../../base/lists';
import { withoutResidue } from '../../base/numbers';
import { quantileInPlace } from '../../base/statistics';
import type { Trace } from '../../index/trace';
import { NONE, type RankNumber, type RegionIndex } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';
import { GrowingTable, type Table } from '../../trace/table';
import { caveatOf } from './caveat';
import { regionName, startupPaths } from './code-names';

/** Costs are seconds of waiting, summed over locations. */
export interface DelayCause {
  /** The rank whose delays cost most, where causes are by function alone. */
  rank: RankNumber;
  region: string;
  /** NONE for time outside any function. */
  regionIndex: RegionIndex;
  /** Whether it lies inside MPI_Init. */
  startup: boolean;
  shortTerm: number;
  longTerm: number;
  /** Not waiting, so apart from the above: how long it left OpenMP workers idle. */
  idleThreads: number;
  /** The row of `waits` through which it cost most, or NONE if it only left workers idle. */
  wait: WaitIndex;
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
  /** Why the trace cannot give costs, and why those that it gives may be too low. Each is null if there is no reason. */
  unavailable: string | null;
  caveat: string | null;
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

const mergedSchema = { shortTerm: 'f64', longTerm: 'f64', idleThreads: 'f64', costliest: 'i32' } as const;

/** Sums the layer's rows by function, and by rank if asked. `costliest` is the row with the costliest single wait. */
function mergeCauses(
  trace: Trace,
  { causes }: DelayCosts,
  startup: Uint8Array,
  byRank: boolean,
): Table<typeof mergedSchema> {
  const { locations, regions } = trace.definitions;
  const rankOf = Int32Array.from(locations, ({ rank }) => (byRank ? rank : 0));
  const groups = groupByKey(causes.length, locations.length, (row) => rankOf[causes.location[row]]);
  const merged = new GrowingTable(mergedSchema, byRank ? causes.length : undefined);
  const mergedOfCode = new Int32Array(2 * (regions.length + 1)).fill(NONE);
  for (let rank = 0; rank < locations.length; rank++) {
    const firstOfRank = merged.length;
    for (const row of groups.rows.subarray(groups.first[rank], groups.first[rank + 1])) {
      const code = 2 * (trace.callTree.region[causes.path[row]] + 1) + startup[causes.path[row]];
      const isNew = mergedOfCode[code] < firstOfRank;
      if (isNew) mergedOfCode[code] = merged.add();
      const at = mergedOfCode[code];
      const { shortTerm, longTerm, idleThreads, costliest } = merged.rows;
      shortTerm[at] += causes.shortTerm[row];
      longTerm[at] += causes.longTerm[row];
      idleThreads[at] += causes.idleThreads[row];
      if (isNew || causes.ticksOfWait[row] > causes.ticksOfWait[costliest[at]]) costliest[at] = row;
    }
  }
  return merged.view();
}

/** There may be millions of causes, so only those within the limit become objects. */
function listCauses(trace: Trace, costs: DelayCosts, { by, limit = Infinity }: DelayParameters) {
  const { causes } = costs;
  const startup = startupPaths(trace, trace.callTree);
  const { length, shortTerm, longTerm, idleThreads, costliest } = mergeCauses(trace, costs, startup, by !== 'function');
  const cost = shortTerm.subarray(0, length).map((short, at) => short + longTerm[at]);
  const least = limit < length ? quantileInPlace(cost.slice(), 1 - limit / length) : -Infinity;
  const listed: number[] = [];
  let [inInit, left] = [0, 0];
  for (let at = 0; at < length; at++) {
    if (cost[at] >= least) listed.push(at);
    else left += cost[at];
    inInit += cost[at] * startup[causes.path[costliest[at]]];
  }
  for (const at of listed
    .sort((a, b) => cost[b] - cost[a] || idleThreads[b] - idleThreads[a])
    .splice(Math.min(limit, length)))
    left += cost[at];
  return {
    startup: trace.seconds(inInit),
    omitted: { count: length - listed.length, seconds: trace.seconds(left) },
    causes: listed.map((at): DelayCause => {
      const row = costliest[at];
      const regionIndex = trace.callTree.region[causes.path[row]];
      return {
        rank: rankNumber(trace.definitions, trace.definitions.locations[causes.location[row]].rank),
        region: regionName(trace, regionIndex),
        regionIndex,
        startup: startup[causes.path[row]] === 1,
        shortTerm: trace.seconds(shortTerm[at]),
        longTerm: trace.seconds(longTerm[at]),
        idleThreads: trace.seconds(idleThreads[at]),
        wait: causes.wait[row],
      };
    }),
  };
}

function listPatterns(trace: Trace, { all, indirect, propagating }: WaitingTotals): PatternCosts[] {
  return waitPatterns
    .map((pattern, index) => ({
      pattern,
      seconds: trace.seconds(all[index]),
      direct: trace.seconds(withoutResidue(all[index] - indirect[index], all[index])),
      indirect: trace.seconds(indirect[index]),
      propagating: trace.seconds(propagating[index]),
      terminal: trace.seconds(withoutResidue(all[index] - propagating[index], all[index])),
    }))
    .filter(({ pattern, seconds }) => seconds > 0 && pattern !== 'waitAtFinalize')
    .sort((a, b) => b.seconds - a.seconds);
}

function reasonForNone(trace: Trace, support: Support): string | null {
  const recordsNone = waitPatterns.every((pattern) => support.unavailable[pattern]);
  return (
    caveatOf(trace, support) ??
    (recordsNone ? 'The trace records no communication or synchronisation between threads.' : null)
  );
}

export const delayCosts = defineQuery({
  needs: { costs: delayCostsLayer, totals: waitTotalsLayer },
  run({ trace, costs, totals }, parameters: DelayParameters): DelayReport {
    const { all, unattributed } = costs.totals;
    const explained = sumOf(all) - all[Pattern.waitAtFinalize];
    return {
      unavailable: explained > 0 ? null : reasonForNone(trace, totals),
      caveat: caveatOf(trace, totals),
      explained: trace.seconds(explained),
      unattributed: trace.seconds(withoutResidue(sumOf(unattributed), explained)),
      shutdown: trace.seconds(all[Pattern.waitAtFinalize]),
      ...listCauses(trace, costs, parameters),
      patterns: listPatterns(trace, costs.totals),
    };
  },
});
