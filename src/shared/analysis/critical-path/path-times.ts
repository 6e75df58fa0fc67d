import { firstAtLeast } from '../../sorted';
import { type CallTree, GrowingCallTree, type PathIndex, ROOT, regionsOfPath } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { PathSums } from '../delays/path-sums';
import type { StepPages } from '../delays/step-pages';
import { addStepTimes } from '../delays/step-times';
import { type Dependencies, dependencyKinds } from '../dependencies/dependencies';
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
  const tree = new GrowingCallTree();
  tree.merge(callTree);
  const graft = (stem: PathIndex, twig: PathIndex) =>
    stem === ROOT
      ? twig
      : regionsOfPath(tree.nodes.rows, twig).reduce((node, region) => tree.child(node, region), stem);

  /** The call that forked the team in which a worker is at `time`, up through nested teams; the root for others. */
  const stemOf = (worker: LocationIndex, workerTime: Ticks) => {
    const { first, kind, idleFrom, sourceLocation, sourceTime } = dependencies;
    let stem = ROOT;
    for (let location = worker, time = workerTime; hasForks[location]; ) {
      let row = firstAtLeast(dependencies.time, time, first[location], first[location + 1]);
      if (row === first[location + 1] || idleFrom[row] >= time) row--;
      while (row >= first[location] && kind[row] !== FORK) row--;
      if (row < first[location] || sourceTime[row] >= time) break;
      [location, time] = [sourceLocation[row], sourceTime[row]];
      if (pages.seek(location, time - 1) !== NONE) stem = graft(pages.steps.path[pages.row], stem);
    }
    return stem;
  };
  const hasForks = definitions.locations.map((_, location) =>
    dependencies.kind.subarray(dependencies.first[location], dependencies.first[location + 1]).includes(FORK),
  );

  const byLocation = new Float64Array(definitions.locations.length);
  const sumsByStem = new Map<PathIndex, PathSums>();
  for (let piece = 0; piece < path.length && path.start[piece] < until; piece++) {
    const [location, start, end] = [path.location[piece], path.start[piece], Math.min(path.end[piece], until)];
    const stem = stemOf(location, end);
    const sums = sumsByStem.get(stem) ?? new PathSums(callTree.length);
    sumsByStem.set(stem, sums);
    addStepTimes(pages, location, start, end, 1, sums);
    // A worker's or a stream's piece begins at the fork or the launch, which may be before its first event.
    const { from, to } = pages.trace.rangeOf(location) ?? { from: end, to: end };
    sums.add(ROOT, end - start - Math.max(0, Math.min(end, to) - Math.max(start, from)));
    byLocation[location] += end - start;
  }

  const byPath = new Float64Array(callTree.length);
  const grafted = [...sumsByStem].flatMap(([stem, { paths, count, ticks }]) =>
    Array.from(paths.subarray(0, count), (twig) => ({ twig, node: graft(stem, twig), ticks: ticks[twig] })),
  );
  const exclusive = new Float64Array(tree.nodes.length);
  for (const { twig, node, ticks } of grafted) {
    // Waking a worker counts for the call that forked it.
    byPath[twig === ROOT && node < callTree.length ? node : twig] += ticks;
    exclusive[node] += ticks;
  }
  return { tree: tree.nodes.finish(), exclusive, byPath, byLocation };
}
