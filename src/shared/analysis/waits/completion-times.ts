import { EVERYTHING } from '../../index/path-totals';
import type { Trace } from '../../index/trace';
import { NONE, type Ticks, type TimeRange } from '../../trace/definitions';
import { joinTables } from '../../trace/table';
import { type AllRows, type CallIndex, OperationFlag } from '../../trace/tables';
import { definePartedLayer, type Input } from '../layer';
import { communicationLayer } from '../matching/communication-layer';
import { locationOfRow } from '../matching/rows';
import { patternOfOperation } from './collective-waits';
import { firstCallsWithRole, lastEntered } from './finalize-waits';
import { MemberRoles, memberSummaryLayer } from './member-summary';
import { Metric } from './metrics';
import { type Severities, SeveritySums, severitySchema } from './severities';
import { waitDistancesLayer } from './wait-distances';
import { Pattern } from './waits';

export const completionNeeds = {
  communication: communicationLayer,
  members: memberSummaryLayer,
  waitDistances: waitDistancesLayer,
};

function addCompletion(
  sums: SeveritySums,
  metric: number,
  calls: AllRows<'calls'>,
  call: CallIndex,
  released: Ticks,
  end: Ticks,
  distance: number,
): void {
  const start = Math.max(released, calls.enter.get(call));
  if (end > start) sums.add(metric, locationOfRow(calls, call), calls.path.get(call), start, end, distance);
}

/** The time in a synchronising collective after all had come and the first had gone, for some rows of `collectives`. */
export function completionTimesIn(
  { trace, communication, members, waitDistances }: Input<typeof completionNeeds>,
  range: TimeRange,
  from = 0,
  to = communication.collectives.length,
): Severities {
  const { calls, collectives, instances, instanceOfCollective } = communication;
  const { data } = new MemberRoles(communication, trace.definitions);
  const sums = new SeveritySums(range);
  for (let row = from; row < to; row++) {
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
    addCompletion(sums, metric, calls, collectives.call.get(row), released, end, distance);
  }
  return sums.table.finish();
}

export const completionTimesLayer = definePartedLayer({
  name: 'completionTimes',
  needs: completionNeeds,
  stored: true,
  computePart(input, { firstLocation, endLocation }) {
    const { first } = input.communication.collectives;
    return completionTimesIn(input, EVERYTHING, first[firstLocation], first[endLocation]);
  },
  join: (parts) => joinTables(severitySchema, parts),
});

/** The same for MPI_Init. */
export function addInitCompletion(trace: Trace, calls: AllRows<'calls'>, distance: number, sums: SeveritySums): void {
  const inits = firstCallsWithRole(trace, calls, 'init');
  const firstLeave = inits.reduce((first, call) => Math.min(first, calls.leave.get(call)), Infinity);
  const released = Math.max(firstLeave, calls.enter.get(lastEntered(calls, inits)));
  for (const call of inits)
    addCompletion(sums, Metric.initCompletion, calls, call, released, calls.leave.get(call), distance);
}
