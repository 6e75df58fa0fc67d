import type { Trace } from '../../index/trace';
import type { Region, Role } from '../../trace/definitions';

/** By call path: 1 if its innermost region passes the test. */
export function markPaths({ callTree, definitions }: Trace, test: (region: Region) => boolean): Uint8Array {
  const passes = definitions.regions.map(test);
  const marks = new Uint8Array(callTree.length);
  for (let path = 1; path < callTree.length; path++) if (passes[callTree.region[path]]) marks[path] = 1;
  return marks;
}

export function pathsWithRole(trace: Trace, ...roles: Role[]): Uint8Array {
  return markPaths(trace, (region) => roles.includes(region.role));
}
