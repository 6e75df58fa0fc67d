import type { LocationIndex } from '../trace/definitions';
import { allocateSteps, isEnter } from '../trace/steps';
import type { Trace } from './trace';

// A profile's metrics are its counters. Each enter of a location has one sample of VISITS, which the samples of the
// other metrics follow if they are not zero. All values are exclusive.

export const VISITS = 0;

const steps = allocateSteps();

/** Returns the paths in the order of their enters, and adds their time to `exclusive`. */
export function enteredPaths(trace: Trace, location: LocationIndex, exclusive?: Float64Array): number[] {
  const paths: number[] = [];
  const { first, end } = trace.pagesOf(location, 'steps');
  for (let page = first; page < end; page++) {
    const { length, time, path } = trace.readSteps(location, page, steps);
    for (let row = 1; row < length; row++) {
      if (exclusive) exclusive[path[row - 1]] += time[row] - time[row - 1];
      if (isEnter(steps, row)) paths.push(path[row]);
    }
  }
  return paths;
}

/** Adds a location's values of one of a profile's `counters` to `byPath`. */
export function addProfileMetric(
  trace: Trace,
  location: LocationIndex,
  metric: number,
  byPath: Float64Array,
  paths = enteredPaths(trace, location),
): void {
  const { length, counter, value } = trace.read('samples', location);
  for (let row = 0, enter = -1; row < length; row++) {
    if (counter[row] === VISITS) enter++;
    if (counter[row] === metric) byPath[paths[enter]] += value[row];
  }
}
