import { InputError } from '../base/input-error';
import { memoise } from '../base/memoise';
import type { Trace } from '../index/trace';
import type { Rank } from '../trace/definitions';
import { rankNumbers } from '../trace/rank-numbers';
import { isRuntime } from '../trace/regions';
import { matchNames } from './match-names';
import { parseSearch, type Quantity, type Search } from './parse-search';

/** Whole numbers, both included. */
export interface Bounds {
  least: number;
  most: number;
}

/** A search in the terms of one trace: ticks, regions and paths. */
export interface Criteria {
  /** 1 for those whose names match. */
  regions: Uint8Array;
  paths: Uint8Array;
  hasName: boolean;
  /** As recorded, like a profile's. Null if any will do. */
  duration: Bounds | null;
  waiting: Bounds | null;
  start: Bounds;
  ranks: Rank[];
}

const ANY: Bounds = { least: -Infinity, most: Infinity };

export const isWithin = (value: number, { least, most }: Bounds): boolean => value >= least && value <= most;

function boundsOf({ limits }: Search, wanted: Quantity, scale: number, zero = 0): Bounds | null {
  const own = limits.filter(({ quantity }) => quantity === wanted);
  let { least, most } = ANY;
  for (const { comparison, value } of own) {
    // 3 µs times 10⁹ is a hair off 3,000, which would decide about a call of just that length.
    const edge = Number((value * scale).toPrecision(15));
    if (comparison[0] === '>') least = Math.max(least, comparison === '>' ? Math.floor(edge) + 1 : Math.ceil(edge));
    else most = Math.min(most, comparison === '<' ? Math.ceil(edge) - 1 : Math.floor(edge));
  }
  return own.length > 0 ? { least: least + zero, most: most + zero } : null;
}

function compile({ definitions, callTree, extent }: Trace, text: string): Criteria {
  const search = parseSearch(text);
  const { ticksPerSecond, isProfile } = definitions;
  if (isProfile) throw new InputError('A profile holds no single calls to search for; list its functions instead.');
  const hasName = search.names.some(({ negated }) => !negated);
  const waiting = boundsOf(search, 'waiting', ticksPerSecond);
  const regions = matchNames(definitions.regions, search.names);
  // `wait>1ms` alone is about the calls that waited, not about `main`, which holds them all.
  if (waiting && !hasName)
    for (const [index, region] of definitions.regions.entries()) if (!isRuntime(region)) regions[index] = 0;
  const paths = new Uint8Array(callTree.length);
  for (let path = 1; path < paths.length; path++) paths[path] = regions[callTree.region[path]];
  const listed = search.ranks && new Set(search.ranks);
  const ranks = boundsOf(search, 'rank', 1) ?? ANY;
  return {
    regions,
    paths,
    hasName,
    duration: boundsOf(search, 'duration', ticksPerSecond),
    waiting,
    start: boundsOf(search, 'start', ticksPerSecond, extent.whole.from) ?? ANY,
    ranks: rankNumbers(definitions).flatMap((number, rank) =>
      (listed?.has(number) ?? true) && isWithin(number, ranks) ? rank : [],
    ),
  };
}

const latest = memoise<Criteria>();

/** Every tile of the timeline asks with the same text, so the names are matched once. */
export function criteriaOf(trace: Trace, text: string): Criteria {
  return latest([trace.callTree, text], () => compile(trace, text));
}
