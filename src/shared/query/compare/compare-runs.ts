import { iterationErrors } from '../../analysis/compare/iteration-errors';
import { matchRuns } from '../../analysis/compare/match-runs';
import { type Both, both } from '../../analysis/compare/names';
import type { Pairing } from '../../analysis/compare/pairing';
import { type Run, runNeeds } from '../../analysis/compare/run';
import type { Stretch } from '../../analysis/compare/stretch';
import type { TimeRange } from '../../trace/definitions';
import { defineTask } from '../task';
import { describeStretch } from './divergence';
import { functionChanges } from './functions';
import { type NameParameters, pairingOf, twoOf } from './paired-runs';
import { timeSplit } from './time-split';
import { pairWaves } from './wave-pairs';

function whyUnmatched(runs: Both<Run>, { isMatched }: Pairing): string | null {
  if (runs.some(({ trace }) => trace.definitions.isProfile)) return 'A profile holds totals, and no calls to match.';
  if (isMatched.includes(true)) return null;
  return 'The runs have no function in common. Pair the names that mean the same.';
}

function reasonOf(runs: Both<Run>, reason: (run: Run) => string | null): string | null {
  const [a, b] = runs.map(reason);
  return a === b ? a : [a && `Run A: ${a}`, b && `Run B: ${b}`].filter(Boolean).join(' ');
}

/** All that differs between two runs. Pairs are [A, B], and differences are B less A, in seconds. */
export const compareRuns = defineTask({
  needs: runNeeds,
  run(inputs, parameters: NameParameters) {
    const runs = twoOf(inputs);
    const traces = both((side) => runs[side].trace);
    const pairing = pairingOf(runs, parameters);
    const unmatched = whyUnmatched(runs, pairing);
    const matched = unmatched ? null : matchRuns(runs, pairing);
    const describe = (stretch: Stretch) => describeStretch(traces, pairing, stretch);
    const lengths = (of: (run: Run) => TimeRange) =>
      both((side) => traces[side].seconds(of(runs[side]).to - of(runs[side]).from));
    const split = traces.some(({ definitions }) => definitions.isProfile) ? null : runs.map(timeSplit);
    const noIterations = unmatched ?? (runs[0].iterations.unavailable && `Run A: ${runs[0].iterations.unavailable}`);
    const errors = matched && !noIterations ? iterationErrors(runs, matched) : null;
    return {
      seconds: lengths(({ trace }) => trace.extent.whole),
      /** From the last exit of MPI_Init to the last entry of MPI_Finalize. */
      mainSeconds: lengths(({ phases }) => phases.main),
      mainStart: both((side) => traces[side].secondsAt(runs[side].phases.main.from)),
      ranks: both((side) => traces[side].definitions.processes.length),
      unpairedLocations: both((side) => traces[side].definitions.locations.length - pairing.locations.length),
      iterations: both((side) => runs[side].iterations.count || null),
      split: split && {
        computation: both((side) => split[side].computation),
        transfer: both((side) => split[side].transfer),
        waiting: both((side) => split[side].waiting),
      },
      firstDivergence: matched?.firstDivergence ? describe(matched.firstDivergence) : null,
      divergences: matched?.largest.map(describe) ?? null,
      regions: functionChanges(runs, pairing, matched),
      waves: pairWaves(runs, matched?.iterationsInB ?? runs[1].iterations),
      drift: errors?.drift ?? null,
      map: errors?.map ?? null,
      /** Why a part is missing, or null. */
      unavailable: {
        calls: unmatched,
        iterations: noIterations,
        waves: reasonOf(runs, ({ found }) => found.unavailable),
      },
    };
  },
});

export type Comparison = ReturnType<typeof compareRuns.run>;
