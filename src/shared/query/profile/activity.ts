import { defineQuery } from '../../analysis/layer';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { NONE, type TimeRange } from '../../trace/definitions';
import { locationsIn } from '../../trace/scope';
import { type Buckets, bucketsOver, rangeOfBuckets, spread } from '../buckets';
import { activityLayer, addActivity } from './activity-layer';
import { type ProfileScope, shownRegions } from './path-values';
import type { Series } from './series';

export interface Activity {
  series: Series[];
  /** They cover the range, and may reach beyond it. */
  buckets: Buckets;
  /** A row for each bucket and a column for each series: how many locations were in it, on average. */
  active: Float64Array;
  /** By bucket: how many of them waited. */
  waiting: Float64Array;
}

/** About as many buckets as wanted, each made of whole cells of the grid. Null if that leaves fewer than half. */
function alignedBuckets(wanted: Buckets, grid: Buckets, range: TimeRange): Buckets | null {
  const width = Math.round(wanted.width / grid.width) * grid.width;
  if (width === 0) return null;
  const from = grid.from + Math.floor((range.from - grid.from) / width) * width;
  return { from, width, count: Math.max(1, Math.ceil((range.to - from) / width)) };
}

/** What the locations did over time. */
export const activity = defineQuery({
  needs: { stored: activityLayer, waits: waitsLayer },
  run({ trace, stored, waits }, scope: ProfileScope & { buckets: number }): Activity {
    const { series, grid, ticks } = stored;
    const range = scope.range ?? trace.extent.whole;
    const shown = shownRegions(trace.definitions, scope);
    const isHidden = (path: number) => shown[trace.callTree.region[path]] === 0;
    const seriesOfPath = stored.seriesOfPath.map((column, path) => (isHidden(path) ? NONE : column));
    // The grid cannot take one function out of the rest of its group.
    const gridServes = !stored.seriesOfPath.some((column, path) => isHidden(path) && series[column]?.region === NONE);
    const wanted = bucketsOver(range, scope.buckets);
    const aligned = gridServes ? alignedBuckets(wanted, grid, range) : null;
    const buckets = aligned ?? wanted;
    const { from, to } = rangeOfBuckets(buckets);
    const cellAt = (time: number) => Math.max(0, Math.min(grid.count, (time - grid.from) / grid.width));
    const [firstCell, endCell] = aligned ? [cellAt(from), cellAt(to)] : [0, 0];
    const onGrid = firstCell < endCell ? rangeOfBuckets(grid, firstCell, endCell) : { from: to, to };

    const columns = series.length;
    const active = new Float64Array(buckets.count * columns);
    const waiting = new Float64Array(buckets.count);
    for (const location of locationsIn(trace.definitions, scope)) {
      addActivity(trace, location, { from, to: onGrid.from }, buckets, seriesOfPath, active);
      addActivity(trace, location, { from: onGrid.to, to }, buckets, seriesOfPath, active);
      for (let cell = firstCell; cell < endCell; cell++) {
        const source = (location * grid.count + cell) * columns;
        const target = Math.floor((grid.from + cell * grid.width - from) / buckets.width) * columns;
        for (let column = 0; column < columns; column++) active[target + column] += ticks[source + column];
      }
      const end = waits.first[location + 1];
      for (let wait = waits.end.firstAbove(from, waits.first[location], end); wait < end; wait++) {
        if (waits.start.get(wait) >= to) break;
        spread(buckets, waits.start.get(wait), waits.end.get(wait), 1, waiting);
      }
    }
    return {
      series,
      buckets,
      active: active.map((sum, at) => (shown[series[at % columns].region] === 0 ? 0 : sum / buckets.width)),
      waiting: waiting.map((sum) => sum / buckets.width),
    };
  },
});
