import type { Trace } from '../../shared/index/trace';
import type { LocationIndex, Region, Ticks } from '../../shared/trace/definitions';
import { isEnter } from '../../shared/trace/steps';

export interface CallEvent {
  kind: 'enter' | 'leave';
  time: number;
  region: Region;
  /** 1 for an outermost call. */
  depth: number;
  /** The call resumes here, or is suspended or cut off, rather than begins or returns. */
  partial: boolean;
}

export function* callEvents(trace: Trace, location: LocationIndex, from: Ticks, to: Ticks): Generator<CallEvent> {
  const { callTree, definitions } = trace;
  for (const steps of trace.steps(location, from, to)) {
    for (let row = 1; row < steps.length; row++) {
      if (steps.time[row] < from || steps.time[row] > to) continue;
      const enters = isEnter(steps, row);
      const path = steps.path[enters ? row : row - 1];
      yield {
        kind: enters ? 'enter' : 'leave',
        time: trace.secondsAt(steps.time[row]),
        region: definitions.regions[callTree.region[path]],
        depth: callTree.depth[path],
        partial: steps.partial[row] === 1,
      };
    }
  }
}
