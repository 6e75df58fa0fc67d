import { sumOf } from '../../base/lists';
import { addPathTotals, EVERYTHING, emptyTotals } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { formatCount } from '../../text/format';
import { shortName } from '../../text/short-names';
import { isOnDevice } from '../../trace/devices';
import type { RatedIssue } from '../../trace/warnings';
import { pathsWithRole } from '../matching/call-roles';

/** A stream runs one kernel after another. One may begin a little early, but it cannot end before its predecessor does. */
export function overrunningKernels(trace: Trace): RatedIssue[] {
  const { callTree, definitions } = trace;
  const isKernel = pathsWithRole(trace, 'kernel');
  const inner = [...isKernel.keys()].filter((path) => isKernel[path] && isKernel[callTree.parent[path]]);
  if (inner.length === 0 || definitions.isProfile) return [];
  const totals = emptyTotals(callTree);
  for (const location of definitions.locations.keys())
    if (isOnDevice(definitions, location)) addPathTotals(trace, location, EVERYTHING, totals);
  const count = sumOf(inner, (path) => totals.calls[path]);
  const outer = shortName(definitions.regions[callTree.region[callTree.parent[inner[0]]]].name);
  return [
    {
      kind: 'overrunningKernel',
      count,
      severity: 'note',
      title: 'Kernels inside other kernels',
      message: `For ${formatCount(count, 'kernel')}, an earlier kernel of the same stream, such as ${outer}, is recorded as still running at the end. Its time may be too long. The GPU report counts overlapping time once.`,
    },
  ];
}
