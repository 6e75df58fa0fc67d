import { quantile } from '../../base/statistics';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { RowWindow } from '../../trace/row-window';
import { GrowingTable, joinTables, type Table } from '../../trace/table';
import { Buckets } from '../iterations/buckets';
import { type CallIntervals, LEAST_REPEATS } from '../iterations/call-intervals';
import { idOf } from '../iterations/numbering';
import { definePartedLayer, type Input } from '../layer';
import { locationOfRow } from '../matching/rows';
import type { Part } from '../parts';
import { type Delays, delaySchema } from './delays';
import { Polls } from './polls';
import { findSynchronisations, spansOf, synchronisations } from './spans';
import { usualLengthsLayer } from './usual-lengths-layer';
import { waveContextLayer } from './wave-context';

/** Beyond this many, only the largest are followed. */
const MOST_DELAYS = 50_000;
/** Where most ranks are slow together, a delay also exceeds this share of that slowdown, which has its own spread. */
const LEAST_OVER_SHARED = 0.25;
/** A location that starts slowly is watched down to this share of the threshold, so that noise does not end its start. */
const SLOW_START_SHARE = 0.5;

/** `visit` is how often the location has been at the group's kind. With the kind, it names a point of the program. */
const candidateSchema = { call: 'i32', group: 'i32', visit: 'i32', excess: 'f64' } as const;

type Candidates = Table<typeof candidateSchema>;

const needs = { context: waveContextLayer, usual: usualLengthsLayer };

/**
 * The delays, and the spans of time in which some delay is under way. `sharedSlowdowns` is how often most ranks were slow
 * at the same point of the program, which delays nobody.
 */
export const delaysLayer = definePartedLayer({
  name: 'oneOffDelays',
  needs,
  computePart: (input, part) => ({
    candidates: findCandidates(input, part),
    synchronisations: findSynchronisations(input.context, part, input.storage),
  }),
  join(parts, { context, storage }) {
    const { calls } = context.communication;
    const found = joinTables(
      candidateSchema,
      parts.map((part) => part.candidates),
    );
    const thresholds = found.excess.map((_, row) => context.thresholdOf(found.group[row]));
    const sharedSlowdowns = discountShared(found, thresholds, context.callIntervals);
    const least = found.length > MOST_DELAYS ? quantile(found.excess, 1 - MOST_DELAYS / found.length) : 0;
    const kept = new GrowingTable(delaySchema);
    for (let row = 0; row < found.length; row++) {
      if (found.excess[row] <= thresholds[row] || found.excess[row] < least) continue;
      const call = found.call[row];
      const delay = kept.add();
      kept.rows.location[delay] = locationOfRow(calls, call);
      kept.rows.call[delay] = call;
      kept.rows.start[delay] = calls.enter.get(call) - context.callIntervals.lengthOfCall.get(call);
      kept.rows.end[delay] = calls.enter.get(call);
      kept.rows.amplitude[delay] = found.excess[row];
    }
    const delays: Delays = kept.finish();
    const synchronisedAt = synchronisations.join(
      parts.map((part) => part.synchronisations),
      context.communication,
      storage,
    ).time;
    return { delays, spans: spansOf(delays, synchronisedAt), sharedSlowdowns };
  },
});

function findCandidates({ context, usual }: Input<typeof needs>, part: Part): Candidates {
  const { calls } = context.communication;
  const { groups, groupOfCall, lengthOfCall, kindCount } = context.callIntervals;
  const { locations, processes } = context.trace.definitions;
  const candidates = new GrowingTable(candidateSchema);
  if (context.unavailable) return candidates.finish();

  const polls = new Polls(context);
  const window = new RowWindow({ groupOfCall, lengthOfCall });
  const visits = new Int32Array(kindCount);
  // These two are by group, from the part's first. A group has settled once an interval of its usual length has come.
  const firstGroup = groups.first[part.firstLocation];
  const hasSettled = new Uint8Array(groups.first[part.endLocation] - firstGroup);
  const thresholds = new Float64Array(hasSettled.length).map((_, own) => context.thresholdOf(firstGroup + own));
  /** By candidate: its group, counted likewise, if that has not settled, or else NONE. */
  const slowStarts: number[] = [];

  const mayHaveAny = (location: LocationIndex) => {
    for (let group = groups.first[location]; group < groups.first[location + 1]; group++)
      if (groups.longest[group] - usual[group] > SLOW_START_SHARE * thresholds[group - firstGroup]) return true;
    return false;
  };

  const search = (location: LocationIndex) => {
    const process = processes[locations[location].rank];
    const rows = window.moveTo(calls.first[location], calls.first[location + 1]);
    for (let index = 0; index < window.length; index++) {
      const group = rows.groupOfCall[index];
      if (group === NONE) continue;
      const call = window.from + index;
      const own = group - firstGroup;
      const visit = ++visits[groups.kind[group]];
      const least = hasSettled[own] ? thresholds[own] : SLOW_START_SHARE * thresholds[own];
      let excess = rows.lengthOfCall[index] - usual[group];
      // A rank that polls is late of its own accord only by as long as its partners had been ready.
      if (excess > least) excess = Math.min(excess, calls.enter.get(call) - polls.readyAt(process, call));
      if (excess <= least) {
        hasSettled[own] = 1;
        continue;
      }
      const row = candidates.add();
      candidates.rows.call[row] = call;
      candidates.rows.group[row] = group;
      candidates.rows.visit[row] = visit;
      candidates.rows.excess[row] = excess;
      slowStarts.push(hasSettled[own] ? NONE : own);
    }
    for (let group = groups.first[location]; group < groups.first[location + 1]; group++)
      visits[groups.kind[group]] = 0;
  };

  for (let location = part.firstLocation; location < part.endLocation; location++)
    if (mayHaveAny(location)) search(location);
  const found = candidates.finish();
  discountSlowStarts(found, new Int32Array(slowStarts), hasSettled.length);
  return found;
}

/** A location that is slow from the start and speeds up later, as when its node falls out of step, was not delayed. */
function discountSlowStarts({ length, excess }: Candidates, slowStarts: Int32Array, groups: number): void {
  const excesses = new Buckets(groups, slowStarts, excess);
  const levels = new Float64Array(groups).map((_, group) =>
    excesses.sizes[group] >= LEAST_REPEATS ? excesses.quantile(group, 0.5) : 0,
  );
  for (let row = 0; row < length; row++) if (slowStarts[row] !== NONE) excess[row] -= levels[slowStarts[row]];
}

/** Where most locations are slow together, as in a checkpoint or a warm-up, only being slower than the rest counts. */
function discountShared(
  { length, group, visit, excess }: Candidates,
  thresholds: Float64Array,
  { groups, kindCount }: CallIntervals,
): number {
  const ids = new Map<number, number>();
  const moments = visit.map((visit, row) => idOf(ids, visit * kindCount + groups.kind[group[row]]));
  const excesses = new Buckets(
    ids.size,
    moments.map((moment, row) => (excess[row] > thresholds[row] ? moment : NONE)),
    excess,
  );
  const locationsOfKind = countLocations(groups, kindCount);
  const shared = Array.from(ids.keys(), (key, moment) =>
    excesses.sizes[moment] > Math.max(1, locationsOfKind[key % kindCount] / 2) ? excesses.quantile(moment, 0.5) : 0,
  );
  for (let row = 0; row < length; row++) {
    const common = shared[moments[row]];
    excess[row] -= common;
    thresholds[row] = Math.max(thresholds[row], LEAST_OVER_SHARED * common);
  }
  return shared.filter((common) => common > 0).length;
}

/** By kind: the locations that have it. */
function countLocations({ first, kind }: CallIntervals['groups'], kindCount: number): Int32Array {
  const counts = new Int32Array(kindCount);
  const counted = new Int32Array(kindCount).fill(NONE);
  for (let location = 0; location + 1 < first.length; location++) {
    for (let group = first[location]; group < first[location + 1]; group++) {
      if (counted[kind[group]] !== location) counts[kind[group]]++;
      counted[kind[group]] = location;
    }
  }
  return counts;
}
