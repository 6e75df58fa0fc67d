import { firstAbove } from '../base/sorted';
import type { PathIndex } from '../trace/call-tree';
import type { LocationIndex, Ticks } from '../trace/definitions';
import { allocateSteps } from '../trace/steps';
import type { Trace } from './trace';

const steps = allocateSteps();

/** Row `row` of a page holds from `time[row]` to `time[row + 1]`. */
interface Position {
  page: number;
  row: number;
}

/** It leaves the page that it finds in `steps`. */
function positionAt(trace: Trace, location: LocationIndex, time: Ticks): Position | null {
  const { first, end } = trace.pagesOf(location, 'steps', time, time);
  for (let page = first; page < end; page++) {
    trace.readSteps(location, page, steps);
    const row = firstAbove(steps.time, time, 0, steps.length) - 1;
    if (row >= 0 && row < steps.length - 1) return { page, row };
  }
  return null;
}

/** The step that enters (backwards) or leaves (forwards) the call at `depth`. Pages that stay inside it are not read. */
export function edgeOfCall(trace: Trace, location: LocationIndex, from: Position, depth: number, direction: -1 | 1) {
  const { leastDepth } = trace.blockOf(location).pages;
  const { first, end } = trace.pagesOf(location, 'steps');
  for (let page = from.page; page >= first && page < end; page += direction) {
    if (leastDepth[page] >= depth) continue;
    const { length, time, path, partial } = trace.readSteps(location, page, steps);
    let row = page === from.page ? from.row : direction > 0 ? 0 : length - 1;
    for (; row >= 0 && row < length; row += direction) {
      if (trace.callTree.depth[path[row]] >= depth) continue;
      const step = direction > 0 ? row : row + 1;
      return { time: time[step], partial: partial[step] !== 0 };
    }
  }
  throw new Error(
    'The index holds a call without an end. Free its index in the Storage panel, and open the trace again.',
  );
}

export interface FoundCall {
  path: PathIndex;
  start: Ticks;
  end: Ticks;
  /** It goes on from an earlier part, or is suspended or never finished. */
  resumed: boolean;
  unfinished: boolean;
}

/** The call at `depth` that is open at a time, or the innermost one. */
export function findCall(trace: Trace, location: LocationIndex, time: Ticks, depth?: number): FoundCall | null {
  const position = positionAt(trace, location, time);
  if (!position) return null;
  const { callTree } = trace;
  let path = steps.path[position.row];
  const wanted = depth ?? callTree.depth[path];
  if (wanted < 1 || wanted > callTree.depth[path]) return null;
  while (callTree.depth[path] > wanted) path = callTree.parent[path];
  const start = edgeOfCall(trace, location, position, wanted, -1);
  const end = edgeOfCall(trace, location, position, wanted, 1);
  return { path, start: start.time, end: end.time, resumed: start.partial, unfinished: end.partial };
}

/** The nearest slice of a row that lies wholly before or after a time: its middle, and the depth of its call. */
export function neighbouringSlice(trace: Trace, location: LocationIndex, at: Ticks, direction: -1 | 1) {
  const { first, end } = trace.pagesOf(
    location,
    'steps',
    direction > 0 ? at : -Infinity,
    direction > 0 ? Infinity : at,
  );
  for (let page = direction > 0 ? first : end - 1; page >= first && page < end; page += direction) {
    const { length, time, path } = trace.readSteps(location, page, steps);
    for (let row = direction > 0 ? 0 : length - 2; row >= 0 && row < length - 1; row += direction) {
      const depth = trace.callTree.depth[path[row]];
      const isBeyond = direction > 0 ? time[row] > at : time[row + 1] <= at;
      if (isBeyond && depth > 0 && time[row + 1] > time[row]) return { time: (time[row] + time[row + 1]) / 2, depth };
    }
  }
  return null;
}
