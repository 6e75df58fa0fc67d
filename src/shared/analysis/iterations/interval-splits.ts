import { sumOf } from '../../base/lists';
import { median, quantile } from '../../base/statistics';
import { NONE } from '../../trace/definitions';

// Without the program's own functions in the trace, two different things can lie between the same two MPI calls: the
// brief gap inside an exchange, and the computation between exchanges. Their intervals must not be compared with each
// other, so a group that holds both is split by length.

/** Fewer intervals cannot tell two kinds from chance. More than the most would only cost time. */
const LEAST_INTERVALS = 20;
const MOST_INTERVALS = 400;
/** The typical brief interval and the typical long one are these quantiles, which ignore a few outliers at each end. */
const BRIEF_QUANTILE = 0.15;
const LONG_QUANTILE = 0.85;
/** The long intervals may be too few to reach their quantile. They still count if they hold this share of the time. */
const LONG_TIME_SHARE = 0.9;
/** Noise and imbalance change the length of a computation by less than this factor. */
const LEAST_LONG_OVER_BRIEF = 8;
/** The split lies at this share of the long length: well above the brief intervals, and below a fast long one. */
const SPLIT_SHARE = 1 / 3;
/** From this share of the long length on, an interval is clearly a long one. */
const CLEARLY_LONG_SHARE = 2 / 3;
/** Long intervals that come back less often are delays, not a part of the program's pattern. */
const LEAST_RETURNS = 4;
/** If some lengths are neither brief nor long, more than this share of the long ones must come at one fixed period. */
const REGULAR_SHARE = 0.6;
/** Intervals shorter than this hold no computation: they are the steps of a loop that only sends and receives. */
export const GAP_SECONDS = 5e-6;
/** Between such gaps, the computation need only hold this share of the time, if it comes at a fixed period. */
const BETWEEN_GAPS_TIME_SHARE = 0.5;

/** The shortest of the longest intervals that together hold a share of the time, or 0 if that is not above `least`. */
function shortestOfLongest(lengths: Float64Array, share: number, least: number): number {
  const sorted = lengths.filter((length) => length > least).sort();
  let rest = sumOf(sorted) - sumOf(lengths) * share;
  if (sorted.length === 0 || rest < 0) return 0;
  let index = 0;
  while (rest >= sorted[index]) rest -= sorted[index++];
  return sorted[index];
}

/** How the intervals come back that are about as long as `long`. */
function returnsOf(lengths: Float64Array, long: number): 'rarely' | 'irregularly' | 'regularly' {
  const periods: number[] = [];
  for (let index = 0, last = NONE; index < lengths.length; index++) {
    if (lengths[index] <= long * SPLIT_SHARE) continue;
    if (last !== NONE) periods.push(index - last);
    last = index;
  }
  if (periods.length < LEAST_RETURNS) return 'rarely';
  const usual = median(periods);
  const isRegular = usual > 1 && periods.filter((period) => period === usual).length > REGULAR_SHARE * periods.length;
  return isRegular ? 'regularly' : 'irregularly';
}

/** The typical long interval, if such ones are a part of the pattern. Otherwise 0. */
function frequentLong(sample: Float64Array, longestBrief: number): number {
  if (!sample.some((length) => length > longestBrief)) return 0;
  const long = Math.max(quantile(sample, LONG_QUANTILE), shortestOfLongest(sample, LONG_TIME_SHARE, longestBrief));
  if (long <= longestBrief) return 0;
  const isBetween = (length: number) => length > long / LEAST_LONG_OVER_BRIEF && length <= long * CLEARLY_LONG_SHARE;
  const returns = returnsOf(sample, long);
  return returns === 'regularly' || (returns === 'irregularly' && !sample.some(isBetween)) ? long : 0;
}

/** The same between gaps. It reads all lengths, since a loop of many messages may fill a sample by itself. */
function longBetweenGaps(lengths: Float64Array, longestGap: number): number {
  const long = shortestOfLongest(lengths, BETWEEN_GAPS_TIME_SHARE, longestGap);
  return long > 0 && returnsOf(lengths, long) === 'regularly' ? long : 0;
}

/**
 * The length that separates a group's brief intervals from its long ones, or Infinity. `lengths` are in time order, and
 * `gap` is `GAP_SECONDS` in their unit.
 */
export function splitLength(lengths: Float64Array, gap: number): number {
  if (lengths.length < LEAST_INTERVALS) return Infinity;
  const sample = lengths.subarray(0, MOST_INTERVALS);
  const brief = quantile(sample, BRIEF_QUANTILE);
  const longestBrief = LEAST_LONG_OVER_BRIEF * brief;
  let long = frequentLong(sample, longestBrief);
  if (long === 0 && brief < gap) long = longBetweenGaps(lengths, Math.max(gap, longestBrief));
  return long > 0 ? long * SPLIT_SHARE : Infinity;
}
