import type { CriticalPath } from '../../analysis/critical-path/critical-path';
import { criticalPathLayer } from '../../analysis/critical-path/critical-path-layer';
import { PathSums } from '../../analysis/delays/path-sums';
import { addStepTimes } from '../../analysis/delays/step-times';
import { defineQuery } from '../../analysis/layer';
import { StepPages } from '../../analysis/step-pages';
import { sumOf } from '../../base/lists';
import { firstAbove, firstAtLeast } from '../../base/sorted';
import type { Trace } from '../../index/trace';
import { ROOT } from '../../trace/call-tree';
import { type LocationIndex, NONE, type RankNumber, type RegionIndex, type Ticks } from '../../trace/definitions';
import { rankNumber } from '../../trace/rank-numbers';
import { regionName } from './code-names';

/** The first piece that ends after a time, the last that starts before one, or the one with most of a rank or a function. */
export type PieceChoice = { after: Ticks } | { before: Ticks } | { rank: RankNumber } | { region: RegionIndex };

export interface CriticalPiece {
  /** Counted from 0, of `count`. */
  index: number;
  count: number;
  location: LocationIndex;
  from: Ticks;
  to: Ticks;
  /** The function that takes most of it. */
  name: string;
}

/** Gives each piece's exclusive ticks by path, in one reused buffer. */
function measurer(trace: Trace, path: CriticalPath): (piece: number) => { paths: Int32Array; ticks: Float64Array } {
  const pages = new StepPages(trace);
  const sums = new PathSums(trace.callTree.length);
  return (piece) => {
    sums.clear();
    addStepTimes(pages, path.location[piece], path.start[piece], path.end[piece], 1, sums);
    return { paths: sums.paths.subarray(0, sums.count), ticks: sums.ticks };
  };
}

function heaviest(count: number, weightOf: (index: number) => number): number {
  let [found, most] = [NONE, 0];
  for (let index = 0; index < count; index++) {
    const weight = weightOf(index);
    if (weight > most) [found, most] = [index, weight];
  }
  return found;
}

export const criticalPiece = defineQuery({
  needs: { path: criticalPathLayer },
  run({ trace, path }, choice: PieceChoice): CriticalPiece | null {
    const { callTree, definitions } = trace;
    const { length, location, start, end } = path;
    const measure = measurer(trace, path);
    const choose = () => {
      if ('after' in choice) return firstAbove(end, choice.after, 0, length);
      if ('before' in choice) return firstAtLeast(start, choice.before, 0, length) - 1;
      if ('rank' in choice) {
        const onRank = (piece: number) =>
          rankNumber(definitions, definitions.locations[location[piece]].rank) === choice.rank;
        return heaviest(length, (piece) => (onRank(piece) ? end[piece] - start[piece] : 0));
      }
      const inside = new Uint8Array(callTree.length);
      inside[ROOT] = Number(choice.region === NONE);
      for (let node = 1; node < callTree.length; node++)
        inside[node] =
          Number(callTree.region[node] === choice.region) || (callTree.parent[node] && inside[callTree.parent[node]]);
      return heaviest(length, (piece) => {
        const { paths, ticks } = measure(piece);
        return sumOf(paths, (node) => inside[node] * ticks[node]);
      });
    };
    const index = choose();
    if (index < 0 || index >= length) return null;
    const { paths, ticks } = measure(index);
    const main = paths[heaviest(paths.length, (at) => ticks[paths[at]])] ?? ROOT;
    const name = regionName(trace, callTree.region[main]);
    return { index, count: length, location: location[index], from: start[index], to: end[index], name };
  },
});
