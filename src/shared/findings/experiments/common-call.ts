import { markPaths } from '../../analysis/matching/call-roles';
import { groupBy, maxBy, maxOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import type { PathIndex } from '../../trace/call-tree';
import type { LocationIndex, Rank, Region, Ticks } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import type { AllRows } from '../../trace/tables';
import { someRanks } from './some-ranks';

export const isBarrier = ({ role, name }: Region) =>
  role === 'barrier' || (role === 'collective' && /^p?mpi_barrier/i.test(name));

/** Points of the program that every rank passes equally often. */
export interface Cuts {
  count: number;
  /** When a rank passed each. */
  allOf(rank: Rank): Float64Array;
  /** When it passed one. That costs far less. */
  timeOf(rank: Rank, cut: number): Ticks;
}

/** The call paths of a location's calls, valid until the next are asked for. */
type PathsOf = (location: LocationIndex) => Int32Array;

function commonPath(trace: Trace, pathsOf: PathsOf, locations: LocationIndex[], enough: number) {
  const counts = new Int32Array(trace.callTree.length);
  const countAll = (paths: Int32Array, step: number) => {
    for (let call = 0; call < paths.length; call++) counts[paths[call]] += step;
  };
  let common: { path: PathIndex; count: number }[] | undefined;
  for (const location of locations) {
    const paths = pathsOf(location);
    countAll(paths, 1);
    common ??= [...counts.keys()].filter((path) => counts[path] > 1).map((path) => ({ path, count: counts[path] }));
    common = common.filter(({ path, count }) => counts[path] === count);
    if (common.length === 0) break;
    countAll(paths, -1);
  }
  if (!common?.length) return null;
  // A cut at a barrier would hide what its removal gains across the cut.
  const often = Math.min(enough, maxOf(common.map(({ count }) => count)) / 2);
  const isBarrierAt = markPaths(trace, isBarrier);
  const others = common.filter(({ path, count }) => !isBarrierAt[path] && count >= often);
  return maxBy(others.length > 0 ? others : common, ({ count }) => (count >= enough ? 1 / count : count - enough));
}

/**
 * By location: one that makes the same calls, or itself. Those that make equally many nearly always make the same ones, so
 * a group is taken to be alike if its first, its last and those among `probes` are.
 */
function modelsOf(locations: LocationIndex[], probes: Set<LocationIndex>, first: Int32Array, pathsOf: PathsOf) {
  const models = new Map<LocationIndex, LocationIndex>();
  for (const group of groupBy(locations, (location) => first[location + 1] - first[location])) {
    const [model, ...others] = group;
    const paths = others.length > 0 ? pathsOf(model).slice() : [];
    const isAlike = others
      .filter((location, at) => probes.has(location) || at === others.length - 1)
      .every((location) => pathsOf(location).every((path, call) => path === paths[call]));
    for (const location of group) models.set(location, isAlike ? model : location);
  }
  return models;
}

/**
 * Cuts where the ranks leave a call that all of them make equally often. It is the rarest such call that comes `enough`
 * times, or else the most frequent. Null if there is none.
 */
export function cutsAtCommonCall(trace: Trace, { first, path, leave }: AllRows<'calls'>, enough: number): Cuts | null {
  const mains = trace.definitions.processes.map(({ firstLocation }) => firstLocation);
  const window = new RowWindow({ path });
  const pathsOf: PathsOf = (location) =>
    window.moveTo(first[location], first[location + 1]).path.subarray(0, window.length);
  const models = modelsOf(mains, new Set(someRanks(trace).map((rank) => mains[rank])), first, pathsOf);
  const common = commonPath(trace, pathsOf, [...new Set(models.values())], enough);
  if (!common) return null;

  /** Counted from the location's first call. */
  const placesOn = (location: LocationIndex) => {
    const paths = pathsOf(location);
    const places = new Int32Array(common.count);
    for (let call = 0, cut = 0; call < paths.length; call++) if (paths[call] === common.path) places[cut++] = call;
    return places;
  };
  /** By cut, and by model. */
  const knownPlaces: Map<LocationIndex, number>[] = [];
  return {
    count: common.count,
    allOf(rank) {
      const places = placesOn(models.get(mains[rank]) as LocationIndex);
      return Float64Array.from(places, (place) => leave.get(first[mains[rank]] + place));
    },
    timeOf(rank, cut) {
      const model = models.get(mains[rank]) as LocationIndex;
      knownPlaces[cut] ??= new Map();
      const place = knownPlaces[cut].get(model) ?? placesOn(model)[cut];
      knownPlaces[cut].set(model, place);
      return leave.get(first[mains[rank]] + place);
    },
  };
}
