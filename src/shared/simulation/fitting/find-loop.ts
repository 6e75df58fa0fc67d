import { grouped } from '../../base/lists';
import { stepKinds } from '../skeleton/loop-program';
import type { Action } from './actions';

/** A loop needs this many turns to be told from a sequence of similar phases. */
const LEAST_TURNS = 3;
/** A collective that is in fewer of the iterations is an occasional one, such as a convergence test. */
const REGULAR_SHARE = 0.75;
/** The search for the period ends at the first that covers this share of the actions. Set-up may take the rest. */
const GOOD_COVERAGE = 0.9;
/** Past this many actions, an iteration would be no file that a person can edit. */
const LONGEST_PERIOD = 2000;

/** Where a sequence repeats with one period. */
export interface Repetition {
  start: number;
  period: number;
  turns: number;
}

/** The repetition around the middle of a sequence that covers the most of it, with the shortest period that does. */
export function findRepetition(tokens: ArrayLike<unknown>): Repetition | null {
  const middle = tokens.length >> 1;
  let best: Repetition | null = null;
  let covered = 0;
  for (let period = 1; period <= Math.min(LONGEST_PERIOD, tokens.length / LEAST_TURNS); period++) {
    let [start, end] = [middle, middle];
    while (start > 0 && tokens[start - 1] === tokens[start - 1 + period]) start--;
    while (end + period < tokens.length && tokens[end] === tokens[end + period]) end++;
    const length = end + period - start;
    if (length < LEAST_TURNS * period || length <= covered) continue;
    [best, covered] = [{ start, period, turns: Math.floor(length / period) }, length];
    if (covered >= GOOD_COVERAGE * tokens.length) break;
  }
  return best;
}

export interface Loop {
  /** The actions of all iterations, `period` for each, without the occasional ones. */
  regular: Action[];
  period: number;
  iterations: number;
  /** Collectives that only some iterations have. `before` is the index in `regular` of the action that follows. */
  occasional: { action: Action; before: number }[];
}

const isCollective = ({ table }: Action) => table === 'collectives';
/** Equal for the same call with the same partner. */
const tokenOf = (action: Action) => action.peer * stepKinds.length + stepKinds.indexOf(action.kind);

/**
 * A rank's main loop, or null. The calls alone cannot tell one iteration with two equal exchanges from two iterations,
 * so `expected` gives the number that the analysis of the computation found. If it is null, an iteration is the shortest
 * sequence of calls that repeats, with all its collectives.
 */
export function findLoop(actions: Action[], expected: number | null): Loop | null {
  const blocking = actions.filter((action) => isCollective(action) && action.completes.length > 0);
  const rare = [...grouped(blocking, tokenOf).values()].filter(
    ({ length }) => length < REGULAR_SHARE * (expected ?? 0),
  );
  const isOccasional = new Set(rare.flat());
  const others = actions.filter((action) => !isOccasional.has(action));
  const repetition = findRepetition(others.map(tokenOf));
  if (!repetition) return null;

  const turnsInOne = expected ? Math.max(1, Math.round(repetition.turns / expected)) : 1;
  const period = repetition.period * turnsInOne;
  const iterations = Math.floor(repetition.turns / turnsInOne);
  const regular = others.slice(repetition.start, repetition.start + period * iterations);
  const first = actions.indexOf(regular[0]);
  const occasional: Loop['occasional'] = [];
  for (let index = first, before = 0; index < actions.length; index++) {
    const action = actions[index];
    // After the last iteration, only what the loop had before still belongs to it.
    const belongs = before < regular.length || occasional.some((other) => tokenOf(other.action) === tokenOf(action));
    if (action === regular[before]) before++;
    else if (isOccasional.has(action) && belongs) occasional.push({ action, before });
    else break;
  }
  return { regular, period, iterations, occasional };
}
