import { defineQuery } from '../../analysis/layer';
import type { Waits } from '../../analysis/waits/waits';
import { waitsLayer } from '../../analysis/waits/waits-layer';
import type { Trace } from '../../index/trace';
import { criteriaOf } from '../../search/criteria';
import { countMatches, listMatches, type Match } from '../../search/matches';
import { Scanner } from '../../search/scanner';
import type { Rank, Ticks } from '../../trace/definitions';
import { describeRanks } from '../../trace/rank-numbers';
import { locationsIn } from '../../trace/scope';

export interface SearchScope {
  text: string;
  /** All ranks if missing or null. */
  ranks?: Rank[] | null;
}

export interface SearchResult {
  count: number;
  /** The first ones, up to the limit. */
  matches: Match[];
  /** Why nothing can match, if that is so whatever the limits. */
  note: string | null;
}

/** Stepping asks for this many at a time. */
const BATCH = 200;

export function prepareSearch(trace: Trace, waits: Waits | null, { text, ranks }: SearchScope) {
  const criteria = criteriaOf(trace, text);
  const shown = ranks && new Set(ranks);
  const locations = locationsIn(trace.definitions, {
    ranks: criteria.ranks.filter((rank) => shown?.has(rank) ?? true),
  });
  return { scanner: new Scanner(trace, criteria, waits), locations };
}

function run(
  trace: Trace,
  waits: Waits | null,
  { limit = 0, ...scope }: SearchScope & { limit?: number },
): SearchResult {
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
    matches: listMatches(scanner, locations, 'first', Math.min(limit, count)),
    note: notes.find(([isSo]) => isSo)?.[1] ?? null,
  };
}

export const search = defineQuery({
  needs: { waits: waitsLayer },
  run: ({ trace, waits }, parameters: SearchScope & { limit?: number }) => run(trace, waits, parameters),
});

/** For a search with no condition on waiting, which needs no analysis. */
export const searchWithoutWaits = defineQuery({
  needs: {},
  run: ({ trace }, parameters: SearchScope & { limit?: number }) => run(trace, null, parameters),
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
