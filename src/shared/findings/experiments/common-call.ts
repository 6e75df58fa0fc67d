import { maxBy } from '../../base/lists';
import type { Context } from '../context';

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
  const counts = new Int32Array(trace.callTree.length);
  const countOn = (location: number, step: number) => {
    for (let call = first[location]; call < first[location + 1]; call++) counts[path[call]] += step;
  };
  countOn(mains[0], 1);
  let common = [...counts.keys()].filter((own) => counts[own] > 1).map((own) => ({ own, count: counts[own] }));
  countOn(mains[0], -1);
  for (const location of mains) {
    countOn(location, 1);
    common = common.filter(({ own, count }) => counts[own] === count);
    if (common.length === 0) return null;
    countOn(location, -1);
  }
  const { own } = maxBy(common, ({ count }) => (count >= enough ? 1 / count : count - enough));
  return mains.map((location) =>
    leave.subarray(first[location], first[location + 1]).filter((_, call) => path[first[location] + call] === own),
  );
}
