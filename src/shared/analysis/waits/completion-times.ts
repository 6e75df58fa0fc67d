import type { Trace } from '../../index/trace';
import { NONE } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';
import { OperationFlag } from '../../trace/tables';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import { patternOfOperation } from './collective-waits';
import { firstCallsWithRole, lastEntered } from './finalize-waits';
import { MemberRoles, type MemberSummary } from './member-summary';
import { Metric } from './metrics';
import type { SeveritySums } from './severities';
import type { WaitDistances } from './wait-distances';
import { Pattern } from './waits';

/** The time in a synchronising collective after all had come and the first had gone. */
export function addCompletionTimes(
  trace: Trace,
  communication: Communication,
  members: MemberSummary,
  waitDistances: WaitDistances,
  sums: SeveritySums,
): void {
  const { calls, collectives, instances, instanceOfCollective } = communication;
  const { data } = new MemberRoles(communication, trace.definitions);
  const add = (metric: number, call: CallIndex, released: number, end: number, distance: number) =>
    sums.add(
      metric,
      locationOfRow(calls, call),
      calls.path.get(call),
      Math.max(released, calls.enter.get(call)),
      end,
      distance,
    );

  for (let row = 0; row < collectives.length; row++) {
    const instance = instanceOfCollective.get(row);
    if (instance === NONE || instances.sizeOf(instance) < 2) continue;
    const pattern = patternOfOperation[instances.operation[instance]];
    if (pattern !== Pattern.waitAtBarrier && pattern !== Pattern.waitAtNxN) continue;
    if (collectives.flags.get(row) & OperationFlag.nonBlocking || !data.gives(row) || !data.takes(row)) continue;
    add(
      pattern === Pattern.waitAtBarrier ? Metric.barrierCompletion : Metric.nxnCompletion,
      collectives.call.get(row),
      Math.max(members.giverEntry[instance], members.remoteGiverEntry[instance], members.takerExit[instance]),
      collectives.time.get(row),
      waitDistances.ofCommunicator(collectives.communicator.get(row)),
    );
  }

  const inits = firstCallsWithRole(trace, calls, 'init');
  const firstLeave = inits.reduce((first, call) => Math.min(first, calls.leave.get(call)), Infinity);
  const released = Math.max(firstLeave, calls.enter.get(lastEntered(calls, inits)));
  for (const call of inits) add(Metric.initCompletion, call, released, calls.leave.get(call), waitDistances.ofAllRanks);
}
