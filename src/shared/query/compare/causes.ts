import type { Account } from '../../analysis/compare/account';
import { launcherOf } from '../../analysis/compare/launchers';
import { type Both, both, type Side } from '../../analysis/compare/names';
import type { Pairing } from '../../analysis/compare/pairing';
import type { PathAccounts } from '../../analysis/compare/path-accounts';
import { rankChanges, whereItChanged } from '../../analysis/compare/rank-changes';
import type { Run } from '../../analysis/compare/run';
import { divideDifference } from '../../analysis/compare/shares';
import { findSpikes } from '../../analysis/compare/spikes';
import { sumOf } from '../../base/lists';
import { NONE } from '../../trace/definitions';
import { rankNumbers } from '../../trace/rank-numbers';
import { isState } from '../../trace/regions';
import { type Cause, largestChanges, plainCause, withRest } from './cause';
import { describeStretch } from './divergence';
import type { FunctionChange } from './functions';
import { waitingCause } from './waiting-cause';

/** The twins set limits to the shares only if no more than this share of the two paths has none. */
const MOST_WITHOUT_TWINS = 0.05;
/** From this share of the runtime a function is named, however much its calls vary. */
const MOST_NOISE = 0.05;
/** A call stands out only among at least this many others. */
const LEAST_USUAL_ENTRIES = 8;

export interface CauseInput {
  runs: Both<Run>;
  pairing: Pairing;
  /** By name. */
  functions: FunctionChange[];
  mainSeconds: Both<number>;
}

/** The causes that the two critical paths show. They add up to the difference of `mainSeconds`. */
export function causesOnPaths(input: CauseInput, pathAccounts: PathAccounts, waitsDiffer: boolean): Cause[] {
  const { runs, pairing, mainSeconds } = input;
  const usual = pathAccounts.finish();
  const repeated = usual.filter((account) => mayHoldOneOffs(input, account));
  const found = findSpikes(repeated.map((account) => ({ account, calls: callsOf(input, account) })));
  const spikes = new Set([...found].map(([account, entries]) => account.take(entries)));
  const oneOffs = new Set(repeated.flatMap((account) => account.takeOneOffs()));
  const { extraIterations, secondsWithoutTwins } = pathAccounts;
  const { shares, waiting } = divideDifference([...usual, ...oneOffs, ...spikes, extraIterations], {
    hasChanged: (account) => spikes.has(account) || hasChanged(input, account, found.has(account)),
    hasTwins: secondsWithoutTwins <= MOST_WITHOUT_TWINS * sumOf(mainSeconds),
    waitsDiffer,
  });

  // The spikes take their share like any change, and it goes to the rest.
  const named = shares.filter(({ account }) => !spikes.has(account));
  const listed = largestChanges([...named, { account: null, seconds: waiting }], mainSeconds);
  // The totals of a function that also stands in for another say nothing of this account alone.
  const standingIn = new Set(usual.flatMap(({ names }) => (names[0] === names[1] ? [] : names)));
  const steady = listed.flatMap(({ account }) =>
    account && usual.includes(account) && !standingIn.has(account.names[0]) ? account : [],
  );
  const changesByRank = rankChanges(runs, pairing, steady);
  const { definitions } = runs[0].trace;
  const causes = listed.map(({ account, seconds }): Cause => {
    if (!account) return waitingCause(input, seconds);
    const place = placeOf(input, account, seconds);
    if (account === extraIterations) return { ...plainCause('iterations', seconds), place };
    const launcher = launcherOf(pairing, account.names[0]);
    if (launcher !== NONE) return { ...plainCause('kernels', seconds, pairing.names[launcher].names), place };
    const names = both((side) => pairing.names[account.names[side]]?.names[side] ?? null);
    const isInOneRun = account.names[0] === account.names[1] && isCalledByOneRun(input, account.names[0]);
    const cause = { ...plainCause('delay', seconds, names), isInOneRun, place };
    if (oneOffs.has(account)) return { ...cause, ranks: place && [place.rank] };
    const { ranks, isImbalance } = whereItChanged(definitions, account, changesByRank.get(account), seconds);
    const isRuntime = account.names.some((name) => pairing.isRuntime[name]);
    const kind = isRuntime ? 'communication' : isImbalance ? 'imbalance' : 'computation';
    return { ...cause, kind, ranks: ranks && rankNumbers(definitions, ranks) };
  });
  return withRest(causes, mainSeconds);
}

/** A profile has no critical path, so its causes are the changes on the mean rank. */
export function causesInTotals({ runs, pairing, functions, mainSeconds }: CauseInput): Cause[] {
  const threads = both((side) => runs[side].trace.definitions.locations.filter(({ kind }) => kind === 'thread').length);
  const changes = functions.flatMap(({ exclusive, names }, name) => {
    if (['init', 'finalize'].includes(pairing.regions[name].role)) return [];
    const seconds = exclusive[1] / threads[1] - exclusive[0] / threads[0];
    return plainCause(pairing.isRuntime[name] ? 'communication' : 'computation', seconds, names);
  });
  return withRest(largestChanges(changes, mainSeconds), mainSeconds);
}

function hasChanged({ functions, mainSeconds }: CauseInput, account: Account, hasSpikes: boolean): boolean {
  const [a, b] = account.names;
  if (Math.abs(sumOf(account.twinChange) / 2) >= MOST_NOISE * Math.min(...mainSeconds)) return true;
  // The totals hold the spikes too.
  if (a !== b || !functions[a] || hasSpikes) return account.hasChanged(null);
  const { calls, exclusive, waiting } = functions[a];
  const totals = both((side) => exclusive[side] - (waiting[side] ?? 0));
  return account.hasChanged(calls[0] === calls[1] ? totals : null);
}

const callsOf = ({ functions }: CauseInput, { names, entries }: Account) => functions[names[0]]?.calls[0] ?? entries;

function isCalledByOneRun({ runs, pairing }: CauseInput, name: number): boolean {
  if (name === NONE || !pairing.names[name].names.includes(null)) return false;
  return !runs.some(({ trace }) => isState(trace.definitions, pairing.regions[name]));
}

/** A function that every rank calls once has few entries too, but its change is no one-off. */
function mayHoldOneOffs({ runs, pairing, functions }: CauseInput, { entries, names }: Account): boolean {
  if (launcherOf(pairing, names[0]) !== NONE) return false;
  const isRare = (side: Side) =>
    names[side] === NONE || functions[names[side]].calls[side] < runs[side].trace.definitions.processes.length;
  const isInOneRun = names[0] !== names[1] || functions[names[0]]?.names.includes(null) === true;
  return entries > LEAST_USUAL_ENTRIES || (isInOneRun && isRare(0) && isRare(1));
}

/** The entry that changed most in the direction of the cause. */
function placeOf({ runs, pairing }: CauseInput, { largest }: Account, seconds: number) {
  const entry = largest.find(({ seconds: [a, b] }) => (b - a) * seconds > 0) ?? largest[0];
  if (!entry) return null;
  const traces = both((side) => runs[side].trace);
  return describeStretch(traces, pairing, { ...entry, excess: entry.seconds[1] - entry.seconds[0] });
}
