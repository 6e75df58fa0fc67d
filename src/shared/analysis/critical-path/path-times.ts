import { maxOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import { type CallTree, GrowingCallTree, type PathIndex, ROOT, regionsOfPath } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { PathSums } from '../delays/path-sums';
import { addStepTimes } from '../delays/step-times';
import { type Dependencies, dependencyKinds } from '../dependencies/dependencies';
import { groupByKey } from '../matching/rows';
import type { StepPages } from '../step-pages';
import type { CriticalPath } from './critical-path';

const FORK = dependencyKinds.indexOf('fork');

/** Where the critical path spends its ticks. */
export interface PathTimes {
  /** The trace's call tree, and more paths for the calls of workers, which stand here under the call that forked them. */
  tree: CallTree;
  exclusive: Float64Array;
  /** By path of the trace's own tree. */
  byPath: Float64Array;
  byLocation: Float64Array;
}

export function timesOnPath(
  path: CriticalPath,
  dependencies: Dependencies,
  pages: StepPages,
  until = Infinity,
): PathTimes {
  const { callTree, definitions } = pages.trace;
  /** Made when first needed, since copying a large tree is slow. */
  let grown: GrowingCallTree | undefined;
  const graft = (stem: PathIndex, twig: PathIndex) => {
    if (stem === ROOT) return twig;
    if (!grown) {
      grown = new GrowingCallTree();
      grown.merge(callTree);
    }
    const tree = grown;
    return regionsOfPath(tree.nodes.rows, twig).reduce((node, region) => tree.child(node, region), stem);
  };

  const lastForks = lastForksOf(dependencies);

  /** The call that forked the team in which a worker is at `time`, up through nested teams; the root for others. */
  const stemOf = (worker: LocationIndex, workerTime: Ticks) => {
    const { first, idleFrom, sourceLocation, sourceTime } = dependencies;
    let stem = ROOT;
    for (let location = worker, time = workerTime; ; ) {
      let row = firstAtLeast(dependencies.time, time, first[location], first[location + 1]);
      if (row === first[location + 1] || idleFrom[row] >= time) row--;
      const fork = lastForks[row] ?? NONE;
      if (fork < first[location] || sourceTime[fork] >= time) return stem;
      [location, time] = [sourceLocation[fork], sourceTime[fork]];
      if (pages.seek(location, time - 1) !== NONE) stem = graft(pages.steps.path[pages.row], stem);
    }
  };

  const stems = path.location.map((location, piece) =>
    path.start[piece] < until ? stemOf(location, path.end[piece]) : NONE,
  );
  const stemCount = maxOf(stems, ROOT) + 1;
  const byStem = groupByKey(path.length, stemCount, (piece) => stems[piece]);
  const byLocation = new Float64Array(definitions.locations.length);
  const byPath = new Float64Array(callTree.length);
  const onOwnPaths = new Float64Array(callTree.length);
  const onNewPaths = new Map<PathIndex, number>();
  const sums = new PathSums(callTree.length);
  for (let stem = 0; stem < stemCount; stem++) {
    if (byStem.first[stem] === byStem.first[stem + 1]) continue;
    sums.clear();
    for (const piece of byStem.rows.subarray(byStem.first[stem], byStem.first[stem + 1])) {
      const [location, start, end] = [path.location[piece], path.start[piece], Math.min(path.end[piece], until)];
      addStepTimes(pages, location, start, end, 1, sums);
      // A worker's or a stream's piece begins at the fork or the launch, which may be before its first event.
      const { from, to } = pages.trace.rangeOf(location) ?? { from: end, to: end };
      sums.add(ROOT, end - start - Math.max(0, Math.min(end, to) - Math.max(start, from)));
      byLocation[location] += end - start;
    }
    for (const twig of sums.paths.subarray(0, sums.count)) {
      const node = graft(stem, twig);
      // Waking a worker counts for the call that forked it.
      byPath[twig === ROOT && node < callTree.length ? node : twig] += sums.ticks[twig];
      if (node < callTree.length) onOwnPaths[node] += sums.ticks[twig];
      else onNewPaths.set(node, (onNewPaths.get(node) ?? 0) + sums.ticks[twig]);
    }
  }
  const tree = grown?.nodes.finish() ?? { ...callTree };
  const exclusive = new Float64Array(tree.length);
  exclusive.set(onOwnPaths);
  for (const [node, ticks] of onNewPaths) exclusive[node] = ticks;
  return { tree, exclusive, byPath, byLocation };
}

/** By row: the last fork up to it, or NONE. */
function lastForksOf({ length, kind }: Dependencies): Int32Array {
  const forks = new Int32Array(length);
  for (let row = 0, last = NONE; row < length; row++) {
    if (kind[row] === FORK) last = row;
    forks[row] = last;
  }
  return forks;
}
