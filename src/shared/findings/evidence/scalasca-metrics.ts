import type { WaitPattern } from '../../analysis/waits/waits';
import { addProfileMetric } from '../../index/profile-metrics';
import type { Trace } from '../../index/trace';

// Scalasca's analysis of a trace is a profile too, `scout.cubex`. Its metrics are in seconds, and exclusive along the
// call tree. These do not overlap.
const patternOfMetric: Record<string, WaitPattern> = {
  mpi_latesender: 'lateSender',
  mpi_latereceiver: 'lateReceiver',
  mpi_barrier_wait: 'waitAtBarrier',
  mpi_wait_nxn: 'waitAtNxN',
  mpi_latebroadcast: 'lateBroadcast',
  mpi_earlyreduce: 'earlyReduce',
  mpi_earlyscan: 'earlyScan',
  omp_ebarrier_wait: 'ompExplicitBarrier',
  omp_ibarrier_wait: 'ompImplicitBarrier',
  omp_lock_contention_critical: 'ompCriticalContention',
  omp_lock_contention_api: 'ompLockContention',
};

/** The waiting that code caused, at once and later on. Idle threads are left out, since they do not wait. */
export const isDelayCost = (name: string) =>
  /^delay_(latesender|latereceiver|barrier|n2n|12n|n21|ompbarrier)(_longterm)?$/.test(name);

/** By call path: the ticks of one location, or of all, in the metrics whose names pass a test. */
export function metricTicks(
  trace: Trace,
  test: (name: string) => boolean,
  locations: Iterable<number> = trace.definitions.locations.keys(),
): Float64Array {
  const { counters, ticksPerSecond } = trace.definitions;
  const metrics = [...counters.keys()].filter((metric) => test(counters[metric].name));
  const seconds = new Float64Array(trace.callTree.length);
  for (const location of locations) for (const metric of metrics) addProfileMetric(trace, location, metric, seconds);
  return seconds.map((value) => value * ticksPerSecond);
}

/** The waiting that a profile holds, by call path, or null if it is no profile of Scalasca's. */
export function scalascaWaiting(trace: Trace) {
  const names = trace.definitions.counters
    .map(({ name }) => name)
    .filter((name) => Object.hasOwn(patternOfMetric, name));
  if (!trace.definitions.isProfile || names.length === 0) return null;
  const byPattern = names.map((name) => ({
    pattern: patternOfMetric[name],
    byPath: metricTicks(trace, (own) => own === name),
  }));
  const byPath = byPattern.map((own) => own.byPath).reduce((sum, own) => sum.map((ticks, path) => ticks + own[path]));
  return { byPattern, byPath };
}
