import { type Both, both, type Side } from '../../analysis/compare/names';
import { OrderMatcher } from '../../analysis/compare/order-matcher';
import type { Pairing } from '../../analysis/compare/pairing';
import { SLOT } from '../../analysis/compare/token-stream';
import { type FoundCall, findCall } from '../../index/find-call';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks, type TimeRange } from '../../trace/definitions';
import { defineTask } from '../task';
import { type NameParameters, pairingOf, twoOf } from './paired-runs';

/**
 * Where the other run is while one passes through a range: from the last paired step that is not after the range to
 * the first that is not before its end. `path` is that of the twin, if the range is a call of `ownPath` that has one.
 */
export function counterpartOf(
  traces: Both<Trace>,
  pairing: Pairing,
  side: Side,
  location: LocationIndex,
  range: TimeRange,
  ownPath = NONE,
) {
  const locations = pairing.locations.find((pair) => pair[side] === location);
  const matcher = new OrderMatcher(traces, pairing);
  if (!locations || traces.some(({ definitions }) => definitions.isProfile) || !matcher.open(locations)) return null;
  const [own, other] = [matcher.streams[side], matcher.streams[1 - side]];
  let ownFrom = own.time[0];
  let from = other.time[0];
  let to = from;
  let path = NONE;
  while (matcher.next()) {
    const time = own.time[own.at & SLOT];
    to = other.time[other.at & SLOT];
    if (time > range.from && time >= range.to) break;
    if (time > range.from) continue;
    const isEnter = own.token[own.at & SLOT] % 2 === 0;
    const isTheCall = isEnter && time === range.from && own.path[own.at & SLOT] === ownPath;
    if (isTheCall) path = other.path[other.at & SLOT];
    if (isTheCall || path === NONE) {
      ownFrom = time;
      from = to;
    }
  }
  const lead = traces[side].seconds(range.from - ownFrom) / traces[1 - side].seconds(1);
  return { location: locations[1 - side], from: Math.min(to, from + Math.max(0, Math.round(lead))), to, path };
}

export interface TwinParameters extends NameParameters {
  /** The run that the call is in. */
  side: Side;
  location: LocationIndex;
  time: Ticks;
  depth: number;
}

/** The same call in the other run, or else what that does at the same point. Null if the row has no partner. */
export const twinOfCall = defineTask({
  needs: {},
  run(inputs, { side, location, time, depth, ...names }: TwinParameters) {
    const runs = twoOf(inputs);
    const traces = both((run) => runs[run].trace);
    const [own, other] = [traces[side], traces[1 - side]];
    const pairing = pairingOf(runs, names);
    const call = findCall(own, location, time, depth);
    const place = call && counterpartOf(traces, pairing, side, location, { from: call.start, to: call.end }, call.path);
    if (!call || !place) return null;

    let twin: Pick<FoundCall, 'path' | 'start' | 'end'> | null;
    if (place.path === NONE) {
      const name = pairing.nameOfPath[side][call.path];
      const ticks = Math.min(place.to - place.from, own.seconds(call.end - call.start) / other.seconds(1));
      twin = findCall(other, place.location, place.from + ticks / 2);
      if (pairing.names[name].pairedBy !== 'computation' || pairing.nameOfPath[1 - side][twin?.path ?? 0] !== name)
        twin = null;
    } else {
      twin = findCall(other, place.location, place.from, other.callTree.depth[place.path]);
      // No time lies within a call of no length.
      if (twin?.path !== place.path) twin = { path: place.path, start: place.from, end: place.from };
    }
    const range = twin ? { from: twin.start, to: twin.end } : { from: place.from, to: place.to };
    return {
      location: place.location,
      range,
      call: twin && {
        name: other.definitions.regions[other.callTree.region[twin.path]].name,
        depth: other.callTree.depth[twin.path],
      },
      /** Of A and B, whichever was asked about. */
      start: both((run) => traces[run].secondsAt(run === side ? call.start : range.from)),
      seconds: both((run) => traces[run].seconds(run === side ? call.end - call.start : range.to - range.from)),
    };
  },
});
