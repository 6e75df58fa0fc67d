import { InputError } from '../base/input-error';
import { formatCount, listOf } from '../text/format';
import type { Definitions, Rank, RankNumber } from './definitions';

// A trace may hold only some ranks of its run. Code counts those from 0, but users read and type the run's own numbers.

type Ranks = Pick<Definitions, 'processes'>;

export const rankNumber = ({ processes }: Ranks, rank: Rank): RankNumber => processes[rank]?.rankNumber ?? rank;

/** In the same order. */
export const rankNumbers = (definitions: Ranks, ranks: Iterable<Rank> = definitions.processes.keys()): RankNumber[] =>
  Array.from(ranks, (rank) => rankNumber(definitions, rank));

export const highestRankNumber = (definitions: Ranks): RankNumber =>
  rankNumbers(definitions).reduce((one, other) => Math.max(one, other), 0);

/** "0-3,8" */
export function formatRanks(numbers: RankNumber[]): string {
  const rising = [...numbers].sort((a, b) => a - b);
  const starts = rising.filter((number, index) => rising[index - 1] !== number - 1);
  const ends = rising.filter((number, index) => rising[index + 1] !== number + 1);
  return starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`)).join(',');
}

/** "ranks 4 to 7, 9" */
export function describeRanks(definitions: Ranks): string {
  const list = formatRanks(rankNumbers(definitions)).replaceAll('-', ' to ').replaceAll(',', ', ');
  return `${definitions.processes.length === 1 ? 'only rank' : 'ranks'} ${list}`;
}

/** The ranks with these numbers, in the same order. Those that the trace lacks are left out. */
export function knownRanks(definitions: Ranks, numbers: RankNumber[]): Rank[] {
  const ranks = new Map(rankNumbers(definitions).map((number, rank) => [number, rank]));
  return numbers.flatMap((number) => ranks.get(number) ?? []);
}

/** The ranks that a user typed, in the trace's order. Refuses a number that the trace lacks. */
export function ranksNumbered(definitions: Ranks, numbers: RankNumber[]): Rank[] {
  const ranks = knownRanks(definitions, numbers);
  if (ranks.length === numbers.length) return ranks.sort((a, b) => a - b);
  const own = new Set(rankNumbers(definitions));
  const missing = numbers.find((number) => !own.has(number));
  throw new InputError(`There is no rank ${missing}: the trace has ${describeRanks(definitions)}.`);
}

/** Gives the processes their numbers in the run, unless one is unknown or two are the same. */
export function numberRanks({ processes }: Ranks, numbers: (RankNumber | null)[]): void {
  const isUsable = !numbers.includes(null) && new Set(numbers).size === processes.length;
  for (const [rank, process] of processes.entries()) {
    const number = isUsable ? (numbers[rank] as RankNumber) : rank;
    if (number === rank) delete process.rankNumber;
    else process.rankNumber = number;
  }
}

/** The 5 of "MPI Rank 5", "rank-5" or "trace_rank5". */
export function rankNumberIn(name: string): RankNumber | null {
  const digits = /(?<![a-z]|(?:local|node)[ _-])rank[\s_=-]?(\d{1,7})(?!\d)/i.exec(name)?.[1];
  return digits === undefined ? null : Number(digits);
}

/** Longer lists are counted, and only begun. */
const MOST_RANGES_NAMED = 6;

/** "thread 1", or "threads 0 to 3 and 6". */
export function numbered(noun: string, numbers: number[]): string {
  if (numbers.length === 1) return `${noun} ${numbers[0]}`;
  const ranges = formatRanks(numbers)
    .split(',')
    .flatMap((range) => {
      const [first, last] = range.split('-');
      return Number(last) === Number(first) + 1 ? [first, last] : range.replace('-', ' to ');
    });
  if (ranges.length <= MOST_RANGES_NAMED) return `${noun}s ${listOf(ranges)}`;
  return `${formatCount(numbers.length, noun)} (${ranges.slice(0, MOST_RANGES_NAMED).join(', ')}, …)`;
}
