import { type Both, both, type Side } from '../../analysis/compare/names';
import type { Pairing } from '../../analysis/compare/pairing';
import type { Run } from '../../analysis/compare/run';
import { boundariesOf, type Iterations } from '../../analysis/iterations/iterations-layer';
import { firstAbove } from '../../base/sorted';
import type { Rank, RankNumber } from '../../trace/definitions';
import { type ReportedWave, waveReport } from '../waves/wave-report';

/** `index` is its place among its own run's waves. */
export type ComparedWave = ReportedWave & { index: number };

const MOST_ITERATIONS_APART = 2;

/** Waves pair if they start on the same rank at about the same point of the program. A's come first, costliest first. */
export function pairWaves(
  runs: Both<Run>,
  { ranks }: Pairing,
  iterationsInB?: Iterations,
): Both<ComparedWave | null>[] {
  const ranksInA = new Map(ranks.map(([a, b]) => [b, a]));
  // B's iterations are counted as A's where they were carried over.
  const iterationStarts = (side: Side, rank: Rank) => {
    const inA = side === 1 ? ranksInA.get(rank) : undefined;
    return iterationsInB && inA !== undefined
      ? boundariesOf(iterationsInB, inA)
      : boundariesOf(runs[side].iterations, rank);
  };
  const [inA, inB] = both((side) =>
    waveReport.run(runs[side], {}).waves.map((wave, index) => {
      const { rank, start, end } = runs[side].found.waves[index];
      return {
        wave: { ...wave, index },
        iteration: firstAbove(iterationStarts(side, rank), (start + end) / 2),
      };
    }),
  );
  const keyOf = (rank: RankNumber, iteration: number) => `${rank} ${iteration}`;
  const waiting = new Map<string, ComparedWave[]>();
  for (const { wave, iteration } of [...inB].reverse()) {
    const key = keyOf(wave.originRank, iteration);
    if (!waiting.get(key)?.push(wave)) waiting.set(key, [wave]);
  }
  const pairs = inA.map(({ wave }): Both<ComparedWave | null> => [wave, null]);
  for (let apart = 0; apart <= MOST_ITERATIONS_APART; apart++) {
    for (const [at, { wave, iteration }] of inA.entries()) {
      const take = (step: number) => waiting.get(keyOf(wave.originRank, iteration + step))?.pop();
      pairs[at][1] ??= take(apart) ?? take(-apart) ?? null;
    }
  }
  const alone = [...waiting.values()].flat().sort((a, b) => a.index - b.index);
  return [...pairs, ...alone.map((wave): Both<ComparedWave | null> => [null, wave])];
}
