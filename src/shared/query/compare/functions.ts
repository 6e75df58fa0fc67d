import type { Matched } from '../../analysis/compare/match-runs';
import { type Both, both, type Name, titleOfName } from '../../analysis/compare/names';
import { type Pairing, sumByName } from '../../analysis/compare/pairing';
import type { Run } from '../../analysis/compare/run';
import { waitingByPath } from '../../analysis/waits/polling-time';
import { EVERYTHING, sumByRegion } from '../../index/path-totals';

/** Times are seconds, summed over all locations. A run that never calls the function has 0. */
export interface FunctionChange extends Name {
  name: string;
  calls: Both<number>;
  exclusive: Both<number>;
  inclusive: Both<number>;
  /** The part of `exclusive` spent waiting. Null for a profile. */
  waiting: Both<number | null>;
  /** The calls that have no twin. Null where calls were not matched. */
  unpaired: Both<number> | null;
}

/** By name. */
export function functionChanges(runs: Both<Run>, pairing: Pairing, matched: Matched | null): FunctionChange[] {
  const { names, nameOfPath, totals, pairedCalls, isMatched } = pairing;
  const sums = both((side) => {
    const { trace, communication, waits } = runs[side];
    const tree = { ...trace.callTree, region: nameOfPath[side] };
    return {
      ...sumByRegion(tree, names.length, totals[side].exclusive),
      calls: sumByName(nameOfPath[side], names.length, totals[side].calls),
      waiting: sumByName(nameOfPath[side], names.length, waitingByPath(trace, communication, waits, EVERYTHING)),
    };
  });
  return names.map((name, at): FunctionChange => {
    const seconds = (sum: 'exclusive' | 'inclusive' | 'waiting') =>
      both((side) => runs[side].trace.seconds(sums[side][sum][at]));
    const calls = both((side) => sums[side].calls[at]);
    const twins = isMatched[at] && matched ? pairedCalls[0][at] - matched.passedCalls[at][0] : 0;
    const waiting = seconds('waiting');
    return {
      name: titleOfName(name),
      exclusive: seconds('exclusive'),
      inclusive: seconds('inclusive'),
      calls,
      waiting: both((side) => (runs[side].trace.definitions.isProfile ? null : waiting[side])),
      unpaired:
        matched && (isMatched[at] || name.pairedBy !== 'computation')
          ? both((side) => calls[side] - Math.max(0, twins))
          : null,
      ...name,
    };
  });
}

export function byLargestChange(functions: FunctionChange[]): FunctionChange[] {
  // A call that grows at its caller's expense changes both alike, but only its own inclusive time.
  const size = ([a, b]: Both<number>) => Math.round(Math.abs(b - a) * 1e12);
  return [...functions].sort(
    (a, b) =>
      size(b.exclusive) - size(a.exclusive) || size(b.inclusive) - size(a.inclusive) || b.exclusive[0] - a.exclusive[0],
  );
}
