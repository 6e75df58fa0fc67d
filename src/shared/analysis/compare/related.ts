import { sumOf } from '../../base/lists';
import type { Region, Role } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import { type Both, both, isGeneralName } from './names';

/** A function's totals in two runs. A run that never calls it has no calls. */
export interface FunctionTotals {
  region: Region;
  /** Whether the user said that two names are this function. */
  isUsersPair: boolean;
  calls: Both<number>;
  seconds: Both<number>;
}

/** Two programs may share a few names by chance, but not half of their names, or of either's work. */
export const LEAST_SHARED = 0.5;
/** Where a run names no functions, its mix of MPI calls is all there is to go by, and must agree by this much. */
export const LEAST_SAME_MIX = 0.7;
/** Where the names differ, only nearly the same number of each MPI call shows that the functions were renamed. */
export const LEAST_SAME_CALLS = 0.9;

const pointToPoint = new Set<Role>(['send', 'receive', 'sendReceive', 'postSend', 'postReceive', 'start', 'wait']);
const otherCommunication = new Set<Role>(['collective', 'postCollective', 'oneSided']);

const isInBoth = ({ calls }: FunctionTotals) => calls.every((count) => count > 0);

/** How much two lists of counts have in common, from 0 to 1, once each is divided by its `whole`. */
function overlap(counts: Both<number>[], whole: Both<number>): number {
  return whole.includes(0) ? 0 : sumOf(counts, ([a, b]) => Math.min(a / whole[0], b / whole[1]));
}

/** Whether two runs are of one program, or of a program and its model, judged by their functions' totals. */
export function areRelated(functions: FunctionTotals[]): boolean {
  const work = functions.filter(({ region }) => !isRuntime(region) && region.paradigm !== 'openmp');
  const named = work.filter(({ region, isUsersPair }) => isUsersPair || !isGeneralName(region.name));
  const total = (rows: FunctionTotals[], of: 'calls' | 'seconds') =>
    both((side) => sumOf(rows, (row) => row[of][side]));
  const shareOfWork = (rows: FunctionTotals[]) => {
    const [shared, all] = [total(rows.filter(isInBoth), 'seconds'), total(work, 'seconds')];
    return both((side) => shared[side] / all[side] || 0);
  };
  const names = both((side) => named.filter(({ calls }) => calls[side] > 0).length);
  if (Math.max(...shareOfWork(named)) >= LEAST_SHARED) return true;
  if (named.filter(isInBoth).length / Math.max(...names) >= LEAST_SHARED) return true;

  const messages = functions.filter(({ region }) => pointToPoint.has(region.role));
  const others = functions.filter(({ region }) => otherCommunication.has(region.role));
  const counts = [...messages, ...others].map(({ calls }) => calls);
  const all = total([...messages, ...others], 'calls');
  if (Math.min(...shareOfWork(work)) >= LEAST_SHARED) {
    // Both compute under a general name, as simulators do. Those also send their messages with other calls.
    const kinds = [total(messages, 'calls'), ...others.map(({ calls }) => calls)];
    return Math.max(...all) === 0 || overlap(kinds, all) >= LEAST_SHARED;
  }
  if (names.includes(0)) return overlap(counts, all) >= LEAST_SAME_MIX || functions.every(isInBoth);
  const most = Math.max(...all);
  return overlap(counts, [most, most]) >= LEAST_SAME_CALLS;
}
