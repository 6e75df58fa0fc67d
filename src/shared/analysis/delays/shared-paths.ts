import type { Trace } from '../../index/trace';
import { GrowingCallTree, type PathIndex, ROOT, regionsOfPath } from '../../trace/call-tree';
import type { Region } from '../../trace/definitions';

const startsOwnCalls = ({ role }: Region) => role === 'parallel' || role === 'task';

/**
 * By path: the first path that runs the same code. A worker's calls begin at the parallel region, where its master's
 * begin at `main`, and a task stands on whatever its thread was doing. To compare threads, what lies above is ignored.
 */
export function sharedPaths({ callTree, definitions }: Trace): Int32Array {
  if (!definitions.regions.some(startsOwnCalls)) return new Int32Array(callTree.length).map((_, path) => path);
  const shortened = new GrowingCallTree();
  const shortenedOf = new Int32Array(callTree.length);
  const firstOf = new Int32Array(callTree.length);
  const shared = new Int32Array(callTree.length);
  for (let path = 1; path < callTree.length; path++) {
    const region = callTree.region[path];
    const parent = startsOwnCalls(definitions.regions[region]) ? ROOT : shortenedOf[callTree.parent[path]];
    shortenedOf[path] = shortened.child(parent, region);
    firstOf[shortenedOf[path]] ||= path;
    shared[path] = firstOf[shortenedOf[path]];
  }
  return shared;
}

/** The names of the callers that all paths with this shared path have in common, outermost first. */
export function sharedCallers({ callTree, definitions }: Trace, path: PathIndex): string[] {
  const regions = regionsOfPath(callTree, path).map((region) => definitions.regions[region]);
  return regions.slice(Math.max(0, regions.map(startsOwnCalls).lastIndexOf(true)), -1).map(({ name }) => name);
}
