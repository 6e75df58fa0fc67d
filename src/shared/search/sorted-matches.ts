import type { LocationIndex } from '../trace/definitions';
import { GrowingTable, reorderedTable, type Table } from '../trace/table';
import type { Match } from './matches';
import type { Scanner } from './scanner';

export interface MatchOrder {
  by: 'start' | 'duration' | 'rank' | 'name';
  descending: boolean;
}

/** `key` rises in the order that was asked for. */
const schema = {
  key: 'f64',
  location: 'i32',
  region: 'i32',
  depth: 'i32',
  start: 'f64',
  end: 'f64',
  ticks: 'f64',
} as const;

/** Millions of matches, which as objects would not fit. */
export type MatchTable = Table<typeof schema>;

export function matchAt({ location, region, depth, start, end, ticks }: MatchTable, row: number): Match {
  return {
    location: location[row],
    region: region[row],
    depth: depth[row],
    start: start[row],
    end: end[row],
    ticks: ticks[row],
  };
}

/** By region: its name's place among all names, as a table sorts them. */
function placesOfNames({ trace }: Scanner): number[] {
  const names = trace.definitions.regions.map(({ name }) => name);
  const sorted = [...new Set(names)].sort(new Intl.Collator('en', { numeric: true }).compare);
  const places = new Map(sorted.map((name, place) => [name, place]));
  return names.map((name) => places.get(name) as number);
}

/** Equal keys go by their starts. */
function firstRows(table: MatchTable, limit: number): MatchTable {
  const { key, start, location, depth, end } = table;
  const rows = Array.from({ length: table.length }, (_, row) => row).sort(
    (a, b) =>
      key[a] - key[b] || start[a] - start[b] || location[a] - location[b] || depth[a] - depth[b] || end[a] - end[b],
  );
  return reorderedTable(schema, table, rows.slice(0, limit));
}

/** The first of all matches in any order. It reads every match, but holds no more than twice the limit. */
export function sortedMatches(
  scanner: Scanner,
  locations: LocationIndex[],
  { by, descending }: MatchOrder,
  limit: number,
): MatchTable {
  const { trace, criteria } = scanner;
  const { region, depth } = trace.callTree;
  const places = by === 'name' ? placesOfNames(scanner) : [];
  const found = new GrowingTable(schema);
  /** Of the last match that can still be among the first. */
  let [worstKey, worstStart] = [limit > 0 ? Infinity : -Infinity, Infinity];
  const keepBest = () => {
    const best = firstRows(found.view(), limit);
    for (const name of Object.keys(schema) as (keyof typeof schema)[]) found.rows[name].set(best[name]);
    found.length = limit;
    [worstKey, worstStart] = [best.key[limit - 1], best.start[limit - 1]];
  };

  // The best come first if they can, so that most others are dropped at once.
  for (const location of by === 'rank' && descending ? [...locations].reverse() : locations) {
    const { rank } = trace.definitions.locations[location];
    const pages = trace.pagesOf(location, 'steps', criteria.start.least, criteria.start.most);
    scanner.scan(location, pages, 'begun', (path, start, end, ticks) => {
      const value = by === 'duration' ? ticks : by === 'start' ? start : by === 'rank' ? rank : places[region[path]];
      const key = descending ? -value : value;
      if (key > worstKey || (key === worstKey && start > worstStart)) return;
      const row = found.add();
      const { rows } = found;
      rows.key[row] = key;
      rows.location[row] = location;
      rows.region[row] = region[path];
      rows.depth[row] = depth[path];
      rows.start[row] = start;
      rows.end[row] = end;
      rows.ticks[row] = ticks;
      if (found.length >= 2 * limit) keepBest();
    });
  }
  return firstRows(found.view(), limit);
}
