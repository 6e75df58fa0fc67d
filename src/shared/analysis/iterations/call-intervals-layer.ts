import type { Trace } from '../../index/trace';
import { correctedTime } from '../../trace/clock-map';
import type { Ticks } from '../../trace/definitions';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import type { CallIndex, SendIndex } from '../../trace/tables';
import { OperationFlag, RecordKind } from '../../trace/tables';
import { defineLayer } from '../layer';
import { pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { batchesOf, sharedRows } from '../matching/rows';
import type { Waits } from '../waits/waits';
import { waitsLayer } from '../waits/waits-layer';
import { Buckets, idOf } from './buckets';
import { type CallIntervals, groupSchema } from './call-intervals';
import { splitLength, splitsOfMostRanks } from './interval-splits';
import { findSites, hashPair, type Sites } from './sites';

/** Anything seen this often is part of the program's pattern. */
export const LEAST_REPEATS = 5;

/** Delays only add to a call's waiting, so what it usually waits is read from the low end. */
const USUAL_WAIT_QUANTILE = 0.25;

/** Enough for a quartile. A prime, so that the sample does not fall into step with a period of the program. */
const SAMPLED_CALLS = 499;

export const callIntervalsLayer = defineLayer({
  name: 'callIntervals',
  needs: { communication: communicationLayer, waits: waitsLayer },
  compute({ trace, communication, waits }): CallIntervals {
    const sites = findSites(trace, communication, waits);
    let intervals = groupIntervals(trace, communication, sites);
    const splits = splitsOfMostRanks(intervals, measureGroups(communication, sites, intervals));
    if (splits) {
      const { groupOfCall } = intervals;
      intervals = groupIntervals(trace, communication, sites, (call, length) => length > splits[groupOfCall[call]]);
      measureGroups(communication, sites, intervals);
    }
    const { ofCall: siteOfCall, lengthOfCall } = sites;
    return { siteOfCall, lengthOfCall, ...usualWaits(communication, sites, waits), ...intervals };
  },
});

/** Sets the median and the spread of each group, and returns its `splitLength`. */
function measureGroups(
  { calls }: Communication,
  { lengthOfCall }: Sites,
  { groups, groupOfCall }: Pick<CallIntervals, 'groups' | 'groupOfCall'>,
): Float64Array {
  const splits = new Float64Array(groups.length);
  for (const { from, to } of batchesOf(calls)) {
    const rows = [calls.first[from], calls.first[to]];
    const firstKey = groups.first[from];
    const count = groups.first[to] - firstKey;
    const lengths = new Buckets(count, groupOfCall.subarray(...rows), lengthOfCall.subarray(...rows), { firstKey });
    for (let bucket = 0, group = firstKey; bucket < count; bucket++, group++) {
      splits[group] = splitLength(lengths.values.subarray(lengths.first[bucket], lengths.first[bucket + 1]));
      groups.median[group] = lengths.quantile(bucket, 0.5);
      groups.spread[group] = lengths.quantile(bucket, 0.75) - groups.median[group];
    }
  }
  return splits;
}

function usualWaits({ calls }: Communication, sites: Sites, waits: Waits) {
  const siteRecurs = new Uint8Array(sites.first[sites.first.length - 1]);
  const usualWait = new Float64Array(siteRecurs.length);
  for (const { from, to } of batchesOf(calls)) {
    const firstCall = calls.first[from];
    const ofCall = sites.ofCall.subarray(firstCall, calls.first[to]);
    const waitingOfCall = new Float64Array(ofCall.length);
    for (let wait = waits.first[from], end = waits.first[to]; wait < end; wait++)
      if (waits.call.get(wait) !== NONE)
        waitingOfCall[waits.call.get(wait) - firstCall] += waits.end.get(wait) - waits.start.get(wait);
    const firstKey = sites.first[from];
    const waiting = new Buckets(sites.first[to] - firstKey, ofCall, waitingOfCall, { firstKey, most: SAMPLED_CALLS });
    for (let bucket = 0; bucket < waiting.sizes.length; bucket++) {
      if (waiting.sizes[bucket] < LEAST_REPEATS) continue;
      siteRecurs[firstKey + bucket] = 1;
      usualWait[firstKey + bucket] = waiting.quantile(bucket, USUAL_WAIT_QUANTILE);
    }
  }
  return { usualWait, siteRecurs };
}

/** In a simulated run a post takes no time, and so has the time of the call that completes it. */
const isPostedBefore = (sends: Communication['sends'], send: SendIndex, call: CallIndex, enter: Ticks) =>
  sends.posted.get(send) < enter || (sends.posted.get(send) === enter && sends.call.get(send) === call);

function groupIntervals(
  trace: Trace,
  communication: Communication,
  sites: Sites,
  isLong?: (call: CallIndex, length: number) => boolean,
) {
  const { calls, sends } = communication;
  const { locations } = trace.definitions;
  const paths = trace.callTree;
  const isInitOrFinalize = pathsWithRole(trace, 'init', 'finalize');
  const isInit = pathsWithRole(trace, 'init');
  const isFlush = pathsWithRole(trace, 'flush');
  const groupOfCall = sharedRows(calls.length);
  const groups = new GrowingTable(groupSchema);
  const first = new Int32Array(locations.length + 1);
  const kindIds = new Map<number, number>();

  for (let location = 0; location < locations.length; location++) {
    const ids = new Map<number, number>();
    const flushes = flushesOf(trace, communication, isFlush, location);
    let flush = 0;
    let send = sends.first[location];
    let previous = NONE;
    let opening = NONE;
    for (let call = calls.first[location]; call < calls.first[location + 1]; call++) {
      const site = sites.ofCall[call];
      if (site === NONE) continue;
      const before = previous;
      previous = call;
      const enter = calls.enter.get(call);
      // Posts have no row in `calls`, yet they tell the first MPI_Waitany of an exchange from the rest.
      let posts = 0;
      for (; send < sends.first[location + 1] && isPostedBefore(sends, send, call, enter); send++)
        posts |= sends.flags.get(send) & OperationFlag.nonBlocking;
      if (before === NONE) continue;
      const start = enter - sites.lengthOfCall[call];
      while (flush < flushes.length && flushes[flush].to < start) flush++;
      if (flush < flushes.length && flushes[flush].from < enter) continue;
      if (isInit[calls.path.get(before)]) opening = call;
      if (isInitOrFinalize[calls.path.get(before)] || isInitOrFinalize[calls.path.get(call)]) continue;

      const variant = 2 * posts + (isLong?.(call, enter - start) ? 1 : 0);
      const group = first[location] + idOf(ids, hashPair(sites.ofCall[before], 4 * site + variant));
      if (group === groups.length) {
        groups.add();
        groups.rows.kind[group] = idOf(
          kindIds,
          (calls.path.get(before) * paths.length + calls.path.get(call)) * 4 + variant,
        );
        groups.rows.site[group] = site;
      }
      groupOfCall[call] = group;
      groups.rows.count[group]++;
      groups.rows.total[group] += enter - start;
      groups.rows.computing[group] += Math.max(0, enter - calls.leave.get(before));
    }
    first[location + 1] = groups.length;
    if (opening !== NONE) groupOfCall[opening] = loopEndingAt(groups.view(), first[location], sites.ofCall[opening]);
  }
  return {
    groupOfCall,
    groups: Object.assign(groups.finish(SharedArrayBuffer), { first }),
    kindCount: kindIds.size,
  };
}

/** The recurring group from `from` on that ends at a site and holds the most time, or NONE. */
function loopEndingAt(groups: Table<typeof groupSchema>, from: number, site: number): number {
  let best = NONE;
  for (let group = from; group < groups.length; group++) {
    const fits = groups.site[group] === site && groups.count[group] >= LEAST_REPEATS;
    if (fits && (best === NONE || groups.total[group] > groups.total[best])) best = group;
  }
  return best;
}

/** When the tracer stalled the location to write its buffer. */
function flushesOf(trace: Trace, { records, calls }: Communication, isFlush: Uint8Array, location: LocationIndex) {
  const flushes: { from: number; to: number }[] = [];
  for (let row = records.first[location]; row < records.first[location + 1]; row++)
    if (records.kind.get(row) === RecordKind.bufferFlush)
      flushes.push({ from: records.time.get(row), to: correctedTime(trace.clock, location, records.value.get(row)) });
  for (let call = calls.first[location], end = calls.first[location + 1]; call < end; call++)
    if (isFlush[calls.path.get(call)]) flushes.push({ from: calls.enter.get(call), to: calls.leave.get(call) });
  return flushes.sort((a, b) => a.from - b.from);
}
