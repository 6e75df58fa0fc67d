import { grouped, maxBy, sumOf } from '../../base/lists';
import { type CallTree, type PathIndex, ROOT } from '../../trace/call-tree';

/** Some call paths that a finding speaks of as one. */
export interface NamedCode {
  paths: PathIndex[];
  /** The one to name: that which has most of the weight, or else their caller. */
  main: PathIndex;
  /** No one path has most of the weight. */
  isScattered: boolean;
  weight: number;
}

/** The share of the weight that one path needs to speak for its caller. */
const MOST = 0.8;
/** Code is named only if it has this share of all weight, which also limits how many fixes are tried. */
const LEAST_SHARE = 0.08;

/** The path with the largest weight. */
export const heaviest = (weights: Float64Array): PathIndex => maxBy([...weights.keys()], (path) => weights[path]);

/** The deepest path that all these lie in. */
export function commonCaller({ parent }: CallTree, paths: PathIndex[]): PathIndex {
  // Callers come first in the tree.
  const common = (one: PathIndex, other: PathIndex): PathIndex =>
    one === other ? one : common(parent[Math.max(one, other)], Math.min(one, other));
  return paths.reduce(common);
}

/**
 * Groups weights along the call tree, heaviest first. A path with less than `least` passes its weight up to its caller,
 * so that a solver of a hundred small kernels is one piece of code, and nothing is counted twice.
 */
export function namedCode(
  { parent }: CallTree,
  weights: Float64Array,
  least: number,
  isEligible: Uint8Array,
): NamedCode[] {
  const carried = weights.map((weight, path) => (isEligible[path] ? Math.max(0, weight) : 0));
  const enough = Math.max(least, LEAST_SHARE * sumOf(carried));
  for (let path = carried.length - 1; path > ROOT; path--)
    if (carried[path] < enough) carried[parent[path]] += carried[path];
  const owner = new Int32Array(carried.length);
  for (let path = 1; path < owner.length; path++) owner[path] = carried[path] >= enough ? path : owner[parent[path]];
  const eligible = [...owner.keys()].filter((path) => isEligible[path]);
  return [...grouped(eligible, (path) => owner[path])]
    .filter(([path]) => carried[path] >= enough)
    .map(([path, paths]) => {
      const top = maxBy(paths, (own) => weights[own]);
      const isScattered = weights[top] < MOST * carried[path];
      return { paths, main: isScattered ? path : top, isScattered, weight: carried[path] };
    })
    .sort((a, b) => b.weight - a.weight);
}
