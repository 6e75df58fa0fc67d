import type { Trace } from '../../index/trace';
import { NONE, type Role } from '../../trace/definitions';
import type { AllRows, CallIndex } from '../../trace/tables';
import { pathsWithRole } from '../matching/call-roles';
import { endRow, firstRow, locationOfRow } from '../matching/rows';
import type { UnorderedWaits } from './unordered-waits';
import { Pattern } from './waits';

/** The first call of each process that has one with the role, in rank order. */
export function firstCallsWithRole(trace: Trace, calls: AllRows<'calls'>, role: Role): CallIndex[] {
  const marked = pathsWithRole(trace, role);
  return trace.definitions.processes.flatMap((process) => {
    for (let call = firstRow(calls, process), end = endRow(calls, process); call < end; call++) {
      if (marked[calls.path.get(call)]) return call;
    }
    return [];
  });
}

/** The call that was entered last, the lowest among equals. */
export function lastEntered(calls: AllRows<'calls'>, members: CallIndex[]): CallIndex {
  return members.reduce(
    (last, call) => (last === NONE || calls.enter.get(call) > calls.enter.get(last) ? call : last),
    NONE,
  );
}

export function findFinalizeWaits(trace: Trace, calls: AllRows<'calls'>, waits: UnorderedWaits): void {
  const members = firstCallsWithRole(trace, calls, 'finalize');
  const last = lastEntered(calls, members);
  for (const call of members)
    waits.add(call, Pattern.waitAtFinalize, NONE, locationOfRow(calls, last), calls.enter.get(last));
}
