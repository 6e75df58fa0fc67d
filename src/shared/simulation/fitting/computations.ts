import { maxOf, sumOf } from '../../base/lists';
import { median } from '../../base/statistics';
import type { Rank } from '../../trace/definitions';
import type { CommonCalls } from './common-calls';
import type { RankLoop } from './rank-loop';

/** A gap between two calls is a computation of its own from either of these shares on. Smaller ones join the one before. */
const LEAST_GAP = { ofIteration: 0.02, ofLongest: 0.1 };

/** The work before one of the common calls. */
export interface Computation {
  /** The index of that call's step. */
  before: number;
  /** By index of the rank among the common calls' ranks: the ticks in each iteration. */
  series: Float64Array[];
  /** By the same index: the rank's gap that holds it in the first iteration. */
  firstGaps: number[];
}

function usualGaps({ gaps, body, iterations }: RankLoop): number[] {
  return body.map((_, position) =>
    median(Array.from({ length: iterations }, (_, iteration) => gaps[iteration * body.length + position])),
  );
}

/** The steps whose work lies in the gap before a rank's action: its own, and those just before that the rank leaves out. */
function stepsInGap(places: number[], position: number, steps: number): number[] {
  const previous = position > 0 ? places[position - 1] : places[places.length - 1] - steps;
  return Array.from({ length: places[position] - previous }, (_, index) => (previous + 1 + index + steps) % steps);
}

/**
 * Shares out the gaps between each rank's calls among the few places in the iteration where the ranks compute.
 * `edges` gives each rank's usual work before its first call, and after its last. The loop's very first gap also holds
 * the set-up, so it counts with its usual length.
 */
export function findComputations({ steps, stepsOfRank }: CommonCalls, loopOf: (rank: Rank) => RankLoop) {
  const ranks = [...stepsOfRank].map(([rank, places]) => {
    const loop = loopOf(rank);
    const spans = places.map((_, position) => stepsInGap(places, position, steps.length));
    return { loop, spans, usual: usualGaps(loop) };
  });
  // The ranks that leave out the fewest steps around a place tell best how much work is there.
  const best = steps.map(() => ({ span: Infinity, ticks: 0, ranks: 0 }));
  for (const { spans, usual } of ranks)
    for (const [position, span] of spans.entries())
      for (const step of span) {
        if (span.length < best[step].span) best[step] = { span: span.length, ticks: 0, ranks: 0 };
        if (span.length > best[step].span) continue;
        best[step].ticks += Math.max(0, usual[position]) / span.length;
        best[step].ranks++;
      }
  const weights = best.map(({ ticks, ranks }) => ticks / ranks);
  const least = Math.min(LEAST_GAP.ofIteration * sumOf(weights), LEAST_GAP.ofLongest * maxOf(weights));
  const computations = [...steps.keys()]
    .filter((step) => weights[step] >= least)
    .map((before): Computation => ({ before, series: [], firstGaps: [] }));

  const edges = ranks.map(({ loop, spans, usual }, index) => {
    const { iterations, gaps } = loop;
    const edge = { leading: 0, trailing: 0 };
    for (const { series } of computations) series.push(new Float64Array(iterations));
    for (const [position, span] of spans.entries()) {
      const own = span[span.length - 1];
      const inside = computations.filter(({ before }) => span.includes(before));
      const earlier = computations.filter(({ before }) => before < own).at(-1) ?? computations[0];
      const whole = sumOf(inside, ({ before }) => weights[before]);
      for (const computation of inside.length > 0 ? inside : [earlier]) {
        const share = whole > 0 ? weights[computation.before] / whole : 1;
        // A rank that leaves out the last steps does their work in the first gap of its next iteration.
        const isTrailing = inside.length > 0 && computation.before > own;
        const first = isTrailing ? spans.length : position;
        if (inside.length > 0) computation.firstGaps[index] = first;
        if (position === 0) edge[isTrailing ? 'trailing' : 'leading'] += share * usual[0];
        for (let iteration = 0, gap = first; iteration < iterations; iteration++, gap += spans.length)
          computation.series[index][iteration] += share * (gap > 0 && gap < gaps.length ? gaps[gap] : usual[0]);
      }
    }
    return edge;
  });
  return { computations, edges };
}
