import { usefulPaths } from '../../analysis/efficiency/useful-time';
import { sumOf } from '../../base/lists';
import { addPathTotals, emptyTotals } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import type { Rank, TimeRange } from '../../trace/definitions';
import { someRanks } from './some-ranks';

/** Two stretches of a run are unlike if this share of the work lies on other ranks, or in other code. */
const MOST_MOVED = 0.15;

function movedShare(one: Float64Array, other: Float64Array): number {
  const [ofOne, ofOther] = [sumOf(one), sumOf(other)];
  return sumOf(one, (ticks, at) => Math.abs(ticks / ofOne - other[at] / ofOther)) / 2;
}

/** Whether the work changes so much between these stretches that none of them can stand for the others. */
export function workDrifts(trace: Trace, stretches: ((rank: Rank) => TimeRange)[]): boolean {
  const [ranks, isUseful] = [someRanks(trace), usefulPaths(trace)];
  const spreads = stretches.map((rangeOf) => {
    const totals = emptyTotals(trace.callTree);
    let before = 0;
    const byRank = Float64Array.from(ranks, (rank) => {
      addPathTotals(trace, trace.definitions.processes[rank].firstLocation, rangeOf(rank), totals);
      const own = sumOf(totals.exclusive, (ticks, path) => ticks * isUseful[path]) - before;
      before += own;
      return own;
    });
    return [byRank, totals.exclusive.map((ticks, path) => ticks * isUseful[path])];
  });
  return spreads.some((one) =>
    spreads.some((other) => one.some((spread, at) => movedShare(spread, other[at]) > MOST_MOVED)),
  );
}
