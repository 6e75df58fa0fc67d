import { firstAtLeast } from '../base/sorted';
import type { CallTree } from '../trace/call-tree';
import { rawTime } from '../trace/clock-map';
import type { LocationIndex, TimeRange } from '../trace/definitions';
import { allocateSteps, isEnter, type Steps } from '../trace/steps';
import { addProfileMetric, enteredPaths, VISITS } from './profile-metrics';
import type { Trace } from './trace';

/** By path: exclusive ticks, and the calls that began. The root's time is that between outermost calls. */
export interface PathTotals {
  exclusive: Float64Array;
  calls: Float64Array;
  /** If it is there, it counts the innermost call of each location that began before the range and runs into it. */
  running?: Float64Array;
}

export function emptyTotals(tree: CallTree): PathTotals {
  return { exclusive: new Float64Array(tree.length), calls: new Float64Array(tree.length) };
}

export const EVERYTHING: TimeRange = { from: -Infinity, to: Infinity };

const RUNS_AT_ONCE = 64;
const steps = allocateSteps();

/**
 * Adds a location's exact totals in a range, from the stored statistics and the steps at the two edges. The range
 * is on the trace's clock, but durations are as recorded: correcting clocks never changes a profile. A call counts
 * if it begins in [from, to).
 */
export function addPathTotals(trace: Trace, location: LocationIndex, range: TimeRange, totals: PathTotals): void {
  if (trace.definitions.isProfile) {
    addProfileMetric(trace, location, VISITS, totals.calls, enteredPaths(trace, location, totals.exclusive));
    return;
  }
  const from = rawTime(trace.clock, location, range.from);
  const to = rawTime(trace.clock, location, range.to);
  const raw = trace.clock ? trace.withClock(null) : trace;
  const { pages } = trace.blockOf(location);
  const runs = raw.pagesOf(location, 'statistics');
  const touched = raw.pagesOf(location, 'steps', from, to);
  let stepPage = raw.pagesOf(location, 'steps').first;
  const firstInside = firstAtLeast(pages.start, from, runs.first, runs.end);
  const endInside = firstAtLeast(pages.end, to, firstInside, runs.end);
  for (let run = firstInside; run < endInside; run += RUNS_AT_ONCE) {
    const { length, path, exclusive, calls } = raw.readStatistics(
      location,
      run,
      Math.min(endInside, run + RUNS_AT_ONCE),
    );
    for (let row = 0; row < length; row++) {
      totals.exclusive[path[row]] += exclusive[row];
      totals.calls[path[row]] += calls[row];
    }
  }
  for (let run = runs.first; run < runs.end; stepPage += pages.stepPages[run++]) {
    if (run >= firstInside && run < endInside) continue;
    const end = Math.min(touched.end, stepPage + pages.stepPages[run]);
    for (let page = Math.max(touched.first, stepPage); page < end; page++)
      addSteps(raw.readSteps(location, page, steps), from, to, totals);
  }
}

function addSteps(page: Steps, from: number, to: number, { exclusive, calls, running }: PathTotals): void {
  const { length, time, path, partial } = page;
  const first = firstAtLeast(time, from, 1, length);
  const end = firstAtLeast(time, to, first, length);
  if (running && time[0] < from && first < length) {
    let open = path[first - 1];
    for (let row = first; row < length && time[row] === from; row++) open = Math.min(open, path[row]);
    running[open]++;
  }
  let before = Math.max(time[first - 1], from);
  for (let row = first; row < end; row++) {
    const now = time[row];
    exclusive[path[row - 1]] += now - before;
    if (isEnter(page, row)) calls[path[row]] += 1 - partial[row];
    before = now;
  }
  if (end < length && before < to) exclusive[path[end - 1]] += to - before;
}

/** Each path's value together with that of all it calls. */
export function inclusiveByPath(tree: CallTree, exclusive: Float64Array): Float64Array {
  const inclusive = exclusive.slice();
  for (let path = tree.length - 1; path > 0; path--) inclusive[tree.parent[path]] += inclusive[path];
  return inclusive;
}

/** Sums values by path into values by region. A recursive function's inclusive value counts once. */
export function sumByRegion(
  tree: CallTree,
  regionCount: number,
  byPath: Float64Array,
): { exclusive: Float64Array; inclusive: Float64Array } {
  const inclusiveOfPath = inclusiveByPath(tree, byPath);
  const exclusive = new Float64Array(regionCount);
  const inclusive = new Float64Array(regionCount);
  const firstChild = new Int32Array(tree.length);
  const nextSibling = new Int32Array(tree.length);
  for (let path = tree.length - 1; path > 0; path--) {
    nextSibling[path] = firstChild[tree.parent[path]];
    firstChild[tree.parent[path]] = path;
  }
  // Depth first, counting how often each region is open.
  const open = new Int32Array(regionCount);
  for (let path = firstChild[0]; path > 0; ) {
    const region = tree.region[path];
    exclusive[region] += byPath[path];
    if (open[region]++ === 0) inclusive[region] += inclusiveOfPath[path];
    let next = firstChild[path];
    for (; next === 0 && path > 0; path = tree.parent[path]) {
      open[tree.region[path]]--;
      next = nextSibling[path];
    }
    path = next;
  }
  return { exclusive, inclusive };
}
