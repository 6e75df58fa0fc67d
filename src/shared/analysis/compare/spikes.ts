import { type Account, LEAST_DEVIATIONS } from './account';
import { changeAlongBoth, type Entry, sizeOf } from './account-sums';
import { both } from './names';

/** Spikes are rare: they hit at most this share of a function's calls. */
const MOST_OF_CALLS = 0.1;
/** Each run must have this many. With one each, a delay may simply have moved. */
const LEAST_IN_EACH_RUN = 2;
/** A change stands out from the spikes if it is this many times the size that they reach in both runs. */
const STANDS_OUT = 3;
/** Two counts are alike up to this many standard deviations. Within a function, `LEAST_DEVIATIONS` holds. */
const MOST_DEVIATIONS = 3;

export interface Candidate {
  account: Account;
  /** Of its function, in one run. */
  calls: number;
}

const byLongerRun = (entries: Entry[]) =>
  both((side) => entries.filter(({ seconds }) => seconds[side] > seconds[1 - side]));

/**
 * The entries of each account that are spikes of noise. Both runs have those, of like size, at a like rate and in
 * scattered places. One function may have too few to tell, so size and rate are judged over all functions.
 */
export function findSpikes(candidates: Candidate[]): Map<Account, Entry[]> {
  const outliers = candidates
    .map((candidate) => ({ account: candidate.account, entries: outliersOf(candidate) }))
    .filter(({ entries }) => entries.length > 0 && haveLikeRates(entries, LEAST_DEVIATIONS) && areScattered(entries));
  const all = outliers.flatMap(({ entries }) => entries).sort((a, b) => sizeOf(b) - sizeOf(a));
  const reached = byLongerRun(all).map((entries) => entries[LEAST_IN_EACH_RUN - 1]);
  if (reached.some((entry) => !entry)) return new Map();
  const isSpike = (entry: Entry) => sizeOf(entry) < STANDS_OUT * Math.min(...reached.map(sizeOf));
  const spikes = all.filter(isSpike);
  if (!haveLikeRates(spikes) || !areScattered(spikes)) return new Map();
  return new Map(outliers.map(({ account, entries }) => [account, entries.filter(isSpike)]));
}

/** As many of the large changes as lie far outside all the others. */
function outliersOf({ account, calls }: Candidate): Entry[] {
  const large = account.large.slice(0, 2 * MOST_OF_CALLS * calls);
  let squares = account.squaredChanges;
  let count = 0;
  for (const [at, entry] of large.entries()) {
    squares -= changeAlongBoth(entry) ** 2;
    const others = account.entries - at - 1;
    if (others > 0 && sizeOf(entry) ** 2 * others > LEAST_DEVIATIONS ** 2 * squares) count = at + 1;
  }
  return large.slice(0, count).filter(({ hasExtraCalls }) => !hasExtraCalls);
}

function haveLikeRates(entries: Entry[], deviations = MOST_DEVIATIONS): boolean {
  const [inA, inB] = byLongerRun(entries);
  return (inB.length - inA.length) ** 2 <= deviations ** 2 * entries.length;
}

/** Whether no location has far more of them in one run than in the other. */
function areScattered(entries: Entry[]): boolean {
  const byLocation = new Map<number, Entry[]>();
  for (const entry of entries)
    byLocation.set(entry.locations[0], [...(byLocation.get(entry.locations[0]) ?? []), entry]);
  return [...byLocation.values()].every((own) => haveLikeRates(own));
}
