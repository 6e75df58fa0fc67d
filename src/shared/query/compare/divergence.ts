import { type Both, both, titleOfName } from '../../analysis/compare/names';
import type { Pairing } from '../../analysis/compare/pairing';
import type { Stretch } from '../../analysis/compare/stretch';
import { findCall } from '../../index/find-call';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type RankNumber, type TimeRange } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';
import { allocateSteps } from '../../trace/steps';

/** A call that took longer in one run, or that only one run makes. */
export interface Divergence {
  rank: RankNumber;
  /** Null for the time between calls. */
  region: string | null;
  start: Both<number>;
  /** In a run without the call, the time that it spends at that point. */
  seconds: Both<number>;
  /** How much longer B took, without waiting. */
  excess: number;
  location: Both<LocationIndex>;
  /** Of the call in the run where it is longer, or 0 between calls. */
  depth: number;
}

const buffer = allocateSteps();

/** By name, or NONE between calls: its ticks within a range, and the first of its long slices there. */
function slicesByName(trace: Trace, nameOfPath: Int32Array, location: LocationIndex, range: TimeRange) {
  const found = new Map<number, TimeRange & { ticks: number }>();
  for (const { length, time, path } of trace.steps(location, range.from, range.to, buffer)) {
    for (let row = 1; row < length; row++) {
      const from = Math.max(time[row - 1], range.from);
      const to = Math.min(time[row], range.to);
      if (to <= from) continue;
      const name = nameOfPath[path[row - 1]];
      const slices = found.get(name) ?? { from, to, ticks: 0 };
      if (slices.ticks === 0) found.set(name, slices);
      slices.ticks += to - from;
      if (to - from > 2 * (slices.to - slices.from)) Object.assign(slices, { from, to });
    }
  }
  return found;
}

/** Names a stretch for the function that grew most in it. */
export function describeStretch(
  traces: Both<Trace>,
  pairing: Pairing,
  stretch: Omit<Stretch, 'divergesAt'>,
): Divergence {
  const { locations, ranges, excess } = stretch;
  const slices = both((side) => slicesByName(traces[side], pairing.nameOfPath[side], locations[side], ranges[side]));
  const [longer, shorter] = excess > 0 ? [1, 0] : [0, 1];
  const secondsIn = (side: number, name: number) => traces[side].seconds(slices[side].get(name)?.ticks ?? 0);
  const growth = (name: number) => secondsIn(longer, name) - secondsIn(shorter, name);
  const names = [...slices[longer].keys()];
  const name = names.reduce((most, other) => (growth(other) > growth(most) ? other : most), names[0] ?? NONE);

  const own = both((side) => slices[side].get(name));
  const calls = both(
    (side) => own[side] && findCall(traces[side], locations[side], (own[side].from + own[side].to) / 2),
  );
  // Where `main` began says nothing of where it lost time.
  const spansRun = calls.every((call, side) => {
    const { main } = traces[side].extent;
    return !call || (call.start < ranges[side].from && call.end - call.start > (main.to - main.from) / 2);
  });
  const places = both((side) => {
    const call = calls[side];
    return call && !spansRun ? { from: call.start, to: call.end } : (own[side] ?? ranges[side]);
  });
  return {
    rank: rankNumber(traces[0].definitions, traces[0].definitions.locations[locations[0]].rank),
    region: name === NONE ? null : titleOfName(pairing.names[name]),
    start: both((side) => traces[side].secondsAt(places[side].from)),
    seconds: both((side) => traces[side].seconds(places[side].to - places[side].from)),
    excess,
    location: locations,
    depth: traces[longer].callTree.depth[calls[longer]?.path ?? ROOT],
  };
}
