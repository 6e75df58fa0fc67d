import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { isRuntime } from '../../trace/regions';
import type { StepPages } from '../step-pages';

/** Since when a thread had been outside the program's own code just before `time`; `time` itself if it was working. */
export function idleSince(pages: StepPages, location: LocationIndex, time: Ticks): Ticks {
  if (pages.seek(location, time - 1) === NONE) return -Infinity;
  const { callTree, definitions } = pages.trace;
  const path = pages.steps.path[pages.row];
  return path === ROOT || isRuntime(definitions.regions[callTree.region[path]]) ? pages.steps.time[pages.row] : time;
}
