import { type PathIndex, ROOT } from '../trace/call-tree';
import type { LocationIndex, Ticks, TimeRange } from '../trace/definitions';
import type { Scanner } from './scanner';

type Cover = (from: Ticks, to: Ticks) => void;

/** A match that lies inside another adds nothing. */
function coverWholeCalls(scanner: Scanner, location: LocationIndex, range: TimeRange, cover: Cover): void {
  const { trace, criteria } = scanner;
  const { parent } = trace.callTree;
  const isOutermost = (path: PathIndex) => {
    let caller = parent[path];
    while (caller > ROOT && !criteria.paths[caller]) caller = parent[caller];
    return caller === ROOT;
  };
  /** Starts and ends of matches whose callers may still turn out to match. */
  const pending: Ticks[] = [];
  const flush = () => {
    for (let at = 0; at < pending.length; at += 2) cover(pending[at], pending[at + 1]);
    pending.length = 0;
  };
  scanner.scan(location, trace.pagesOf(location, 'steps', range.from, range.to), 'open', (path, start, end) => {
    while (pending.length > 0 && pending[pending.length - 2] >= start) pending.length -= 2;
    pending.push(start, end);
    if (pending.length % 8192 === 0 && isOutermost(path)) flush();
  });
  flush();
}

function coverOwnTime(scanner: Scanner, location: LocationIndex, range: TimeRange, cover: Cover): void {
  const { trace } = scanner;
  /** By path: the starts and ends of its matches, and how many of those times are past. */
  const byPath: ({ times: Ticks[]; past: number } | undefined)[] = new Array(trace.callTree.length);
  let [earliest, latest] = [Infinity, -Infinity];
  scanner.scan(location, trace.pagesOf(location, 'steps', range.from, range.to), 'open', (path, start, end) => {
    const matches = byPath[path] ?? { times: [], past: 0 };
    byPath[path] = matches;
    matches.times.push(start, end);
    earliest = Math.min(earliest, start);
    latest = Math.max(latest, end);
  });
  if (earliest > latest) return;
  for (const { length, time, path } of trace.steps(
    location,
    Math.max(range.from, earliest),
    Math.min(range.to, latest),
  )) {
    for (let row = 1; row < length; row++) {
      const matches = byPath[path[row - 1]];
      if (!matches) continue;
      while (matches.times[matches.past + 1] < time[row]) matches.past += 2;
      if (matches.times[matches.past] <= time[row - 1]) cover(time[row - 1], time[row]);
    }
  }
}

/**
 * The stretches of a location that stay lit, none overlapping another. A match is lit with all that it calls, except
 * in a search without a name: `main` meets `dur>1ms` too, and would light everything.
 */
export function coverMatches(scanner: Scanner, location: LocationIndex, range: TimeRange, cover: Cover): void {
  const { hasName, paths } = scanner.criteria;
  if (paths.includes(1)) (hasName ? coverWholeCalls : coverOwnTime)(scanner, location, range, cover);
}
