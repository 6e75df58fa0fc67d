import { maxOf, sumOf } from '../../base/lists';
import { addPathTotals, EVERYTHING, emptyTotals } from '../../index/path-totals';
import { type Definitions, NONE, type Rank } from '../../trace/definitions';
import type { Account } from './account';
import { type Both, sides } from './names';
import { haveSameRanks, type Pairing } from './pairing';
import type { Run } from './run';

/** A rank is named if its time changed by this share of the largest change. */
const LEAST_OF_LARGEST = 0.5;
/** The others must have changed by less than this share of that, on average. */
export const MOST_OF_OTHERS = 0.25;
/** And this share of the change along the critical paths must lie on the named ranks. */
const LEAST_ON_PATHS = 2 / 3;
/** Where no rank's time changed by this share of a cause, the function costs the run more or less for its timing alone. */
const LEAST_OF_CAUSE = 0.25;
/** Work was moved, not added or removed, if the other ranks make up for this share of the named ranks' change. */
export const LEAST_MOVED = 0.5;

/** For each account, by rank: its seconds in B less those in A, without waiting, one-offs and spikes. Empty if the runs have other ranks. */
export function rankChanges(runs: Both<Run>, pairing: Pairing, accounts: Account[]): Map<Account, Float64Array> {
  if (accounts.length === 0 || !haveSameRanks(runs, pairing)) return new Map();
  const changes = accounts.map(() => new Float64Array(pairing.ranks.length));
  for (const side of sides) {
    const { trace, waits, communication } = runs[side];
    const nameOfPath = pairing.nameOfPath[side];
    const pathsOf = accounts.map(({ names }) =>
      [...nameOfPath.keys()].filter((path) => nameOfPath[path] === names[side]),
    );
    const mayWait = accounts.some(({ names }) => names[side] !== NONE && pairing.isRuntime[names[side]]);
    const totals = emptyTotals(trace.callTree);
    const { exclusive } = totals;
    for (const [location, { rank }] of trace.definitions.locations.entries()) {
      addPathTotals(trace, location, EVERYTHING, totals);
      for (let wait = waits.first[location]; mayWait && wait < waits.first[location + 1]; wait++)
        exclusive[communication.calls.path.get(waits.call.get(wait))] -= waits.end.get(wait) - waits.start.get(wait);
      for (const [at, paths] of pathsOf.entries())
        changes[at][rank] += (side === 1 ? 1 : -1) * trace.seconds(sumOf(paths, (path) => exclusive[path]));
      for (const paths of pathsOf) for (const path of paths) exclusive[path] = 0;
    }
  }
  const { locations } = runs[0].trace.definitions;
  for (const [at, { taken }] of accounts.entries())
    for (const entry of taken) changes[at][locations[entry.locations[0]].rank] -= entry.seconds[1] - entry.seconds[0];
  return new Map(accounts.map((account, at) => [account, changes[at]]));
}

/** The ranks that a cause of `seconds` lies on, if they stand out, and whether the function's work was only spread anew. */
export function whereItChanged(
  { locations }: Definitions,
  account: Account,
  changes: Float64Array | undefined,
  seconds: number,
): { ranks: Rank[] | null; isImbalance: boolean } {
  if (!changes) return { ranks: null, isImbalance: false };
  const direction = Math.sign(seconds);
  const growth = changes.map((change) => change * direction);
  const largest = maxOf(growth);
  if (largest < LEAST_OF_CAUSE * Math.abs(seconds)) return { ranks: null, isImbalance: true };

  const isNamed = (rank: Rank) => growth[rank] >= LEAST_OF_LARGEST * largest;
  const named = [...growth.keys()].filter(isNamed);
  const ofNamed = sumOf(named, (rank) => growth[rank]);
  const ofOthers = sumOf(growth) - ofNamed;
  const onPaths = [...account.changeByLocation].map(([location, change]) => ({
    rank: locations[location].rank,
    growth: change * direction,
  }));
  const standOut =
    ofOthers / (growth.length - named.length) < (MOST_OF_OTHERS * ofNamed) / named.length &&
    sumOf(onPaths, ({ rank, growth }) => (isNamed(rank) ? growth : 0)) >=
      LEAST_ON_PATHS * sumOf(onPaths, ({ growth }) => growth);
  return {
    ranks: named.length < growth.length && standOut ? named : null,
    isImbalance: -ofOthers >= LEAST_MOVED * ofNamed,
  };
}
