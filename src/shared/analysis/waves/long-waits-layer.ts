import { clamp } from '../../base/numbers';
import { RowWriter, type StoredRows } from '../../index/stored-rows';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { DoubleColumn } from '../../trace/paged-column';
import { GrowingTable, reorderedTable, type Table } from '../../trace/table';
import { definePartedLayer, shortcut } from '../layer';
import { groupByKey } from '../matching/rows';
import type { Part } from '../parts';
import { isForReceiver, isForSender, type WaitIndex } from '../waits/waits';
import { delaysLayer } from './delays-layer';
import { isPointToPoint, siteOfWait } from './rank-waits';
import { type Spans, synchronises } from './spans';
import { type WaveContext, waveContextLayer } from './wave-context';

/**
 * All that it takes to charge a wait, at `time`. That is its end, or that of the span if its collective `endsSpan`.
 * `excess` is what may be charged, and `setOldestLags` explains `oldest`.
 */
export const longWaitSchema = {
  time: 'f64',
  endsSpan: 'u8',
  wait: 'i32',
  location: 'i32',
  cause: 'i32',
  pattern: 'u8',
  start: 'f64',
  end: 'f64',
  excess: 'f64',
  oldest: 'f64',
} as const;

/** The sweep holds a piece of every part, so they are small. */
export const LONG_WAITS_PER_PIECE = 512;

/** For each part, in time order: its waits that a delay under way may explain. */
export const longWaitsLayer = definePartedLayer({
  name: 'longWaits',
  needs: { context: waveContextLayer, found: delaysLayer },
  shortcut: shortcut(delaysLayer, ({ spans }): StoredRows[] | undefined => (spans.length === 0 ? [] : undefined)),
  computePart({ context, found: { spans }, storage }, part) {
    const waits = findLongWaits(context, spans, part);
    const { length, time } = waits;
    setOldestLags(context, waits);
    const order = Array.from({ length }, (_, row) => row).sort((a, b) => time[a] - time[b]);
    const writer = new RowWriter(longWaitSchema, storage);
    for (let from = 0; from < length; from += LONG_WAITS_PER_PIECE)
      writer.add(reorderedTable(longWaitSchema, waits, order.slice(from, from + LONG_WAITS_PER_PIECE)));
    return writer.finish(Int32Array.of(0, length));
  },
  join: (parts): StoredRows[] => parts.filter(({ pieces }) => pieces.length > 0),
});

/** Their `oldest` is still the time of their cause. */
function findLongWaits(context: WaveContext, spans: Spans, part: Part) {
  const { waits, communication, leastCharge } = context;
  const { collectives, instanceOfCollective } = communication;
  const found = new GrowingTable(longWaitSchema);

  const add = (location: LocationIndex, wait: WaitIndex, least: number, spanEnd?: Ticks) => {
    const excess = excessOf(context, wait);
    if (excess < least || waits.causeLocation.get(wait) === NONE) return;
    const row = found.add();
    const { rows } = found;
    rows.time[row] = spanEnd ?? waits.end.get(wait);
    rows.endsSpan[row] = Number(spanEnd !== undefined);
    rows.wait[row] = wait;
    rows.location[row] = location;
    rows.cause[row] = waits.causeLocation.get(wait);
    rows.pattern[row] = waits.pattern.get(wait);
    rows.start[row] = waits.start.get(wait);
    rows.end[row] = waits.end.get(wait);
    rows.excess[row] = excess;
    rows.oldest[row] = waits.causeTime.get(wait);
  };

  const addInSpans = (location: LocationIndex) => {
    const end = waits.first[location + 1];
    for (let span = 0, wait = waits.first[location]; span < spans.length && wait < end; span++) {
      const to = spans.to[span];
      for (wait = waits.end.firstAtLeast(spans.from[span], wait, end); wait < end && waits.end.get(wait) <= to; wait++)
        if (waits.end.get(wait) - waits.start.get(wait) >= leastCharge && !synchronises(context, wait))
          add(location, wait, leastCharge);
    }
  };

  const spanEnds = new Map(Array.from(spans.instance, (instance, span) => [instance, spans.to[span]]));
  spanEnds.delete(NONE);
  const addAtSpanEnds = (location: LocationIndex) => {
    const end = waits.first[location + 1];
    for (let row = collectives.first[location]; row < collectives.first[location + 1]; row++) {
      const spanEnd = spanEnds.get(instanceOfCollective.get(row));
      if (spanEnd === undefined) continue;
      const call = collectives.call.get(row);
      const wait = waits.call.firstAtLeast(call, waits.first[location], end);
      if (wait < end && waits.call.get(wait) === call) add(location, wait, LEAST_REAL_WAIT, spanEnd);
    }
  };

  for (let location = part.firstLocation; location < part.endLocation; location++) {
    addInSpans(location);
    addAtSpanEnds(location);
  }
  return found.view();
}

/** Less than any real wait, but more than a rounding error. */
export const LEAST_REAL_WAIT = 1e-3;

/** The part of a wait between ranks beyond what its call usually waits. A call may hold two waits, which share that allowance. */
function excessOf(context: WaveContext, wait: WaitIndex): number {
  const { call, start, end } = context.waits;
  const site = siteOfWait(context, wait);
  if (site === NONE) return 0;
  let usual = context.callIntervals.sites.usualWait[site];
  for (let before = wait - 1; usual > 0 && call.get(before) === call.get(wait); before--)
    usual -= end.get(before) - start.get(before);
  return end.get(wait) - start.get(wait) - Math.max(0, usual);
}

/**
 * A lag holds up a partner in the next exchange. If it does not, the partner was as late itself and the lag is spent:
 * what that partner waits for some iterations later is noise. So a lag explains a rank's first wait only if it grew
 * after `oldest`, when the wait's cause last posted before its previous iteration. A collective may collect any lag.
 */
function setOldestLags({ trace, communication, iterations }: WaveContext, waits: Table<typeof longWaitSchema>): void {
  const { locations } = trace.definitions;
  const { sends, receives, collectives } = communication;
  const { boundaries } = iterations;
  const causes = groupByKey(waits.length, locations.length, (row) => waits.cause[row]);
  let boundary = 0;
  let post = 0;
  // Cause by cause, no page of another rank is loaded twice, and each search begins near its goal.
  for (let index = 0; index < waits.length; index++) {
    const row = causes.rows[index];
    const [cause, pattern, causeTime] = [waits.cause[row], waits.pattern[row], waits.oldest[row]];
    waits.oldest[row] = -Infinity;
    if (!isPointToPoint[pattern]) continue;
    const { rank } = locations[cause];
    boundary = firstAtLeastNear(boundaries, causeTime, boundary, iterations.first[rank], iterations.first[rank + 1]);
    if (boundary - 2 < iterations.first[rank]) continue;
    const { first, posted } = isForSender[pattern] ? sends : isForReceiver[pattern] ? receives : collectives;
    post = firstAtLeastNear(posted, boundaries.get(boundary - 2), post, first[cause], first[cause + 1]);
    if (post > first[cause]) waits.oldest[row] = posted.get(post - 1);
  }
}

/** `hint` may be any row. */
function firstAtLeastNear(times: DoubleColumn, time: Ticks, hint: number, from: number, to: number): number {
  let row = times.firstAboveNear(time, clamp(hint, from, to), from, to);
  while (row > from && times.get(row - 1) === time) row--;
  return row;
}
