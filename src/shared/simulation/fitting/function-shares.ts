import { sumOf } from '../../base/lists';
import { addPathTotals, emptyTotals } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import type { LocationIndex, TimeRange } from '../../trace/definitions';
import type { Step } from '../skeleton/loop-program';

/** A function with less of a computation is left out, and the others share its time. */
const LEAST_SHARE = 0.02;
const MOST_FUNCTIONS = 12;
/** What MPI calls take beyond the network's time. The name must not pass for an MPI function. */
const IN_MPI = 'overhead of MPI';

export interface Sample extends TimeRange {
  location: LocationIndex;
}

/** The mean exclusive ticks of each function in some stretches, in the order of their first calls. */
export function timeByFunction(trace: Trace, samples: Sample[]): Map<string, number> {
  const totals = emptyTotals(trace.callTree);
  for (const sample of samples) addPathTotals(trace, sample.location, sample, totals);
  const times = new Map<string, number>();
  for (const [path, ticks] of totals.exclusive.entries()) {
    if (ticks === 0) continue;
    const region = trace.definitions.regions[trace.callTree.region[path]];
    const name = region?.paradigm === 'mpi' ? IN_MPI : (region?.name ?? 'compute');
    times.set(name, (times.get(name) ?? 0) + ticks / samples.length);
  }
  return times;
}

/** The main functions of some time, less what they take in `usual`. */
export function mainFunctions(
  times: Map<string, number>,
  usual?: Map<string, number>,
): Pick<Step, 'functions' | 'shares'> {
  const all = [...times].map(([name, ticks]) => ({ name, ticks: Math.max(0, ticks - (usual?.get(name) ?? 0)) }));
  const lowestKept = all.map(({ ticks }) => ticks).sort((a, b) => b - a)[MOST_FUNCTIONS] ?? 0;
  const least = Math.max(lowestKept, LEAST_SHARE * sumOf(all, ({ ticks }) => ticks));
  const kept = all.filter(({ ticks }) => ticks > least);
  const whole = sumOf(kept, ({ ticks }) => ticks);
  return kept.length > 0
    ? { functions: kept.map(({ name }) => name), shares: kept.map(({ ticks }) => ticks / whole) }
    : {};
}
