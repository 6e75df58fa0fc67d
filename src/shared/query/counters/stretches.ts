import type { Trace } from '../../index/trace';
import { correctedTime } from '../../trace/clock-map';
import { type LocationIndex, NONE, type Ticks, type TimeRange } from '../../trace/definitions';

export interface Reading {
  counter: number;
  /** Gives the values of a counter that accumulates, rather than its rate. */
  asRecorded?: boolean;
}

/** The samples around a range, on either side as far as the nearest one of `counter`. */
function samplesAround(trace: Trace, location: LocationIndex, range: TimeRange, counter?: number) {
  const { pages } = trace.blockOf(location);
  const all = trace.pagesOf(location, 'samples');
  const inside = trace.pagesOf(location, 'samples', range.from, range.to);
  for (let reach = 1; ; reach *= 4) {
    const [first, last] = [Math.max(all.first, inside.first - reach), Math.min(all.end, inside.end + reach) - 1];
    const [from, to] = [pages.start[first], pages.end[last]].map((time) => correctedTime(trace.clock, location, time));
    const samples = trace.read('samples', location, from, to);
    const reachesEnd = last === all.end - 1;
    if (counter === undefined) return { samples, reachesEnd };
    const hasStart = first === all.first || samples.time[samples.counter.indexOf(counter)] <= range.from;
    const hasEnd = reachesEnd || samples.time[samples.counter.lastIndexOf(counter)] >= range.to;
    if (hasStart && hasEnd) return { samples, reachesEnd };
  }
}

/**
 * Visits the stretches between samples with the counter's level, or its rate per second if it accumulates. The last
 * level holds to the end of the run. Without `only` it visits all counters, and may miss a rare one at a range's edges.
 */
export function forEachStretch(
  trace: Trace,
  location: LocationIndex,
  range: TimeRange,
  visit: (counter: number, from: Ticks, to: Ticks, level: number) => void,
  only?: Reading,
): void {
  const { counters } = trace.definitions;
  const all = trace.pagesOf(location, 'samples');
  if (all.first === all.end) return;
  const { samples, reachesEnd } = samplesAround(trace, location, range, only?.counter);
  const { length, time, counter, value } = samples;
  const previous = new Int32Array(counters.length).fill(NONE);
  for (let row = 0; row < length; row++) {
    if (only && counter[row] !== only.counter) continue;
    const before = previous[counter[row]];
    previous[counter[row]] = row;
    if (before === NONE || time[row] === time[before]) continue;
    const { accumulated, coversPast } = counters[counter[row]];
    const level =
      accumulated && !only?.asRecorded
        ? (value[row] - value[before]) / trace.seconds(time[row] - time[before])
        : value[coversPast ? row : before];
    if (Number.isFinite(level)) visit(counter[row], time[before], time[row], level);
  }
  const end = trace.extent.whole.to;
  for (const row of reachesEnd ? previous : []) {
    if (row === NONE || time[row] >= end || !Number.isFinite(value[row])) continue;
    const { accumulated, coversPast } = counters[counter[row]];
    if (!accumulated && !coversPast) visit(counter[row], time[row], end, value[row]);
  }
}
