import { phasesLayer } from '../../analysis/efficiency/phases';
import { ratedTimeLayer, usefulPaths } from '../../analysis/efficiency/useful-time';
import { defineLayer } from '../../analysis/layer';
import { sumOf } from '../../base/lists';
import { addProfileMetric, VISITS } from '../../index/profile-metrics';
import type { Trace } from '../../index/trace';
import { Formulas } from '../../models/counters/formulas';
import type { Processor, Quantity } from '../../models/counters/processors';
import { ROOT } from '../../trace/call-tree';
import { rawTime } from '../../trace/clock-map';
import type { Definitions, LocationIndex, TimeRange } from '../../trace/definitions';
import { allocateSteps, isEnter } from '../../trace/steps';

/** The counters that count something, which can therefore be shared out among functions. */
export function countingCounters({ counters, isProfile }: Definitions): number[] {
  return [...counters.keys()].filter((counter) => (isProfile ? counter !== VISITS : counters[counter].accumulated));
}

const steps = allocateSteps();

/**
 * Adds how much each of `counters` grew in each call path of a location to `byPath`, and sets `isSampled`. Growth
 * between two samples is spread evenly over the time between them, so it is exact where every enter and leave has one.
 */
export function addPathCounters(
  trace: Trace,
  location: LocationIndex,
  range: TimeRange,
  counters: number[],
  { byPath, isSampled }: { byPath: Float64Array[]; isSampled: boolean[] },
): void {
  if (counters.length === 0) return;
  if (trace.definitions.isProfile) {
    for (const [index, counter] of counters.entries()) addProfileMetric(trace, location, counter, byPath[index]);
    isSampled.fill(true);
    return;
  }
  const raw = trace.withClock(null);
  const [from, to] = [rawTime(trace.clock, location, range.from), rawTime(trace.clock, location, range.to)];
  const samples = raw.read('samples', location);
  if (samples.length === 0) return;
  // Chains each counter's samples together.
  const next = new Int32Array(samples.length);
  const first = new Int32Array(trace.definitions.counters.length).fill(-1);
  for (let row = samples.length - 1; row >= 0; row--) {
    next[row] = first[samples.counter[row]];
    first[samples.counter[row]] = row;
  }
  const cursors = Int32Array.from(counters, (counter) => first[counter]);
  /** Of several samples in one tick, the first closes the time before it. `passing` takes the last instead. */
  const valueAt = (index: number, moment: number, passing: boolean) => {
    const { time, value } = samples;
    let row = cursors[index];
    while (next[row] >= 0 && (time[next[row]] < moment || (passing && time[next[row]] === moment))) row = next[row];
    cursors[index] = row;
    const after = next[row];
    if (after < 0 || moment <= time[row]) return value[row];
    return value[row] + ((value[after] - value[row]) * (moment - time[row])) / (time[after] - time[row]);
  };

  for (const { length, time, path } of raw.steps(location, from, to, steps))
    for (let index = 0; index < counters.length; index++) {
      if (cursors[index] < 0) continue;
      isSampled[index] = true;
      const totals = byPath[index];
      let before = valueAt(index, Math.max(from, Math.min(to, time[0])), false);
      for (let row = 1; row < length; row++) {
        const isInstantCall = time[row] === time[row - 1] && row > 1 && isEnter(steps, row - 1) && !isEnter(steps, row);
        const value = valueAt(index, Math.max(from, Math.min(to, time[row])), isInstantCall);
        // A counter that falls has been reset.
        if (value > before) totals[path[row - 1]] += value - before;
        before = value;
      }
    }
}

export function emptyPathCounters(trace: Trace, counters: number[]) {
  return {
    byPath: counters.map(() => new Float64Array(trace.callTree.length)),
    isSampled: counters.map(() => false),
  };
}

/** The counters of all CPU threads between MPI_Init and MPI_Finalize, by call path and without what it calls. */
export const pathCountersLayer = defineLayer({
  name: 'pathCounters',
  needs: { phases: phasesLayer, spent: ratedTimeLayer },
  compute({ trace, phases, spent }) {
    const counters = countingCounters(trace.definitions);
    const totals = emptyPathCounters(trace, counters);
    for (const { location, isMain } of spent.threads) {
      const outside = totals.byPath.map((values) => values[ROOT]);
      addPathCounters(trace, location, phases.rated, counters, totals);
      // Between its calls, only a main thread works.
      if (!isMain) for (const [index, values] of totals.byPath.entries()) values[ROOT] = outside[index];
    }
    return counters
      .map((counter, index) => ({ name: trace.definitions.counters[counter].name, byPath: totals.byPath[index] }))
      .filter((_, index) => totals.isSampled[index]);
  },
});

/** A quantity over the useful time of all threads, or null without its counters. */
export function usefulCounts(
  trace: Trace,
  counters: { name: string; byPath: Float64Array }[],
  processor?: Processor | null,
): (quantity: Quantity) => number | null {
  const isUseful = usefulPaths(trace);
  const totals = counters.map(({ byPath }) => sumOf(byPath, (value, path) => isUseful[path] * value));
  const formulas = new Formulas(
    counters.map(({ name }) => name),
    processor,
  );
  return (quantity) => formulas.find(quantity)?.evaluate(totals) ?? null;
}
