import { maxOf, minOf, sumOf } from '../../base/lists';
import { meanOf, median } from '../../base/statistics';

/** An excess stands out from the noise if it is this many times the typical deviation. Exponential noise never is. */
const LEAST_OVER_NOISE = 30;
/** Times of ranks that differ by less than this share of an iteration change no prediction, so one stands for all. */
const SAME_TIME_SHARE = 0.005;
/** Means that differ by less than this many standard errors may do so by chance, even among many ranks. */
const STANDARD_ERRORS = 8;
/** Each delay is a line of the file. The smaller ones beyond these count as noise. */
const MOST_DELAYS = 100;

export interface WorkModel {
  /** For each rank, or one for all. */
  times: number[];
  /** The mean of the exponential time that is added to them. */
  noise: number;
  /** Time that all ranks take in addition, in some iterations, as for a checkpoint. */
  slowIterations: { iteration: number; excess: number }[];
  /** `rank` is an index into the series. */
  delays: { rank: number; iteration: number; excess: number }[];
}

/** One value for all ranks if they differ by less than `tolerance`. */
export function sameOrEach(times: number[], tolerance: number): number[] {
  return (maxOf(times) - minOf(times) <= tolerance ? [meanOf(times)] : times).map((time) => Math.max(0, time));
}

/**
 * Splits one computation's time on each rank and in each iteration into what a skeleton can say of it. The mean is kept
 * exactly. An excess counts as an event of its own from `leastDelay` on.
 */
export function modelWork(series: Float64Array[], iteration: number, leastDelay: number): WorkModel {
  const usual = series.map(median);
  const excesses = series.map((times, rank) => times.map((time) => time - usual[rank]));
  const byIteration = (summarise: (values: number[]) => number) =>
    series[0].map((_, index) => summarise(excesses.map((ofRank) => ofRank[index])));
  const least = Math.max(leastDelay, LEAST_OVER_NOISE * median(excesses.map((each) => median(each.map(Math.abs)))));

  // The lower median, so that one rank of two is a delay and not a slow iteration.
  const shared = byIteration((values) => values.sort((a, b) => a - b)[(values.length - 1) >> 1]);
  const slowIterations = [...shared.entries()]
    .filter(([, excess]) => excess > least)
    .map(([iteration, excess]) => ({ iteration, excess }));
  for (const { iteration, excess } of slowIterations) for (const ofRank of excesses) ofRank[iteration] -= excess;

  const outliers: WorkModel['delays'] = [];
  for (const [rank, ofRank] of excesses.entries())
    for (let iteration = 0; iteration < ofRank.length; iteration++)
      if (ofRank[iteration] > least) outliers.push({ rank, iteration, excess: ofRank[iteration] });
  const delays = outliers.sort((a, b) => b.excess - a.excess).slice(0, MOST_DELAYS);
  for (const { rank, iteration } of delays) excesses[rank][iteration] = 0;

  // What all ranks do together, such as slowing down over the run, makes nobody wait. So it is no noise.
  const together = byIteration(meanOf);
  const overall = meanOf(together);
  const ofRanks = excesses.map(meanOf);
  const squares = sumOf(excesses, (ofRank, rank) =>
    sumOf(ofRank, (excess, index) => (excess - ofRanks[rank] - together[index] + overall) ** 2),
  );
  const deviation = Math.sqrt(squares / Math.max(1, (series.length - 1) * (together.length - 1)));
  const tolerance = Math.max(SAME_TIME_SHARE * iteration, (STANDARD_ERRORS * deviation) / Math.sqrt(together.length));
  const means = sameOrEach(
    usual.map((time, rank) => time + ofRanks[rank]),
    tolerance,
  );
  const noise = Math.min(deviation, minOf(means));
  return { times: means.map((time) => time - noise), noise, slowIterations, delays };
}
