import { correctedTime } from '../../trace/clock-map';
import type { LocationIndex, Ticks } from '../../trace/definitions';
import type { StepPages } from '../step-pages';
import type { PathSums } from './path-sums';

/** A range that reaches this many pages ahead is worth looking up in the stored statistics. */
const LONG_PAGES = 2;

/**
 * Adds a location's exclusive time in a range, times `weight`, and returns how many steps it had to visit. Unlike a
 * profile, it is on the trace's clock, so that it adds up to the length of the range.
 */
export function addStepTimes(
  pages: StepPages,
  location: LocationIndex,
  from: Ticks,
  to: Ticks,
  weight: number,
  sums: PathSums,
): number {
  const { current } = pages.listOf(location);
  if (!current || from < current.from || to >= current.to || from >= to)
    return addPages(pages, location, from, to, weight, sums);
  const row = current.rowAt(from);
  current.lastRow = sums.addSteps(current.steps, row, from, to, weight);
  return current.lastRow - row;
}

const addPages: typeof addStepTimes = (pages, location, from, to, weight, sums) => {
  const list = pages.listOf(location);
  const ahead = Math.max(list.pageAt(from), 0) + LONG_PAGES;
  const long = to === Infinity || (ahead < list.starts.length && list.starts[ahead] < to);
  return long && !(pages.exact && pages.isCorrected(location))
    ? addRuns(pages, location, from, to, weight, sums)
    : addSteps(pages, location, from, to, weight, sums);
};

const addRuns: typeof addStepTimes = (pages, location, from, to, weight, sums) => {
  const { trace } = pages;
  const { start, end } = trace.blockOf(location).pages;
  const runs = trace.pagesOf(location, 'statistics', from, to);
  // A correction stretches each run in its own way.
  const atOnce = pages.isCorrected(location) ? 1 : RUNS_AT_ONCE;
  let visited = 0;
  let done = from;
  for (let run = runs.first; run < runs.end; run++) {
    const first = run;
    const runFrom = correctedTime(trace.clock, location, start[run]);
    if (runFrom < done) continue;
    while (run + 1 < Math.min(runs.end, first + atOnce) && end[run + 1] <= to && start[run + 1] === end[run]) run++;
    const runTo = correctedTime(trace.clock, location, end[run]);
    if (runTo > to || runFrom === runTo) continue;
    const { length, path, exclusive } = trace.readStatistics(location, first, run + 1);
    const stretch = (runTo - runFrom) / (end[run] - start[first]);
    for (let row = 0; row < length; row++) sums.add(path[row], weight * stretch * exclusive[row]);
    visited += addSteps(pages, location, done, runFrom, weight, sums) + RUN_COST * length;
    done = runTo;
  }
  const last = trace.rangeOf(location)?.to ?? done;
  return visited + addSteps(pages, location, done, Math.min(to, last), weight, sums);
};

const RUNS_AT_ONCE = 32;
/** Reading a row of statistics takes about as long as visiting this many steps. */
const RUN_COST = 32;

const addSteps: typeof addStepTimes = (pages, location, from, to, weight, sums) => {
  const { starts } = pages.listOf(location);
  let now = starts.length > 0 ? Math.max(from, starts[0]) : to;
  if (now >= to) return 0;
  let visited = 0;
  for (let page = pages.seek(location, now), { row } = pages; ; row = 0) {
    const cached = pages.read(location, page);
    const { steps } = cached;
    const reached = sums.addSteps(steps, row, now, to, weight);
    visited += reached - row;
    cached.lastRow = reached;
    if (reached < steps.length - 1 || ++page === starts.length) return visited;
    now = steps.time[reached];
  }
};
