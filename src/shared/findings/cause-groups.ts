import { type WaitPattern, waitPatterns } from '../analysis/waits/waits';
import type { Disturbance } from '../analysis/waves/waves';
import { grouped, maxBy, sumOf } from '../base/lists';
import { type PathIndex, ROOT } from '../trace/call-tree';
import type { LocationIndex } from '../trace/definitions';
import type { Context } from './context';
import { costOf } from './delay-findings';

/** Who waited for whom, which decides what a user can do about it. */
const waitFamilies = ['ranks', 'threads', 'lock', 'device'] as const;
type WaitFamily = (typeof waitFamilies)[number];

const families: Partial<Record<WaitPattern, WaitFamily>> = {
  windowLockContention: 'lock',
  ompCriticalContention: 'lock',
  ompLockContention: 'lock',
  threadLockContention: 'lock',
  ompExplicitBarrier: 'threads',
  ompImplicitBarrier: 'threads',
  ompTaskWait: 'threads',
  threadJoin: 'threads',
  waitForDevice: 'device',
};

/** The waiting that one piece of code caused, in ticks. */
export interface CauseGroup {
  family: WaitFamily;
  /** With all that it calls, except what has a group of its own. */
  path: PathIndex;
  cost: number;
  /** The one path that caused most of it, and how much. */
  main: { path: PathIndex; cost: number };
  /** The fewest locations that caused most of it. */
  culprits: LocationIndex[];
  /** The wait through which it cost most. */
  wait: number;
}

/** A cause must explain this share of all waiting to be named. */
const LEAST_SHARE = 0.1;
export const MOST = 0.8;

/** By row of the delay costs: what is left once start-up and the delays already told are taken out. */
function remainingCosts({ input: { costs, trace, waits, phases } }: Context, told: Disturbance[]): Float64Array {
  const { length, location, path, shortTerm, longTerm, wait } = costs.causes;
  const { regions } = trace.definitions;
  const keyOf = (at: LocationIndex, region: number) => at * (regions.length + 1) + region + 1;
  const keyOfRow = (row: number) => keyOf(location[row], trace.callTree.region[path[row]]);
  const origins = new Map<number, { told: number; all: number }>();
  for (const delay of told) {
    const key = keyOf(delay.location, delay.region);
    origins.set(key, { told: (origins.get(key)?.told ?? 0) + costOf(delay), all: 0 });
  }
  const remaining = new Float64Array(length).map((_, row) => {
    const role = regions[trace.callTree.region[path[row]]]?.role;
    return role === 'init' || waits.end[wait[row]] <= phases.main.from ? 0 : shortTerm[row] + longTerm[row];
  });
  for (let row = 0; row < length; row++) {
    const origin = origins.get(keyOfRow(row));
    if (origin) origin.all += remaining[row];
  }
  return remaining.map((ticks, row) => {
    const origin = origins.get(keyOfRow(row));
    // The two analyses measure a delay differently. What is left of one that mostly explains its function is no news.
    return !origin ? ticks : origin.told >= origin.all / 2 ? 0 : ticks * (1 - origin.told / origin.all);
  });
}

/** Sums by key, largest first. */
function ranked(rows: number[], keyOf: (row: number) => number, cost: Float64Array): [key: number, ticks: number][] {
  const sums = new Map<number, number>();
  for (const row of rows) {
    const key = keyOf(row);
    sums.set(key, (sums.get(key) ?? 0) + cost[row]);
  }
  return [...sums].sort((a, b) => b[1] - a[1]);
}

/**
 * Groups the delay costs along the call tree. A path that explains too little passes its cost up to its caller, so
 * that a solver of a hundred small kernels is one cause, and nothing is counted twice.
 */
export function causeGroups(context: Context, told: Disturbance[]): CauseGroup[] {
  const { costs, trace, waits } = context.input;
  const { causes } = costs;
  const { parent, length: paths } = trace.callTree;
  const cost = remainingCosts(context, told);
  const total = sumOf(cost);
  if (!context.isNotable(Math.min(total, context.waiting.main.ticks))) return [];
  const familyOf = (row: number) => families[waitPatterns[waits.pattern[causes.wait[row]]]] ?? 'ranks';
  const costly: number[] = [];
  for (let row = 0; row < cost.length; row++) if (cost[row] > 0) costly.push(row);
  // One piece of code is one cause, whatever kinds of waiting follow from it.
  const costByFamily = waitFamilies.map(() => new Float64Array(paths));
  const familyOfPath = new Uint8Array(paths);
  for (const row of costly) {
    const path = causes.path[row];
    const family = waitFamilies.indexOf(familyOf(row));
    costByFamily[family][path] += cost[row];
    if (costByFamily[family][path] > costByFamily[familyOfPath[path]][path]) familyOfPath[path] = family;
  }

  return waitFamilies.flatMap((family, index) => {
    const rows = costly.filter((row) => familyOfPath[causes.path[row]] === index);
    if (rows.length === 0) return [];
    const carried = new Float64Array(paths);
    for (const row of rows) carried[causes.path[row]] += cost[row];
    const isNamed = (path: PathIndex) => context.isNotable(carried[path]) && carried[path] >= LEAST_SHARE * total;
    for (let path = paths - 1; path > ROOT; path--) if (!isNamed(path)) carried[parent[path]] += carried[path];
    const owner = new Int32Array(paths);
    for (let path = 1; path < paths; path++) owner[path] = isNamed(path) ? path : owner[parent[path]];

    return [...grouped(rows, (row) => owner[causes.path[row]])].flatMap(([path, own]): CauseGroup[] => {
      if (!isNamed(path)) return [];
      const [[mainPath, mainCost]] = ranked(own, (row) => causes.path[row], cost);
      const culprits: LocationIndex[] = [];
      let explained = 0;
      for (const [location, ticks] of ranked(own, (row) => causes.location[row], cost)) {
        if (explained < MOST * carried[path]) culprits.push(location);
        explained += ticks;
      }
      const weight = (row: number) => (familyOf(row) === family ? Math.min(cost[row], causes.ticksOfWait[row]) : 0);
      const worst = maxBy(own, weight);
      const main = { path: mainPath, cost: mainCost };
      return [
        {
          family,
          path: mainCost >= MOST * carried[path] ? mainPath : path,
          cost: carried[path],
          main,
          culprits,
          wait: causes.wait[worst],
        },
      ];
    });
  });
}
