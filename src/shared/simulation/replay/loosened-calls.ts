import { pathsWithRole } from '../../analysis/matching/call-roles';
import type { Communication } from '../../analysis/matching/communication';
import type { Trace } from '../../index/trace';
import { markedPaths } from './paths';
import type { Scenario } from './scenario';

/** What a call does about the things that it needs. After each call but a `defers`, the lane waits for all that was deferred. */
export const Waiting = { asMeasured: 0, skips: 1, defers: 2, defersLast: 3 } as const;

/** By row of `calls`: its `Waiting`. Null if the scenario changes none. */
export function loosenedCalls(
  trace: Trace,
  { calls }: Communication,
  { skipWaits = [], deferWaits = [] }: Scenario,
): Uint8Array | null {
  if (skipWaits.length + deferWaits.length === 0) return null;
  const { locations } = trace.definitions;
  const isSend = pathsWithRole(trace, 'send');
  const waiting = new Uint8Array(calls.length);
  for (const { paths, longestPause } of deferWaits) {
    const isMarked = markedPaths(trace, paths);
    for (const location of locations.keys()) {
      for (let call = calls.first[location], end = calls.first[location + 1]; call < end; call++) {
        if (!isMarked[calls.path.get(call)]) continue;
        // Nothing needs a send to be complete, so it may wait until any next call.
        const mayGoOn = isMarked[calls.path.get(call + 1)] || isSend[calls.path.get(call)];
        const isFollowed =
          call + 1 < end && mayGoOn && calls.enter.get(call + 1) - calls.leave.get(call) <= longestPause;
        waiting[call] = isFollowed ? Waiting.defers : Waiting.defersLast;
      }
    }
  }
  for (const { paths, ranks, keepEvery } of skipWaits) {
    const [isMarked, chosen] = [markedPaths(trace, paths), ranks && new Set(ranks)];
    for (const [location, { rank }] of locations.entries()) {
      if (chosen && !chosen.has(rank)) continue;
      const counts = new Map<number, number>();
      for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
        if (!isMarked[calls.path.get(call)]) continue;
        const count = counts.get(calls.path.get(call)) ?? 0;
        counts.set(calls.path.get(call), count + 1);
        if (!keepEvery || count % keepEvery !== 0) waiting[call] = Waiting.skips;
      }
    }
  }
  return waiting;
}
