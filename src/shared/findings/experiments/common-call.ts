import { markPaths } from '../../analysis/matching/call-roles';
import { maxBy, maxOf } from '../../base/lists';
import type { Trace } from '../../index/trace';
import type { LocationIndex, Rank, Region } from '../../trace/definitions';
import type { AllRows } from '../../trace/tables';
import type { Context } from '../context';
import { someRanks } from './some-ranks';

export const isBarrier = ({ role, name }: Region) =>
  role === 'barrier' || (role === 'collective' && /^p?mpi_barrier/i.test(name));

function commonPath(trace: Trace, { first, path }: AllRows<'calls'>, locations: LocationIndex[], enough: number) {
  const counts = new Int32Array(trace.callTree.length);
  const countOn = (location: LocationIndex, step: number) => {
    for (let call = first[location], end = first[location + 1]; call < end; call++) counts[path.get(call)] += step;
  };
  countOn(locations[0], 1);
  let common = [...counts.keys()].filter((own) => counts[own] > 1).map((own) => ({ path: own, count: counts[own] }));
  countOn(locations[0], -1);
  for (const location of locations) {
    countOn(location, 1);
    common = common.filter(({ path, count }) => counts[path] === count);
    if (common.length === 0) return null;
    countOn(location, -1);
  }
  // A cut at a barrier would hide what its removal gains across the cut.
  const often = Math.min(enough, maxOf(common.map(({ count }) => count)) / 2);
  const isBarrierAt = markPaths(trace, isBarrier);
  const others = common.filter(({ path, count }) => !isBarrierAt[path] && count >= often);
  return maxBy(others.length > 0 ? others : common, ({ count }) => (count >= enough ? 1 / count : count - enough));
}

/**
 * By rank: when it left a call that all ranks make equally often, each time. Cut there, all ranks are at the same point of
 * the program. It is the rarest such call that comes `enough` times, or else the most frequent. Null if there is none.
 */
export function leavesOfCommonCall(
  { input: { trace, communication } }: Context,
  enough: number,
): Float64Array[] | null {
  const { first, path, leave } = communication.calls;
  const mains = trace.definitions.processes.map(({ firstLocation }) => firstLocation);
  const leavesAmong = (ranks: Rank[]) => {
    const own = commonPath(
      trace,
      communication.calls,
      ranks.map((rank) => mains[rank]),
      enough,
    );
    if (!own) return null;
    const all = new Float64Array(own.count * mains.length);
    for (const [rank, location] of mains.entries()) {
      let at = rank * own.count;
      for (let call = first[location], end = first[location + 1]; call < end; call++)
        if (path.get(call) === own.path) all[at++] = leave.get(call);
      if (at !== (rank + 1) * own.count) return undefined;
    }
    return mains.map((_, rank) => all.subarray(rank * own.count, (rank + 1) * own.count));
  };
  // What some ranks have in common, all of them nearly always have.
  const ofSome = leavesAmong(someRanks(trace));
  return ofSome === undefined ? (leavesAmong([...mains.keys()]) ?? null) : ofSome;
}
