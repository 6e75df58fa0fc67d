import { addPathTotals, EVERYTHING, emptyTotals, type PathTotals } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { type Definitions, type LocationIndex, NONE, type Rank, type Region } from '../../trace/definitions';
import { rankNumbers } from '../../trace/rank-numbers';
import { isRuntime } from '../../trace/regions';
import { type Both, both, type Name, type NameRule, nameOfRegions, pairNames } from './names';

/** What corresponds to what in two runs, before any event is read. */
export interface Pairing {
  names: Name[];
  /** By call path: an index into `names`, or NONE. */
  nameOfPath: Both<Int32Array>;
  ranks: Both<Rank>[];
  locations: Both<LocationIndex>[];
  /** Of all locations. */
  totals: Both<PathTotals>;
  /** By name: the calls on the locations that have a partner. */
  pairedCalls: Both<Float64Array>;
  /** By name: whether its calls are matched by their order. */
  isMatched: boolean[];
  /** By name: its definition in A, or else in B. */
  regions: Region[];
  /** By name: whether it belongs to a parallel runtime, and not to the program's own work. */
  isRuntime: boolean[];
}

/** By their numbers. Parts of runs that share no number, such as the files of two ranks, pair in order. */
export function pairRanks(runs: Both<Pick<Definitions, 'processes'>>): Both<Rank>[] {
  const inB = new Map(rankNumbers(runs[1]).map((number, rank) => [number, rank]));
  const byNumber = rankNumbers(runs[0]).flatMap((number, rank): Both<Rank>[] => {
    const other = inB.get(number);
    return other === undefined ? [] : [[rank, other]];
  });
  const count = Math.min(runs[0].processes.length, runs[1].processes.length);
  return byNumber.length > 0 ? byNumber : Array.from({ length: count }, (_, rank) => [rank, rank]);
}

/** Whether every rank has a twin, and at the same index. */
export function haveSameRanks(runs: Both<{ trace: Trace }>, { ranks }: Pairing): boolean {
  return (
    runs.every(({ trace }) => trace.definitions.processes.length === ranks.length) && ranks.every(([a, b]) => a === b)
  );
}

/** A rank's main threads pair, then its other locations by name, and the rest in order within each kind. */
function pairThreads(runs: Both<Definitions>, ranks: Both<Rank>): Both<LocationIndex>[] {
  const processes = both((side) => runs[side].processes[ranks[side]]);
  if (processes.some(({ locationCount }) => locationCount === 0)) return [];
  const pairs = [both((side) => processes[side].firstLocation)];
  if (processes.some(({ locationCount }) => locationCount === 1)) return pairs;
  const left = both(
    (side) => new Set(Array.from({ length: processes[side].locationCount - 1 }, (_, at) => pairs[0][side] + 1 + at)),
  );
  for (const key of ['name', 'kind'] as const) {
    const waiting = new Map<string, LocationIndex[]>();
    for (const b of [...left[1]].reverse()) {
      const value = runs[1].locations[b][key];
      if (!waiting.get(value)?.push(b)) waiting.set(value, [b]);
    }
    for (const a of left[0]) {
      const b = waiting.get(runs[0].locations[a][key])?.pop();
      if (b === undefined) continue;
      pairs.push([a, b]);
      left[0].delete(a);
      left[1].delete(b);
    }
  }
  return pairs;
}

/** Sums values by call path into values by name. */
export function sumByName(nameOfPath: Int32Array, count: number, byPath: Float64Array): Float64Array {
  const sums = new Float64Array(count);
  for (let path = 1; path < nameOfPath.length; path++)
    if (nameOfPath[path] !== NONE) sums[nameOfPath[path]] += byPath[path];
  return sums;
}

export function pairRuns(traces: Both<Trace>, rules: NameRule[]): Pairing {
  const runs = both((side) => traces[side].definitions);
  const ranks = pairRanks(runs);
  const locations = ranks.flatMap((two) => pairThreads(runs, two));

  const counted = both((side) => {
    const trace = traces[side].withClock(null);
    const totals = emptyTotals(trace.callTree);
    const paired = new Set(locations.map((pair) => pair[side]));
    for (const location of paired) addPathTotals(trace, location, EVERYTHING, totals);
    const pairedCalls = totals.calls.slice();
    for (const location of runs[side].locations.keys())
      if (!paired.has(location)) addPathTotals(trace, location, EVERYTHING, totals);
    return { totals, pairedCalls };
  });

  const regionOfPath = both((side) => traces[side].callTree.region);
  const used = both((side) => Array.from(regionOfPath[side].subarray(1), (region) => runs[side].regions[region].name));
  const names = pairNames(used, rules);
  const nameOfPath = both((side) => {
    const nameOfRegion = nameOfRegions(names, side, runs[side].regions);
    return regionOfPath[side].map((region) => (region === NONE ? NONE : nameOfRegion[region]));
  });
  const pairedCalls = both((side) => sumByName(nameOfPath[side], names.length, counted[side].pairedCalls));
  const isShared = names.map((_, name) => pairedCalls[0][name] > 0 && pairedCalls[1][name] > 0);
  // A simulator's one name for all computation may stand for several functions, so its order is the last resort.
  const isSpecific = isShared.map((shared, name) => shared && names[name].pairedBy !== 'computation');
  const isMatched = isSpecific.includes(true) ? isSpecific : isShared;
  const regions = new Array<Region>(names.length);
  for (const side of [1, 0])
    for (const [path, name] of nameOfPath[side].entries())
      if (name !== NONE) regions[name] = runs[side].regions[regionOfPath[side][path]];
  const totals = both((side) => counted[side].totals);
  return {
    names,
    nameOfPath,
    ranks,
    locations,
    totals,
    pairedCalls,
    isMatched,
    regions,
    isRuntime: regions.map(isRuntime),
  };
}
