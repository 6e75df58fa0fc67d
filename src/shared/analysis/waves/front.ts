import { NONE, type Rank } from '../../trace/definitions';
import { GrowingTable } from '../../trace/table';
import { locationOfRow } from '../matching/rows';
import { isForReceiver } from '../waits/waits';
import type { LagTable } from './lags';
import { arePartners, type Partners, partnersOf, ringDistance } from './partners-layer';
import type { WaveContext } from './wave-context';
import { frontSchema } from './waves';

/** The shortest paths from a rank through partners, in order of length. The search stops once it has all `wanted`. */
export function hopsFrom(partners: Partners, origin: Rank, wanted?: Set<Rank>): Map<Rank, number> {
  const hops = new Map([[origin, 0]]);
  let missing = wanted?.size ?? partners.first.length - 2;
  // A Map's iterator visits what is added meanwhile, so it is its own queue.
  for (const [rank, hop] of hops) {
    if (missing === 0) break;
    for (const partner of partnersOf(partners, rank)) {
      if (hops.has(partner)) continue;
      hops.set(partner, hop + 1);
      if (!wanted || wanted.has(partner)) missing--;
    }
  }
  return hops;
}

/** The ranks that a delay reached from partner to partner. `rowsOfDelay` are its lags, in order of arrival. */
export function frontOf({ waits, partners }: WaveContext, lags: LagTable, rowsOfDelay: Int32Array) {
  const { rank, wait, cause, charge, lag } = lags;
  const [originRow, ...reached] = rowsOfDelay;
  const frontRows = new Map([[originRow, NONE]]);
  const front = new GrowingTable(frontSchema, reached.length);
  const { rows } = front;
  let ranksReachedBackwards = 0;
  for (const source of reached) {
    const from = frontRows.get(cause[source]);
    if (from === undefined || !arePartners(partners, rank[cause[source]], rank[source])) continue;
    const row = front.add();
    frontRows.set(source, row);
    rows.rank[row] = rank[source];
    rows.location[row] = locationOfRow(waits, wait[source]);
    rows.time[row] = lags.waitStart[source];
    rows.until[row] = lags.waitEnd[source];
    rows.charge[row] = charge[source];
    rows.lag[row] = lag[source];
    rows.wait[row] = wait[source];
    rows.from[row] = from;
    ranksReachedBackwards += isForReceiver[lags.waitPattern[source]];
    if (!partners.isLine) continue;
    const distance = ringDistance(rank[cause[source]], rank[source], partners.first.length - 1);
    rows.hop[row] = from === NONE ? 1 : rows.hop[from] + 1;
    rows.position[row] = from === NONE ? distance : rows.position[from] + distance;
  }
  if (!partners.isLine) {
    const hops = hopsFrom(partners, rank[originRow], new Set(rows.rank.subarray(0, front.length)));
    for (let row = 0; row < front.length; row++) rows.hop[row] = hops.get(rows.rank[row]) ?? 0;
  }
  return { front: front.finish(), ranksReachedBackwards };
}
