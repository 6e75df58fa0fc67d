import { defineQuery } from '../../analysis/layer';
import { quantile } from '../../base/statistics';
import { inclusiveByPath, type PathTotals } from '../../index/path-totals';
import { type CallTree, GrowingCallTree, ROOT } from '../../trace/call-tree';
import { NONE } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import { type MetricScope, pathValues } from './path-values';

const nodeSchema = {
  /** Stays the same whatever the scope. From the top down, it is the path. */
  key: 'i32',
  /** An earlier row. Row 0 is the root. */
  parent: 'i32',
  region: 'i32',
  calls: 'f64',
  inclusive: 'f64',
  exclusive: 'f64',
} as const;

export interface CallPaths {
  /** Values are seconds or the metric's unit, summed over locations. */
  nodes: Table<typeof nodeSchema>;
  /** How many of the smallest paths have no row. The inclusive values of their callers still hold them. */
  omitted: number;
}

const MOST_NODES = 100_000;
/** Inverting takes a node for every caller of every path, so of a large and deep tree only the nearest ones. */
const MOST_INVERTED_NODES = 1_000_000;

interface Sums extends PathTotals {
  tree: CallTree;
  inclusive: Float64Array;
}

/** Each function at the top, with its callers below it. A node holds what that function took through those callers. */
function inverted(original: CallTree, totals: PathTotals): Sums {
  const reach = Math.max(2, Math.floor(MOST_INVERTED_NODES / original.length));
  const growing = new GrowingCallTree();
  const ends = new Int32Array(original.length);
  for (let path = 1; path < original.length; path++)
    for (let caller = path, level = 0; caller !== ROOT && level < reach; caller = original.parent[caller], level++)
      ends[path] = growing.child(ends[path], original.region[caller]);
  const tree = growing.nodes.view();
  const moved = (byPath: Float64Array) => {
    const byNode = new Float64Array(tree.length);
    for (let path = 1; path < original.length; path++) byNode[ends[path]] += byPath[path];
    return byNode;
  };
  const exclusive = moved(totals.exclusive);
  return {
    tree,
    exclusive,
    inclusive: inclusiveByPath(tree, exclusive),
    calls: inclusiveByPath(tree, moved(totals.calls)),
  };
}

/** The call tree of a scope, from the top down or from the bottom up. */
export const callPaths = defineQuery({
  needs: {},
  run({ trace }, { bottomUp, most = MOST_NODES, ...scope }: MetricScope & { bottomUp?: boolean; most?: number }) {
    const values = pathValues(trace, scope);
    values.exclusive[ROOT] = 0;
    const { tree, exclusive, inclusive, calls }: Sums = bottomUp
      ? inverted(trace.callTree, values)
      : { ...values, tree: trace.callTree, inclusive: inclusiveByPath(trace.callTree, values.exclusive) };
    const callsBelow = inclusiveByPath(tree, calls);
    const isActive = (path: number) => inclusive[path] !== 0 || callsBelow[path] > 0;
    const active = inclusive.filter((_, path) => isActive(path));
    const least = active.length > most ? quantile(active, 1 - most / active.length) : -Infinity;

    const nodes = new GrowingTable(nodeSchema);
    const rowOf = new Int32Array(tree.length).fill(NONE);
    for (let path = 0; path < tree.length; path++) {
      if (path !== ROOT && (rowOf[tree.parent[path]] === NONE || inclusive[path] <= least || !isActive(path))) continue;
      const row = nodes.add();
      const { rows } = nodes;
      rowOf[path] = row;
      rows.key[row] = path;
      rows.parent[row] = path === ROOT ? NONE : rowOf[tree.parent[path]];
      rows.region[row] = tree.region[path];
      rows.calls[row] = calls[path];
      rows.inclusive[row] = inclusive[path] / values.perUnit;
      rows.exclusive[row] = exclusive[path] / values.perUnit;
    }
    return { nodes: nodes.finish(), omitted: Math.max(0, active.length - nodes.length) } satisfies CallPaths;
  },
});
