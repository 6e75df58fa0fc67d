import { NONE } from '../../trace/definitions';
import { type LoopCalls, type Piece, UsualIteration } from './usual-iteration';

// The main computation does not always lie between the same two calls: a rare collective may end it, a test may cut it
// in two, and messages may arrive in another order. An iteration without it is known by its calls and its work instead.

/** With fewer, there may be no whole iteration between two of them to go by. */
export const LEAST_FOUND = 3;

export interface Loop {
  /** Of each iteration. */
  firstCalls: number[];
  /** The calls of the last iteration lie before this one. */
  end: number;
  /** The last iteration lacks the usual calls, and computes until the call at `end` begins. */
  endsWithWork: boolean;
}

/** `found` has the first calls of some iterations. If the first `followsInit`, it may end a set-up instead. */
export function withMissedIterations(calls: LoopCalls, found: number[], followsInit: boolean): Loop {
  const known = followsInit ? found.slice(1) : found;
  const usual = new UsualIteration(calls, known);
  const { from, to, closing, rest } = extentOfLoop(calls, found, usual);
  const iterationsAmong = (pieces: Piece[]) => pieces.filter(({ work }) => usual.isLongEnough(work));

  // In a loop that communicates first, the first iteration's calls end the set-up, and the last one's work is the rest.
  const early = usual.piecesOf(from, known[0]);
  const endsWithWork = closing !== NONE && usual.isAlike(rest) && early.length > 0 && !usual.isAlike(early[0].work);
  const firstCalls = iterationsAmong(endsWithWork ? early.slice(1) : early).map(({ first }) => first);
  for (let index = 0; index < known.length; index++) {
    const next = known[index + 1] ?? to;
    firstCalls.push(known[index]);
    if (usual.mayHoldSeveral(known[index], next))
      for (const { first } of iterationsAmong(usual.piecesOf(known[index], next)).slice(1)) firstCalls.push(first);
  }
  if (endsWithWork) return { firstCalls: [...firstCalls, to], end: closing, endsWithWork };

  // Code after the loop may make the same calls, so the last iteration has no more than the one before, unless it needs them.
  const [before, last] = firstCalls.slice(-2);
  const end = Math.min(calls.count, 2 * last - before);
  return { firstCalls, end: usual.piecesOf(last, end).length > 0 ? end : Math.max(end, to), endsWithWork };
}

/** A loop lies between two calls that it never makes. It goes `to` its last usual call, and the `rest` is the work after that. */
function extentOfLoop({ count, lengthOfCall }: LoopCalls, found: number[], usual: UsualIteration) {
  let from = found[0];
  while (from > 0 && !usual.isForeign(from - 1)) from--;
  let to = found[found.length - 1] + 1;
  let rest = 0;
  for (let call = to; call < count; call++) {
    rest += lengthOfCall[call];
    if (usual.isForeign(call)) return { from, to, closing: call, rest };
    if (usual.isUsual(call)) [to, rest] = [call + 1, 0];
  }
  return { from, to, closing: NONE, rest };
}
