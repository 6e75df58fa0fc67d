import { maxBy } from '../../base/lists';
import { RowWindow } from '../../trace/row-window';
import { definePartedLayer } from '../layer';
import { type Iterations, iterationCountOf, iterationCounts, iterationsLayer } from './iterations-layer';

/** The number of iterations that most ranks have. */
function usualCount(iterations: Iterations): number {
  const ranksWith = new Map([[0, 0]]);
  for (const count of iterationCounts(iterations)) ranksWith.set(count, (ranksWith.get(count) ?? 0) + 1);
  return maxBy([...ranksWith], ([, ranks]) => ranks)[0];
}

/** By iteration: its earliest and latest start so far. */
function noStarts(count: number) {
  return { earliest: new Float64Array(count).fill(Infinity), latest: new Float64Array(count).fill(-Infinity) };
}

function widen({ earliest, latest }: ReturnType<typeof noStarts>, from: Float64Array, to: Float64Array): void {
  for (let index = 0; index < earliest.length; index++) {
    if (from[index] < earliest[index]) earliest[index] = from[index];
    if (to[index] > latest[index]) latest[index] = to[index];
  }
}

/**
 * By iteration: how far apart the first and the last rank start it, in iterations. Ranks with another number of
 * iterations than most count other things, and are left out.
 */
export const staggerLayer = definePartedLayer({
  name: 'stagger',
  needs: { iterations: iterationsLayer },
  stored: true,
  computePart({ iterations }, part) {
    const count = usualCount(iterations);
    const starts = noStarts(count);
    const window = new RowWindow({ time: iterations.boundaries });
    for (let rank = part.firstRank; rank < part.endRank; rank++) {
      if (iterationCountOf(iterations, rank) !== count) continue;
      const { time } = window.moveTo(iterations.first[rank], iterations.first[rank + 1]);
      widen(starts, time, time);
    }
    return starts;
  },
  join(parts, { iterations }): Float64Array {
    const starts = noStarts(usualCount(iterations));
    for (const { earliest, latest } of parts) widen(starts, earliest, latest);
    return starts.latest.map((time, index) => (time - starts.earliest[index]) / iterations.ticks);
  },
});
