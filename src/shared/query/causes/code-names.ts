import type { Trace } from '../../index/trace';
import type { CallTree } from '../../trace/call-tree';
import { NONE, type RegionIndex } from '../../trace/definitions';

/** Untraced code, or on a stream the time from a launch to its kernel. */
export function regionName({ definitions }: Trace, region: RegionIndex): string {
  return region === NONE ? '(outside any function)' : definitions.regions[region].name;
}

/** By path: 1 inside MPI_Init. */
export function startupPaths({ definitions }: Trace, tree: CallTree): Uint8Array {
  const startup = new Uint8Array(tree.length);
  for (let path = 1; path < tree.length; path++)
    startup[path] = startup[tree.parent[path]] || Number(definitions.regions[tree.region[path]].role === 'init');
  return startup;
}
