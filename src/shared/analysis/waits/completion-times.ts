import type { Trace } from '../../index/trace';
import type { CallIndex } from '../../trace/tables';
import { OperationFlag } from '../../trace/tables';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';
import { dataFlowOf, patternOfOperation } from './collective-waits';
import { firstCallsWithRole, lastEntered } from './finalize-waits';
import { Metric } from './metrics';
import type { SeveritySums } from './severities';
import type { WaitDistances } from './wait-distances';
import { Pattern } from './waits';

/** The time in a synchronising collective after all had come and the first had gone. */
export function addCompletionTimes(
  trace: Trace,
  communication: Communication,
  waitDistances: WaitDistances,
  sums: SeveritySums,
): void {
  const { calls, collectives, instances } = communication;
  const data = dataFlowOf(communication);
  const add = (metric: number, call: CallIndex, released: number, end: number, distance: number) =>
    sums.add(
      metric,
      locationOfRow(calls, call),
      calls.path.get(call),
      Math.max(released, calls.enter.get(call)),
      end,
      distance,
    );

  for (let instance = 0; instance < instances.length; instance++) {
    const [from, to] = [instances.first[instance], instances.first[instance + 1]];
    const sample = instances.members[from];
    const pattern = patternOfOperation[collectives.operation.get(sample)];
    const synchronises = pattern === Pattern.waitAtBarrier || pattern === Pattern.waitAtNxN;
    if (!synchronises || to - from < 2 || collectives.flags.get(sample) & OperationFlag.nonBlocking) continue;
    let lastEnter = -Infinity;
    let firstLeave = Infinity;
    for (let member = from; member < to; member++) {
      const row = instances.members[member];
      if (data.gives(row)) lastEnter = Math.max(lastEnter, collectives.posted.get(row));
      if (data.takes(row)) firstLeave = Math.min(firstLeave, collectives.time.get(row));
    }
    const metric = pattern === Pattern.waitAtBarrier ? Metric.barrierCompletion : Metric.nxnCompletion;
    const distance = waitDistances.ofCommunicator(collectives.communicator.get(sample));
    for (let member = from; member < to; member++) {
      const row = instances.members[member];
      if (data.gives(row) && data.takes(row))
        add(metric, collectives.call.get(row), Math.max(lastEnter, firstLeave), collectives.time.get(row), distance);
    }
  }

  const inits = firstCallsWithRole(trace, calls, 'init');
  const firstLeave = inits.reduce((first, call) => Math.min(first, calls.leave.get(call)), Infinity);
  const released = Math.max(firstLeave, calls.enter.get(lastEntered(calls, inits)));
  for (const call of inits) add(Metric.initCompletion, call, released, calls.leave.get(call), waitDistances.ofAllRanks);
}
