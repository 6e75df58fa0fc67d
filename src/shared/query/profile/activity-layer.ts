import { defineLayer } from '../../analysis/layer';
import { firstAbove } from '../../base/sorted';
import { sumByRegion } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type TimeRange } from '../../trace/definitions';
import { allocateSteps } from '../../trace/steps';
import { type Buckets, bucketsOver, rangeOfBuckets, spread } from '../buckets';
import { totalsIn } from './function-profile';
import { chooseSeries } from './series';

/** Bounds both the layer's size and the steps that a chart reads when its buckets are finer than the grid. */
const STEPS_PER_CELL = 128;

const steps = allocateSteps();

/** Adds a location's ticks in `range`, which lies within the buckets, to a row for each bucket and a column for each series. */
export function addActivity(
  trace: Trace,
  location: LocationIndex,
  { from, to }: TimeRange,
  buckets: Buckets,
  seriesOfPath: Int32Array,
  into: Float64Array,
): void {
  if (from >= to) return;
  const stride = into.length / buckets.count;
  for (const { length, time, path } of trace.steps(location, from, to, steps)) {
    // Most steps end in the bucket of the one before.
    let [bucketEnd, offset] = [-Infinity, 0];
    for (let row = firstAbove(time, from, 1, length); row < length && time[row - 1] < to; row++) {
      const series = seriesOfPath[path[row - 1]];
      if (series === NONE) continue;
      if (time[row] <= bucketEnd) {
        into[offset + series] += time[row] - time[row - 1];
        continue;
      }
      const end = Math.min(time[row], to);
      spread(buckets, Math.max(time[row - 1], from), end, 1, into, series, stride);
      const bucket = Math.floor((end - buckets.from) / buckets.width);
      bucketEnd = bucket < buckets.count ? Math.min(to, buckets.from + (bucket + 1) * buckets.width) : -Infinity;
      offset = bucket * stride;
    }
  }
}

function countSteps(trace: Trace): number {
  let count = 0;
  for (const location of trace.definitions.locations.keys()) {
    const { first, end } = trace.pagesOf(location, 'steps');
    for (let page = first; page < end; page++) count += trace.blockOf(location).pages.rows[page];
  }
  return count;
}

/**
 * The ticks of each location in each cell of a grid over the main phase, by series. The timeline's summaries would not
 * do: they give a whole cell to its main function.
 */
export const activityLayer = defineLayer({
  name: 'activity',
  needs: {},
  compute({ trace }) {
    const { regions, locations } = trace.definitions;
    const byRegion = sumByRegion(trace.callTree, regions.length, totalsIn(trace, {}).exclusive).exclusive;
    const { series, ofRegion } = chooseSeries(regions, byRegion);
    const seriesOfPath = trace.callTree.region.map((region) => ofRegion[region] ?? NONE);
    const grid = bucketsOver(trace.extent.main, Math.ceil(countSteps(trace) / locations.length / STEPS_PER_CELL) || 1);
    const row = new Float64Array(grid.count * series.length);
    const ticks = new Float32Array(new SharedArrayBuffer(4 * row.length * locations.length));
    for (const location of locations.keys()) {
      addActivity(trace, location, rangeOfBuckets(grid), grid, seriesOfPath, row.fill(0));
      ticks.set(row, location * row.length);
    }
    return { series, seriesOfPath, grid, ticks };
  },
});
