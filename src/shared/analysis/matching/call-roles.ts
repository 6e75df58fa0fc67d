import type { Trace } from '../../index/trace';
import type { CallTree } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Region, type Role, type Ticks } from '../../trace/definitions';
import type { IntColumn } from '../../trace/paged-column';
import { isRuntime } from '../../trace/regions';
import type { AllRows, CallIndex } from '../../trace/tables';
import { allRanksOf } from '../parts';

/** By call path: 1 if its innermost region passes the test. */
export function markPaths({ callTree, definitions }: Trace, test: (region: Region) => boolean): Uint8Array {
  const passes = definitions.regions.map(test);
  const marks = new Uint8Array(callTree.length);
  for (let path = 1; path < callTree.length; path++) if (passes[callTree.region[path]]) marks[path] = 1;
  return marks;
}

/** By call path: 1 if it or one of its callers passes the test. */
export function pathsUnder(trace: Trace, test: (region: Region) => boolean): Uint8Array {
  const marks = markPaths(trace, test);
  for (let path = 1; path < marks.length; path++) marks[path] |= marks[trace.callTree.parent[path]];
  return marks;
}

export function pathsWithRole(trace: Trace, ...roles: Role[]): Uint8Array {
  return markPaths(trace, (region) => roles.includes(region.role));
}

/** The location's last call that began before `time`, if it still ran then; otherwise NONE. */
export function callAround(calls: AllRows<'calls'>, location: LocationIndex, time: Ticks): CallIndex {
  const call = calls.enter.firstAtLeast(time, calls.first[location], calls.first[location + 1]) - 1;
  return call >= calls.first[location] && calls.leave.get(call) >= time ? call : NONE;
}

export function regionOfCall(
  { callTree, definitions }: Trace,
  calls: AllRows<'calls'>,
  call: CallIndex,
): Region | undefined {
  return definitions.regions[callTree.region[calls.path.get(call)]];
}

/** MPI_Test and its kin, but not MPI_Iprobe. */
export const testsRequest = ({ role, name }: Region) => role === 'test' && !/probe/i.test(name);

export const blocksOnMessage = ({ role }: Region) => role === 'send' || role === 'receive' || role === 'sendReceive';

const calledByTree = new WeakMap<CallTree, readonly Region[]>();

export function calledRegions({ callTree, definitions }: Trace): readonly Region[] {
  const called =
    calledByTree.get(callTree) ?? [...new Set(callTree.region)].flatMap((region) => definitions.regions[region] ?? []);
  calledByTree.set(callTree, called);
  return called;
}

/** Whether the trace holds any call into a parallel runtime. */
export function usesRuntime(trace: Trace): boolean {
  return calledRegions(trace).some(isRuntime);
}

/** The regions in whose calls any of these operations completed: of one `part` or of all, and if their row `counts`. */
export function regionsHolding(
  trace: Trace,
  calls: AllRows<'calls'>,
  operations: { first: Int32Array; call: IntColumn }[],
  { part = allRanksOf(trace), counts = (_row: number): boolean => true } = {},
): Set<Region> {
  const { callTree, definitions } = trace;
  const holds = new Uint8Array(callTree.length);
  for (const { first, call } of operations)
    for (let row = first[part.firstLocation]; row < first[part.endLocation]; row++)
      if (call.get(row) !== NONE && counts(row)) holds[calls.path.get(call.get(row))] = 1;
  return new Set(
    Array.from(
      callTree.region.filter((_, path) => holds[path]),
      (region) => definitions.regions[region],
    ),
  );
}
