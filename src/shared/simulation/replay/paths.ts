import { sharedPaths } from '../../analysis/delays/shared-paths';
import { pathsUnder } from '../../analysis/matching/call-roles';
import { InputError } from '../../base/input-error';
import type { Trace } from '../../index/trace';
import type { PathIndex } from '../../trace/call-tree';
import { isRuntime } from '../../trace/regions';
import type { Code } from './scenario';

/** By call path: 1 for these, also where another thread of a team runs them. */
export function markedPaths(trace: Trace, paths: PathIndex[]): Uint8Array {
  const shared = sharedPaths(trace);
  const marks = new Uint8Array(shared.length);
  for (const path of paths) marks[shared[path]] = 1;
  return marks.map((_, path) => marks[shared[path]]);
}

/** By call path: 1 inside the code. */
export function pathsInside(trace: Trace, code: Code): Uint8Array {
  if (code === true) return new Uint8Array(trace.callTree.length).fill(1);
  if (typeof code === 'object') return markedPaths(trace, code.paths);
  const marks = pathsUnder(trace, ({ name }) => name === code);
  if (marks.includes(1)) return marks;
  throw new InputError(`The run calls no function named "${code}"; "idlewave profile" lists those that it does.`);
}

/** By call path: 1 for the program's own work, which includes the time outside all calls. */
export function workPaths(trace: Trace): Uint8Array {
  const { callTree, definitions } = trace;
  const inMpi = pathsUnder(trace, ({ paradigm }) => paradigm === 'mpi');
  return inMpi.map((mpi, path) => (path > 0 && (mpi || isRuntime(definitions.regions[callTree.region[path]])) ? 0 : 1));
}
