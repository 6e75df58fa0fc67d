import { sumOf } from '../base/lists';
import { addPathTotals, emptyTotals } from '../index/path-totals';
import { correctedTime } from '../trace/clock-map';
import type { LocationIndex, RegionIndex, Ticks } from '../trace/definitions';
import { type Bounds, isWithin } from './criteria';
import type { Scanner } from './scanner';

export interface Match {
  location: LocationIndex;
  region: RegionIndex;
  /** 1 is outermost. */
  depth: number;
  start: Ticks;
  end: Ticks;
  /** Its length as recorded. */
  ticks: number;
}

function narrowed({ criteria: { start } }: Scanner, { least = -Infinity, most = Infinity }: Partial<Bounds>): Bounds {
  return { least: Math.max(least, start.least), most: Math.min(most, start.most) };
}

/** How many matches begin within `starts`. */
export function countMatches(scanner: Scanner, locations: LocationIndex[], starts: Partial<Bounds> = {}): number {
  const { trace, criteria } = scanner;
  const bounds = narrowed(scanner, starts);
  if (bounds.least > bounds.most || !criteria.paths.includes(1)) return 0;
  let count = 0;
  if (scanner.judgesParts) {
    for (const location of locations) {
      scanner.scan(location, trace.pagesOf(location, 'steps', bounds.least, bounds.most), 'begun', (_, start) => {
        if (isWithin(start, bounds)) count++;
      });
    }
    return count;
  }
  // Corrected times are rounded, so each tick stands for half a tick to either side.
  const range = { from: bounds.least - 0.5, to: bounds.most + 0.5 };
  const totals = emptyTotals(trace.callTree);
  for (const location of locations) addPathTotals(trace, location, range, totals);
  return sumOf(totals.calls, (calls, path) => calls * criteria.paths[path]);
}

const inOrder = (a: Match, b: Match) =>
  a.start - b.start || a.location - b.location || a.depth - b.depth || a.end - b.end || a.region - b.region;

/** The first or the last matches that begin within `starts`, in order of their starts. */
export function listMatches(
  scanner: Scanner,
  locations: LocationIndex[],
  which: 'first' | 'last',
  limit: number,
  starts: Partial<Bounds> = {},
): Match[] {
  const { trace, criteria } = scanner;
  const { region, depth } = trace.callTree;
  // Once there are enough, these close in, and most locations are done after one page.
  const bounds = narrowed(scanner, starts);
  if (limit === 0 || bounds.least > bounds.most || !criteria.paths.includes(1)) return [];
  let found: Match[] = [];
  let room = limit;
  const keepBest = () => {
    found.sort(inOrder);
    found = which === 'first' ? found.slice(0, limit) : found.slice(-limit);
  };

  for (const location of locations) {
    const { pages } = trace.blockOf(location);
    const corrected = (time: Ticks) => correctedTime(trace.clock, location, time);
    let { first, end } = trace.pagesOf(location, 'steps', bounds.least, bounds.most);
    for (let size = 1; first < end; size *= 2) {
      const span =
        which === 'first' ? { first, end: Math.min(end, first + size) } : { first: Math.max(first, end - size), end };
      if (corrected(pages.start[span.first]) > bounds.most || corrected(pages.end[span.end - 1]) < bounds.least) break;
      scanner.scan(location, span, 'begun', (path, start, end, ticks) => {
        if (!isWithin(start, bounds)) return;
        if (found.push({ location, region: region[path], depth: depth[path], start, end, ticks }) < room) return;
        keepBest();
        room = 2 * limit;
        if (which === 'first') bounds.most = found[limit - 1].start;
        else bounds.least = found[0].start;
      });
      if (which === 'first') first = span.end;
      else end = span.first;
    }
  }
  keepBest();
  return found;
}
