import { maxOf } from '../../base/lists';
import { firstAtLeast } from '../../base/sorted';
import type { RowStorage, StoredRows } from '../../index/stored-rows';
import type { Trace } from '../../index/trace';
import { type CallTree, GrowingCallTree, type PathIndex, ROOT, regionsOfPath } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks, type TimeRange } from '../../trace/definitions';
import type { GroupMeetings } from '../delays/meetings-layer';
import { PathSums } from '../delays/path-sums';
import { sharedPaths } from '../delays/shared-paths';
import { addStepTimes } from '../delays/step-times';
import { type Dependencies, dependencyKinds } from '../dependencies/dependencies';
import { groupByKey } from '../matching/rows';
import type { Part } from '../parts';
import { StepPages } from '../step-pages';
import type { CriticalPath } from './critical-path';
import type { AfterStartup } from './indicators';
import { addUpSums, storeSums } from './stored-sums';

const FORK = dependencyKinds.indexOf('fork');

/** Where the critical path spends its ticks. */
export interface PathTimes {
  /** The trace's call tree, and more paths for the calls of workers, which stand here under the call that forked them. */
  tree: CallTree;
  exclusive: Float64Array;
  byLocation: Float64Array;
  afterStartup: AfterStartup;
}

interface PathInput {
  trace: Trace;
  path: CriticalPath;
  dependencies: Dependencies;
  meetings: GroupMeetings;
  storage: RowStorage;
}

/** By path of the trace's own tree: where the path's `exclusive` ticks stand, and which code ran after MPI_Init. */
const sumsSchema = { exclusive: 'f64', afterStartup: 'f64' } as const;

interface PartTimes {
  sums: StoredRows;
  byLocation: Float64Array;
  /** The paths that follow the trace's own. */
  added: { parent: Int32Array; region: Int32Array; exclusive: Float64Array };
}

function rangeAfterStartup({ path, meetings }: PathInput): TimeRange {
  const to = path.end[path.length - 1] ?? 0;
  return { from: Math.min(to, Math.max(path.start[0] ?? 0, meetings.startupEnd)), to };
}

export function pathTimesOfPart(input: PathInput, part: Part): PartTimes {
  const pages = new StepPages(input.trace);
  const { exclusive, byPath, byLocation, added } = timesOnPath(input, part, pages, Infinity);
  const startup = timesOnPath(input, part, pages, rangeAfterStartup(input).from).byPath;
  pages.release();
  const afterStartup = byPath.map((ticks, path) => ticks - startup[path]);
  const sums = storeSums(sumsSchema, { length: byPath.length, exclusive, afterStartup }, input.storage);
  return { sums, byLocation, added };
}

export function joinPathTimes(parts: PartTimes[], input: PathInput): PathTimes {
  const { callTree } = input.trace;
  const sums = addUpSums(
    sumsSchema,
    parts.map((part) => part.sums),
    input.storage,
  );
  const shared = sharedPaths(input.trace);
  const onPath = new Float64Array(callTree.length);
  for (let path = 0; path < callTree.length; path++) onPath[shared[path]] += sums.afterStartup[path];

  let grown: GrowingCallTree | undefined;
  const onAdded: Ticks[] = [];
  for (const { parent, region, exclusive } of parts.map((part) => part.added)) {
    const nodes: PathIndex[] = [];
    for (let own = 0; own < parent.length; own++) {
      grown ??= growable(callTree);
      nodes[own] = grown.child(nodes[parent[own] - callTree.length] ?? parent[own], region[own]);
      const at = nodes[own] - callTree.length;
      onAdded[at] = (onAdded[at] ?? 0) + exclusive[own];
    }
  }
  const exclusive = new Float64Array(callTree.length + onAdded.length);
  exclusive.set(sums.exclusive);
  exclusive.set(onAdded, callTree.length);
  return {
    tree: grown?.nodes.finish() ?? { ...callTree },
    exclusive,
    byLocation: Float64Array.from(parts.flatMap((part) => [...part.byLocation])),
    afterStartup: { ...rangeAfterStartup(input), onPath },
  };
}

function growable(tree: CallTree): GrowingCallTree {
  const grown = new GrowingCallTree();
  grown.merge(tree);
  return grown;
}

/** The ticks of the path on a part's locations, up to `until`. */
function timesOnPath({ trace, path, dependencies }: PathInput, part: Part, pages: StepPages, until: Ticks) {
  const { callTree } = trace;
  /** Made when first needed, since copying a large tree is slow. */
  let grown: GrowingCallTree | undefined;
  const graft = (stem: PathIndex, twig: PathIndex) => {
    if (stem === ROOT) return twig;
    grown ??= growable(callTree);
    const tree = grown;
    return regionsOfPath(tree.nodes.rows, twig).reduce((node, region) => tree.child(node, region), stem);
  };

  const lastForks = lastForksOf(dependencies, part);
  const firstRow = dependencies.first[part.firstLocation];

  /** The call that forked the team in which a worker is at `time`, up through nested teams; the root for others. */
  const stemOf = (worker: LocationIndex, workerTime: Ticks) => {
    const { first, idleFrom, sourceLocation, sourceTime } = dependencies;
    let stem = ROOT;
    for (let location = worker, time = workerTime; ; ) {
      let row = firstAtLeast(dependencies.time, time, first[location], first[location + 1]);
      if (row === first[location + 1] || idleFrom[row] >= time) row--;
      const fork = lastForks[row - firstRow] ?? NONE;
      if (fork < first[location] || sourceTime[fork] >= time) return stem;
      [location, time] = [sourceLocation[fork], sourceTime[fork]];
      if (pages.seek(location, time - 1) !== NONE) stem = graft(pages.steps.path[pages.row], stem);
    }
  };

  const pieces: number[] = [];
  for (let piece = 0; piece < path.length && path.start[piece] < until; piece++)
    if (path.location[piece] >= part.firstLocation && path.location[piece] < part.endLocation) pieces.push(piece);
  const stems = pieces.map((piece) => stemOf(path.location[piece], path.end[piece]));
  const stemCount = maxOf(stems, ROOT) + 1;
  const byStem = groupByKey(pieces.length, stemCount, (own) => stems[own]);
  const byLocation = new Float64Array(part.endLocation - part.firstLocation);
  const byPath = new Float64Array(callTree.length);
  const onOwnPaths = new Float64Array(callTree.length);
  const onNewPaths = new Map<PathIndex, number>();
  const sums = new PathSums(callTree.length);
  for (let stem = 0; stem < stemCount; stem++) {
    if (byStem.first[stem] === byStem.first[stem + 1]) continue;
    sums.clear();
    for (const own of byStem.rows.subarray(byStem.first[stem], byStem.first[stem + 1])) {
      const piece = pieces[own];
      const [location, start, end] = [path.location[piece], path.start[piece], Math.min(path.end[piece], until)];
      addStepTimes(pages, location, start, end, 1, sums);
      // A worker's or a stream's piece begins at the fork or the launch, which may be before its first event.
      const { from, to } = trace.rangeOf(location) ?? { from: end, to: end };
      sums.add(ROOT, end - start - Math.max(0, Math.min(end, to) - Math.max(start, from)));
      byLocation[location - part.firstLocation] += end - start;
    }
    for (const twig of sums.paths.subarray(0, sums.count)) {
      if (sums.ticks[twig] === 0) continue;
      const node = graft(stem, twig);
      // Waking a worker counts for the call that forked it.
      byPath[twig === ROOT && node < callTree.length ? node : twig] += sums.ticks[twig];
      if (node < callTree.length) onOwnPaths[node] += sums.ticks[twig];
      else onNewPaths.set(node, (onNewPaths.get(node) ?? 0) + sums.ticks[twig]);
    }
  }
  const { parent, region } = grown?.nodes.finish() ?? callTree;
  const added = {
    parent: parent.slice(callTree.length),
    region: region.slice(callTree.length),
    exclusive: new Float64Array(parent.length - callTree.length),
  };
  for (const [node, ticks] of onNewPaths) added.exclusive[node - callTree.length] = ticks;
  return { exclusive: onOwnPaths, byPath, byLocation, added };
}

/** By row of the part: the last fork up to it, or NONE. */
function lastForksOf({ first, kind }: Dependencies, { firstLocation, endLocation }: Part): Int32Array {
  let last = NONE;
  return new Int32Array(first[endLocation] - first[firstLocation]).map((_, own) => {
    if (kind[first[firstLocation] + own] === FORK) last = first[firstLocation] + own;
    return last;
  });
}
