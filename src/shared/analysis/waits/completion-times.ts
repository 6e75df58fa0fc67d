import { maxOf, minOf } from '../../base/lists';
import { NONE } from '../../trace/definitions';
import { OperationFlag } from '../../trace/tables';
import type { Input } from '../layer';
import type { EdgeCalls } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { locationOfRow } from '../matching/rows';
import type { Part } from '../parts';
import { patternOfOperation } from './collective-waits';
import { MemberRoles, memberSummaryLayer } from './member-summary';
import { Metric } from './metrics';
import type { SeveritySums } from './severities';
import { waitDistancesLayer } from './wait-distances';
import { Pattern } from './waits';

export const completionNeeds = {
  communication: communicationLayer,
  members: memberSummaryLayer,
  waitDistances: waitDistancesLayer,
};

/** The time in a synchronising collective after all had come and the first had gone. */
export function addCompletionTimes(
  { trace, communication, members, waitDistances }: Input<typeof completionNeeds>,
  part: Part,
  sums: SeveritySums,
): void {
  const { calls, collectives, instances, instanceOfCollective } = communication;
  const { data } = new MemberRoles(communication, trace.definitions);
  const { range } = sums;
  for (let row = collectives.first[part.firstLocation], to = collectives.first[part.endLocation]; row < to; row++) {
    const instance = instanceOfCollective.get(row);
    if (instance === NONE || instances.sizeOf(instance) < 2) continue;
    const pattern = patternOfOperation[instances.operation[instance]];
    if (pattern !== Pattern.waitAtBarrier && pattern !== Pattern.waitAtNxN) continue;
    const released = Math.max(
      members.giverEntry[instance],
      members.remoteGiverEntry[instance],
      members.takerExit[instance],
    );
    const end = collectives.time.get(row);
    if (end <= Math.max(released, range.from) || released >= range.to) continue;
    if (collectives.flags.get(row) & OperationFlag.nonBlocking || !data.gives(row) || !data.takes(row)) continue;
    const metric = pattern === Pattern.waitAtBarrier ? Metric.barrierCompletion : Metric.nxnCompletion;
    const distance = waitDistances.ofCommunicator(collectives.communicator.get(row));
    const call = collectives.call.get(row);
    const start = Math.max(released, calls.enter.get(call));
    if (end > start) sums.add(metric, locationOfRow(calls, call), calls.path.get(call), start, end, distance);
  }
}

/** The same for MPI_Init. */
export function addInitCompletion(inits: EdgeCalls, distance: number, sums: SeveritySums): void {
  const released = Math.max(minOf(inits.leave), maxOf(inits.enter));
  for (const [row, location] of inits.location.entries())
    sums.add(Metric.initCompletion, location, inits.path[row], released, inits.leave[row], distance);
}
