import type { PageSpan } from '../../index/block';
import type { Trace } from '../../index/trace';
import { rawTime } from '../../trace/clock-map';
import type { LocationIndex, RegionIndex, Ticks, TimeRange } from '../../trace/definitions';

/** A page of statistics and the pages of steps that it sums up. Times are raw. */
interface Run {
  start: Ticks;
  end: Ticks;
  statistics: number;
  steps: PageSpan;
}

/** A location's runs that end at a raw time or later. */
export function* runsOf(trace: Trace, location: LocationIndex, from: Ticks): Generator<Run> {
  const { start, end, stepPages } = trace.blockOf(location).pages;
  const runs = trace.pagesOf(location, 'statistics');
  let { first } = trace.pagesOf(location, 'steps');
  for (let run = runs.first; run < runs.end; first += stepPages[run++])
    if (end[run] >= from)
      yield { start: start[run], end: end[run], statistics: run, steps: { first, end: first + stepPages[run] } };
}

export function rawRange({ clock }: Trace, location: LocationIndex, { from, to }: TimeRange): TimeRange {
  return { from: rawTime(clock, location, from), to: rawTime(clock, location, to) };
}

/** By path: 1 if it ends in the region. */
export function pathsOfRegion({ callTree }: Trace, region: RegionIndex): Uint8Array {
  return Uint8Array.from(callTree.region, (own) => Number(own === region));
}
