import { ROOT } from '../trace/call-tree';
import type { LocationIndex, Ticks, TimeRange } from '../trace/definitions';
import { isRuntime } from '../trace/regions';
import type { Trace } from './trace';

function addSpans(
  trace: Trace,
  location: LocationIndex,
  range: TimeRange,
  counts: (path: number) => boolean,
  spans: Ticks[][],
): void {
  for (const { length, time, path } of trace.steps(location, range.from, range.to)) {
    for (let row = 1; row < length; row++) {
      const [from, to] = [Math.max(time[row - 1], range.from), Math.min(time[row], range.to)];
      if (from >= to || !counts(path[row - 1])) continue;
      if (spans[1].at(-1) === from) spans[1][spans[1].length - 1] = to;
      else {
        spans[0].push(from);
        spans[1].push(to);
      }
    }
  }
}

function lengthOfUnion(spans: Ticks[][]): Ticks {
  const [starts, ends] = spans.map((times) => Float64Array.from(times).sort());
  return starts.reduce((sum, start, index) => sum + ends[index] - Math.max(start, ends[index - 1] ?? start), 0);
}

/**
 * The work that only a thread's overflow lanes show: 2 for slices from 0 to 5 and from 3 to 7. With `countsGaps`, the
 * time between the thread's own outermost calls is accounted for already.
 */
export function overflowTicks(trace: Trace, thread: LocationIndex, range: TimeRange, countsGaps: boolean): Ticks {
  const { locations, regions } = trace.definitions;
  if (!locations[thread + 1]?.isOverflow) return 0;
  const spans: Ticks[][] = [[], []];
  addSpans(trace, thread, range, (path) => countsGaps || path !== ROOT, spans);
  const own = lengthOfUnion(spans);
  const isWork = (path: number) => path !== ROOT && !isRuntime(regions[trace.callTree.region[path]]);
  for (let lane = thread + 1; locations[lane]?.isOverflow; lane++) addSpans(trace, lane, range, isWork, spans);
  return lengthOfUnion(spans) - own;
}
