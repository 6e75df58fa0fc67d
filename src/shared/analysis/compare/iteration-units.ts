import { LEAST_REPEATS } from '../iterations/call-intervals';
import type { Both } from './names';
import type { Pairing } from './pairing';

/** The whole loop grew if this share of the repeated functions have their calls grow alike, within this factor. */
const LEAST_AGREEING = 0.75;
const MOST_DISAGREEMENT = 1.05;
/** From this factor on, one run's iterations are parts of the other's. It lies halfway to the least such case, two parts. */
const LEAST_PARTS = 1.5;

/** How many times as often B goes through the loop, by the numbers of calls. Null if the functions disagree. */
function growthOfLoop({ pairedCalls: [inA, inB], ranks }: Pick<Pairing, 'pairedCalls' | 'ranks'>): number | null {
  const repeated = [...inA.keys()].filter((name) => Math.min(inA[name], inB[name]) >= LEAST_REPEATS * ranks.length);
  const factors = repeated.map((name) => inB[name] / inA[name]).sort((a, b) => a - b);
  const median = factors[factors.length >> 1];
  const agreeing = factors.filter((factor) => Math.max(factor / median, median / factor) <= MOST_DISAGREEMENT);
  return factors.length > 0 && agreeing.length >= LEAST_AGREEING * factors.length ? median : null;
}

/**
 * What one of each run's iterations counts in a comparison. Each run's are found on their own, so a loop with three
 * reductions may show as one iteration in A and as three in B. Each of those then counts a third.
 */
export function iterationUnits(counts: Both<number>, pairing: Pick<Pairing, 'pairedCalls' | 'ranks'>): Both<number> {
  const growth = growthOfLoop(pairing);
  if (growth === null || growth === 1 || counts.includes(0)) return [1, 1];
  const partsInB = counts[1] / counts[0] / growth;
  if (partsInB >= LEAST_PARTS) return [1, 1 / partsInB];
  return 1 / partsInB >= LEAST_PARTS ? [partsInB, 1] : [1, 1];
}
