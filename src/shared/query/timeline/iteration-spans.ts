import {
  boundariesOf,
  type Iterations,
  iterationCountOf,
  iterationsLayer,
} from '../../analysis/iterations/iterations-layer';
import { defineQuery } from '../../analysis/layer';
import { maxBy } from '../../base/lists';
import { firstAbove } from '../../base/sorted';
import type { LocationIndex, Rank, Ticks, TimeRange } from '../../trace/definitions';

/** One iteration of one rank. Ranks that are out of step have it at other times. */
export interface IterationSpan {
  /** From 0. */
  index: number;
  count: number;
  rank: Rank;
  location: LocationIndex;
  range: TimeRange;
}

export type IterationChoice =
  | { which: 'typical' | 'slowest' }
  /** So many iterations from the one that a rank is in at a time. */
  | { which: 'beside'; rank: Rank | null; time: Ticks; step: number };

/** The longest on any rank. */
function slowestOf(iterations: Iterations, ranks: Rank[]): [Rank, number] {
  let slowest = { rank: ranks[0], index: 0, length: 0 };
  for (const rank of ranks) {
    const boundaries = boundariesOf(iterations, rank);
    for (let index = 0; index < boundaries.length - 1; index++) {
      const length = boundaries[index + 1] - boundaries[index];
      if (length > slowest.length) slowest = { rank, index, length };
    }
  }
  return [slowest.rank, slowest.index];
}

/** The one of median length. Of several as long, that nearest to the middle of the run. */
function typicalOf(boundaries: Float64Array): number {
  const lengths = boundaries.slice(1).map((end, index) => end - boundaries[index]);
  const median = lengths.slice().sort()[(lengths.length - 1) >> 1];
  const candidates = [...lengths.keys()].filter((index) => lengths[index] === median);
  return maxBy(candidates, (index) => -Math.abs(index - lengths.length / 2));
}

/** The iteration to go to among some ranks (null is all), or the reason why there is none. */
export const iterationSpan = defineQuery({
  needs: { iterations: iterationsLayer },
  run({ iterations }, choice: IterationChoice & { ranks: Rank[] | null }): IterationSpan | string {
    if (iterations.unavailable) return iterations.unavailable;
    const countOf = (rank: Rank) => iterationCountOf(iterations, rank);
    const ranks = (choice.ranks ?? [...iterations.locationOfRank.keys()]).filter((rank) => countOf(rank) > 0);
    if (ranks.length === 0) return 'None of the shown ranks has iterations.';
    const asked = choice.which === 'beside' ? choice.rank : null;
    let rank = asked !== null && ranks.includes(asked) ? asked : maxBy(ranks, countOf);
    let index = 0;
    if (choice.which === 'beside') index = firstAbove(boundariesOf(iterations, rank), choice.time) - 1 + choice.step;
    else if (choice.which === 'typical') index = typicalOf(boundariesOf(iterations, rank));
    else [rank, index] = slowestOf(iterations, ranks);
    const count = countOf(rank);
    index = Math.max(0, Math.min(count - 1, index));
    const [from, to] = boundariesOf(iterations, rank).subarray(index, index + 2);
    return { index, count, rank, location: iterations.locationOfRank[rank], range: { from, to } };
  },
});
