import { type Both, both, type Side } from '../../analysis/compare/names';
import type { Pairing } from '../../analysis/compare/pairing';
import type { Run } from '../../analysis/compare/run';
import { locationOfRow } from '../../analysis/matching/rows';
import { maxBy } from '../../base/lists';
import { NONE } from '../../trace/definitions';
import { type Cause, plainCause } from './cause';
import { type Divergence, describeStretch } from './divergence';
import type { FunctionChange } from './functions';
import { counterpartOf } from './twin';

/** A call that was added, removed or moved is taken for the cause if its own waiting changed by this share of it. */
const LEAST_OWN_WAITING = 0.25;

interface Input {
  runs: Both<Run>;
  pairing: Pairing;
  /** By name. */
  functions: FunctionChange[];
}

/** Names the call whose waiting made one run slower by `seconds`, though no call in it is longer. */
export function waitingCause(input: Input, seconds: number): Cause {
  const { runs, functions } = input;
  const slower = seconds > 0 ? 1 : 0;
  const perRank = (name: number, side: number) =>
    (functions[name].waiting[side] ?? 0) / runs[side].trace.definitions.processes.length;
  const growth = (name: number) => perRank(name, slower) - perRank(name, 1 - slower);
  const grown = [...functions.keys()].filter((name) => growth(name) > 0);
  const changed = grown.filter(
    (name) => functions[name].unpaired?.some(Boolean) && growth(name) >= LEAST_OWN_WAITING * Math.abs(seconds),
  );
  if (grown.length === 0) return plainCause('waiting', seconds);
  const name = maxBy(changed.length > 0 ? changed : grown, growth);
  return { ...plainCause('waiting', seconds, functions[name].names), place: longestWait(input, slower, name) };
}

function longestWait({ runs, pairing }: Input, side: Side, name: number): Divergence | null {
  const { waits, communication, trace, phases } = runs[side];
  const { start, end, call } = waits;
  let longest = NONE;
  for (let wait = 0; wait < waits.length; wait++) {
    if (
      pairing.nameOfPath[side][communication.calls.path.get(call.get(wait))] !== name ||
      start.get(wait) < phases.main.from
    )
      continue;
    if (longest === NONE || end.get(wait) - start.get(wait) > end.get(longest) - start.get(longest)) longest = wait;
  }
  if (longest === NONE) return null;
  const traces = both((run) => runs[run].trace);
  const own = { location: locationOfRow(waits, longest), from: start.get(longest), to: end.get(longest) };
  const other = counterpartOf(traces, pairing, side, own.location, own);
  if (!other) return null;
  const ranges = both((run) => (run === side ? own : other));
  const excess = (side === 1 ? 1 : -1) * trace.seconds(own.to - own.from);
  return describeStretch(traces, pairing, { locations: both((run) => ranges[run].location), ranges, excess });
}
