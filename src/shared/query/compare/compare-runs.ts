import { iterationErrors } from '../../analysis/compare/iteration-errors';
import { matchRuns } from '../../analysis/compare/match-runs';
import { type Both, both, type Side } from '../../analysis/compare/names';
import { type Pairing, sumByName } from '../../analysis/compare/pairing';
import { compareProtocols } from '../../analysis/compare/protocols';
import { areRelated } from '../../analysis/compare/related';
import { type Run, runNeeds } from '../../analysis/compare/run';
import type { Stretch } from '../../analysis/compare/stretch';
import { hasInit, mainFromTotals } from '../../analysis/efficiency/phases';
import { sumOf } from '../../base/lists';
import type { TimeRange } from '../../trace/definitions';
import { defineTask } from '../task';
import { causesInTotals, causesOnPaths } from './causes';
import { describeStretch } from './divergence';
import { byLargestChange, type FunctionChange, functionChanges } from './functions';
import { operatorChanges } from './operators';
import { type NameParameters, pairingOf, twoOf } from './paired-runs';
import { structureChanges } from './structure';
import { timeSplit } from './time-split';
import { pairWaves } from './wave-pairs';

function isOneProgram(runs: Both<Run>, { names, nameOfPath, totals, regions }: Pairing): boolean {
  const sums = (of: 'calls' | 'exclusive') =>
    both((side) => sumByName(nameOfPath[side], names.length, totals[side][of]));
  const [calls, ticks] = [sums('calls'), sums('exclusive')];
  return areRelated(
    names.map(({ pairedBy }, name) => ({
      region: regions[name],
      isUsersPair: pairedBy === 'user',
      calls: both((side) => calls[side][name]),
      seconds: both((side) => runs[side].trace.seconds(ticks[side][name])),
    })),
  );
}

function whyUnmatched(hasProfile: boolean, related: boolean, { isMatched }: Pairing): string | null {
  if (!related || !isMatched.includes(true))
    return 'The runs have too little in common. If they are of one program, pair the names that mean the same.';
  return hasProfile ? 'A profile holds only totals, so there are no calls to match.' : null;
}

/** The share of a run's calls that have a twin. */
function matchedShare(functions: FunctionChange[], side: Side): number {
  const withTwin = sumOf(functions, ({ calls, unpaired }) => calls[side] - (unpaired?.[side] ?? 0));
  return withTwin / sumOf(functions, ({ calls }) => calls[side]);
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
    const hasProfile = traces.some(({ definitions }) => definitions.isProfile);
    const related = isOneProgram(runs, pairing);
    const unmatched = whyUnmatched(hasProfile, related, pairing);
    const protocols = unmatched ? null : compareProtocols(runs);
    const matched = protocols && matchRuns(runs, pairing, protocols.patterns);
    const describe = (stretch: Stretch) => describeStretch(traces, pairing, stretch);
    const lengths = (of: (run: Run) => TimeRange) =>
      both((side) => traces[side].seconds(of(runs[side]).to - of(runs[side]).from));
    const noIterations = unmatched ?? (runs[0].iterations.unavailable && `Run A: ${runs[0].iterations.unavailable}`);
    const errors = matched && !noIterations ? iterationErrors(runs, matched) : null;
    // A trace is measured like the profile beside it, so that it equals its own.
    const mainSeconds = lengths(({ trace, phases }) =>
      hasProfile ? mainFromTotals(trace, phases.whole) : phases.main,
    );
    const functions = functionChanges(runs, pairing, matched);
    const waves = related ? pairWaves(runs, pairing, matched?.iterationsInB) : [];
    const structure = structureChanges({ runs, pairing, functions, protocols, matched, waves });
    const waitsDiffer = structure.some(({ kind }) => kind === 'partners' || kind === 'protocol' || kind === 'calls');
    const explained = { runs, pairing, functions, mainSeconds };
    const causesWithoutCalls = () => (related ? causesInTotals(explained) : []);
    return {
      /** Whether the runs are of one program. If not, only their totals are compared. */
      related,
      /** The share of each run's calls that have a twin. */
      matched: both((side) => (matched ? matchedShare(functions, side) : 0)),
      /** They add up to the difference of `mainSeconds`. */
      causes: matched ? causesOnPaths(explained, matched.pathAccounts, waitsDiffer) : causesWithoutCalls(),
      structure,
      seconds: lengths(({ trace }) => trace.extent.whole),
      /** From the last exit of MPI_Init to the last entry of MPI_Finalize. */
      mainSeconds,
      /** Whether both runs have those calls. */
      hasInit: traces.every(hasInit),
      mainStart: both((side) => traces[side].secondsAt(runs[side].phases.main.from)),
      ranks: both((side) => traces[side].definitions.processes.length),
      unpairedLocations: both((side) => traces[side].definitions.locations.length - pairing.locations.length),
      iterations: both((side) => (matched?.pathAccounts.iterations[side] ?? runs[side].iterations.count) || null),
      split: hasProfile ? null : timeSplit(runs),
      firstDivergence: matched?.firstDivergence ? describe(matched.firstDivergence) : null,
      divergences: matched?.largest.map(describe) ?? null,
      regions: byLargestChange(functions),
      operators: operatorChanges(runs),
      waves,
      drift: errors?.drift ?? null,
      map: errors?.map ?? null,
      /** Why a part is missing, or null. */
      unavailable: {
        calls: unmatched,
        iterations: noIterations,
        waves: related ? reasonOf(runs, ({ found }) => found.unavailable) : unmatched,
      },
    };
  },
});

export type Comparison = ReturnType<typeof compareRuns.run>;
