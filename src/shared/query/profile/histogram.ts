import { defineQuery } from '../../analysis/layer';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import { EVERYTHING } from '../../index/path-totals';
import type { Trace } from '../../index/trace';

import { type LocationIndex, NONE, type Rank, type RegionIndex } from '../../trace/definitions';
import { locationsIn, type Scope } from '../../trace/scope';
import { allocateTable, type Table } from '../../trace/table';
import { binsOf, ranksIn } from '../buckets';
import { counterOverCalls } from '../counters/over-calls';
import { type Sampled, sampledLayer } from '../counters/sampled-layer';
import { type Calls, callsOf, callsOfFunctionLayer } from './calls-of';
import { callPlace } from './longest-call';
import { rawRange } from './runs';

const placeSchema = { location: 'i32', from: 'time', to: 'time', depth: 'i32' } as const;

const MOST_ROWS = 256;
/** Values that span more than this factor get logarithmic bins. */
const WIDEST_LINEAR = 100;

export interface Histogram {
  /** The ranks of each row. */
  rows: Rank[][];
  /** One more than there are bins, in seconds or the counter's unit. A bin holds its lower edge, the last one both. */
  edges: number[];
  logarithmic: boolean;
  /** A row for each of `rows`, and a column for each bin. */
  counts: Float64Array;
  /** For each count: its call with the largest value, and that value. */
  examples: Table<typeof placeSchema>;
  largest: Float64Array;
  calls: number;
  mean: number;
  /** Calls that are unfinished or suspended, or in which the counter has no value. */
  leftOut: number;
}

export interface HistogramChoice extends Scope {
  region: RegionIndex;
  /** Takes the place of the duration. */
  counter?: number;
  bins: number;
}

/** The values of a location's calls that begin in the range, from row `first` on. NaN where a call has none. */
function valuesOf(
  input: { trace: Trace; sampled: Sampled },
  calls: Calls,
  location: LocationIndex,
  { range = EVERYTHING, counter }: HistogramChoice,
) {
  const { trace } = input;
  const { from, to } = rawRange(trace, location, range);
  const end = firstAtLeast(calls.start, to, calls.first[location], calls.first[location + 1]);
  const first = firstAtLeast(calls.start, from, calls.first[location], end);
  const values =
    counter === undefined
      ? calls.ticks.slice(first, end)
      : counterOverCalls(input, location, counter, calls.start.subarray(first, end), calls.ticks.subarray(first, end));
  const perUnit = counter === undefined ? trace.definitions.ticksPerSecond : 1;
  for (let at = 0; at < values.length; at++) values[at] = calls.partial[first + at] ? Number.NaN : values[at] / perUnit;
  return { location, first, values };
}

function measure(parts: { values: Float64Array }[]) {
  let [calls, leftOut, sum, least, most] = [0, 0, 0, Infinity, -Infinity];
  for (const { values } of parts)
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      if (Number.isNaN(value)) leftOut++;
      else {
        calls++;
        sum += value;
        if (value < least) least = value;
        if (value > most) most = value;
      }
    }
  return { calls, leftOut, mean: sum / calls, least, most };
}

/** The calls of a function that begin in the range, by rank and by their duration or a counter. */
export const histogram = defineQuery({
  needs: { sampled: sampledLayer, ofRun: callsOfFunctionLayer },
  argumentOf: (choice: HistogramChoice) => choice.region,
  run(input, choice: HistogramChoice): Histogram {
    const { trace, ofRun } = input;
    const all = ofRun ?? callsOf(trace, choice.region, choice);
    const rows = binsOf(ranksIn(trace.definitions, choice), MOST_ROWS);
    const parts = rows.map((ranks) =>
      locationsIn(trace.definitions, { ranks }).map((location) => valuesOf(input, all, location, choice)),
    );
    const { least, most, ...totals } = measure(parts.flat());
    const logarithmic = least > 0 && most > WIDEST_LINEAR * least;
    const bins = least < most ? choice.bins : 1;
    const edges = Array.from({ length: bins }, (_, bin) =>
      logarithmic ? least * (most / least) ** (bin / bins) : least + ((most - least) * bin) / bins,
    ).concat(most);

    const counts = new Float64Array(rows.length * bins);
    const largest = new Float64Array(counts.length).fill(-Infinity);
    const examples = allocateTable(placeSchema, counts.length);
    const exampleRows = new Int32Array(counts.length).fill(NONE);
    for (const [row, own] of parts.entries())
      for (const { location, first, values } of own)
        for (let at = 0, bin = 0; at < values.length; at++) {
          const value = values[at];
          if (Number.isNaN(value)) continue;
          if (value < edges[bin] || value >= edges[bin + 1]) bin = firstAbove(edges, value, 1, bins) - 1;
          const cell = row * bins + bin;
          counts[cell]++;
          if (value <= largest[cell]) continue;
          largest[cell] = value;
          exampleRows[cell] = first + at;
          examples.location[cell] = location;
        }
    for (const [cell, call] of exampleRows.entries()) {
      if (call === NONE) continue;
      const [path, start, end] = [all.path[call], all.start[call], all.start[call] + all.ticks[call]];
      const { from, to, depth } = callPlace(trace, examples.location[cell], path, start, end);
      [examples.from[cell], examples.to[cell], examples.depth[cell]] = [from, to, depth];
    }
    return { rows, edges, logarithmic, counts, examples, largest, ...totals };
  },
});
