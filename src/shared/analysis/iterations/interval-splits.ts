import { sumOf } from '../../base/lists';
import { median, quantile } from '../../base/statistics';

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

/** The shortest of the longest intervals that together hold `LONG_TIME_SHARE` of the time. */
function shortestOfLongest(lengths: Float64Array): number {
  const sorted = lengths.slice().sort();
  let rest = sumOf(sorted) * (1 - LONG_TIME_SHARE);
  let index = 0;
  while (rest >= sorted[index]) rest -= sorted[index++];
  return sorted[index];
}

/** The length that separates a group's brief intervals from its long ones, or Infinity. `lengths` are in time order. */
export function splitLength(lengths: Float64Array): number {
  if (lengths.length < LEAST_INTERVALS) return Infinity;
  const sample = lengths.subarray(0, MOST_INTERVALS);
  const longestBrief = LEAST_LONG_OVER_BRIEF * quantile(sample, BRIEF_QUANTILE);
  if (!sample.some((length) => length > longestBrief)) return Infinity;
  const long = Math.max(quantile(sample, LONG_QUANTILE), shortestOfLongest(sample));
  if (long <= longestBrief) return Infinity;

  const split = long * SPLIT_SHARE;
  const longOnes = [...sample.keys()].filter((index) => sample[index] > split);
  const periods = longOnes.slice(1).map((index, nth) => index - longOnes[nth]);
  if (periods.length < LEAST_RETURNS) return Infinity;
  const isBetween = (length: number) => length > long / LEAST_LONG_OVER_BRIEF && length <= long * CLEARLY_LONG_SHARE;
  if (!sample.some(isBetween)) return split;
  const usual = median(periods);
  const isRegular = usual > 1 && periods.filter((period) => period === usual).length > REGULAR_SHARE * periods.length;
  return isRegular ? split : Infinity;
}
