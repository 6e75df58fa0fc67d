import { defineQuery } from '../../analysis/layer';
import type { Waits } from '../../analysis/waits/waits';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import { InputError } from '../../base/input-error';
import type { Trace } from '../../index/trace';
import { criteriaOf } from '../../search/criteria';
import { countMatches, listMatches, type Match } from '../../search/matches';
import { Scanner } from '../../search/scanner';
import { type MatchOrder, type MatchTable, matchAt, sortedMatches } from '../../search/sorted-matches';
import { formatNumber } from '../../text/format';
import type { LocationIndex, Rank, Ticks } from '../../trace/definitions';
import { describeRanks } from '../../trace/rank-numbers';
import { locationsIn } from '../../trace/scope';

export interface SearchScope {
  text: string;
  /** All ranks if missing or null. */
  ranks?: Rank[] | null;
}

export interface ListedSearch extends SearchScope {
  limit?: number;
  /** Earliest first if missing. */
  order?: MatchOrder;
}

export interface SearchResult {
  count: number;
  /** The first of all in the order, up to the limit. */
  matches: Match[];
  /** Why nothing can match, if that is so whatever the limits. */
  note: string | null;
}

/** Stepping asks for this many at a time. */
const BATCH = 200;
/** They cross to the window in one message, and their CSV file has half a gigabyte. */
const MOST_EXPORTED = 10_000_000;
const BY_START: MatchOrder = { by: 'start', descending: false };

export function prepareSearch(trace: Trace, waits: Waits | null, { text, ranks }: SearchScope) {
  const criteria = criteriaOf(trace, text);
  const shown = ranks && new Set(ranks);
  const locations = locationsIn(trace.definitions, {
    ranks: criteria.ranks.filter((rank) => shown?.has(rank) ?? true),
  });
  return { scanner: new Scanner(trace, criteria, waits), locations };
}

function firstMatches(scanner: Scanner, locations: LocationIndex[], order: MatchOrder, limit: number): Match[] {
  // These need only the first pages.
  if (limit === 0 || (order.by === 'start' && !order.descending))
    return listMatches(scanner, locations, 'first', limit);
  const table = sortedMatches(scanner, locations, order, limit);
  return Array.from({ length: table.length }, (_, row) => matchAt(table, row));
}

function run(trace: Trace, waits: Waits | null, { limit = 0, order = BY_START, ...scope }: ListedSearch): SearchResult {
  const { scanner, locations } = prepareSearch(trace, waits, scope);
  const { definitions } = trace;
  const { criteria } = scanner;
  const count = countMatches(scanner, locations);
  const notes: [isSo: boolean, note: string][] = [
    [
      criteria.waiting !== null && waits?.length === 0,
      'No waiting was found. Either there is none, or the trace lacks the records that would show it.',
    ],
    [!criteria.paths.includes(1), 'No function that was called has such a name.'],
    [criteria.ranks.length === 0, `The trace has ${describeRanks(definitions)}.`],
    [locations.length === 0, 'The rank filter hides those ranks.'],
  ];
  return {
    count,
    matches: firstMatches(scanner, locations, order, Math.min(limit, count)),
    note: notes.find(([isSo]) => isSo)?.[1] ?? null,
  };
}

export const search = defineQuery({
  needs: { waits: waitsLayer },
  run: ({ trace, waits }, parameters: ListedSearch) => run(trace, waits, parameters),
});

/** For a search with no condition on waiting, which needs no analysis. */
export const searchWithoutWaits = defineQuery({
  needs: {},
  run: ({ trace }, parameters: ListedSearch) => run(trace, null, parameters),
});

/** For an export. */
export const allMatches = defineQuery({
  needs: { waits: waitsLayer },
  run({ trace, waits }, { order = BY_START, limit = MOST_EXPORTED, ...scope }: ListedSearch): MatchTable {
    const { scanner, locations } = prepareSearch(trace, waits, scope);
    const count = countMatches(scanner, locations);
    if (count > limit)
      throw new InputError(
        `There are ${formatNumber(count)} matches, and ${formatNumber(limit)} can be exported; narrow the search, such as by rank: or time:.`,
      );
    return sortedMatches(scanner, locations, order, count);
  },
});

/** Consecutive matches. `first` counts those before them. */
export interface MatchBatch {
  first: number;
  matches: Match[];
}

/** The matches from a time on, or those that reach from it to the one with that `index`, and some beyond. */
export const matchesNear = defineQuery({
  needs: { waits: waitsLayer },
  run({ trace, waits }, { time, index, ...scope }: SearchScope & { time: Ticks; index?: number }): MatchBatch {
    const { scanner, locations } = prepareSearch(trace, waits, scope);
    const least = Math.ceil(time);
    const before = countMatches(scanner, locations, { most: least - 1 });
    const distance = (index ?? before) - before;
    if (distance >= 0)
      return { first: before, matches: listMatches(scanner, locations, 'first', distance + BATCH, { least }) };
    const matches = listMatches(scanner, locations, 'last', BATCH - distance, { most: least - 1 });
    return { first: before - matches.length, matches };
  },
});
