import { minOf } from '../../base/lists';
import { mixBits } from '../../base/numbers';
import type { Trace } from '../../index/trace';
import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import type { Table } from '../../trace/table';
import { hostThreadsOf } from '../devices/host-threads';
import { definePartedLayer } from '../layer';
import type { Communication } from '../matching/communication';
import { communicationLayer } from '../matching/communication-layer';
import { InstanceSummary } from '../matching/instance-summary';
import { type Groups, groupByKey, locationOfRow } from '../matching/rows';
import { patternOfOperation } from '../waits/collective-waits';
import { Pattern } from '../waits/waits';

/** When whole groups of ranks were in step. Each distinct set of parties in a barrier or an N×N collective is a group. */
export interface GroupMeetings {
  /** When the first rank left MPI_Init, or -Infinity. */
  startupEnd: Ticks;
  /** By location: the location that stands for it. */
  partyOf: Int32Array;
  /** Group `g` met at `times[firstTime[g]]` up to `times[firstTime[g + 1]]`. These rise, and so do a party's groups. */
  times: Float64Array;
  firstTime: Int32Array;
  groupsOfParty: Groups;
}

const attendanceSchema = { lastEnter: 'f64', firstLeave: 'f64', parties: 'f64' } as const;
const HASHES = 2 ** 52;

const attendance = new InstanceSummary(attendanceSchema, (into, at, from, row) => {
  into.lastEnter[at] = Math.max(into.lastEnter[at], from.lastEnter[row]);
  into.firstLeave[at] = Math.min(into.firstLeave[at], from.firstLeave[row]);
  const sum = into.parties[at] + from.parties[row];
  into.parties[at] = sum < HASHES ? sum : sum - HASHES;
});

/** 52 well-mixed bits, so that a sum of them names a set. */
function hashOf(location: LocationIndex): number {
  return (mixBits(location + 1) >>> 0) * 2 ** 20 + (mixBits(~location) >>> 12);
}

/** A library gives each collective to whichever of its workers is free, so they all stand for their rank. */
function partiesOf(trace: Trace): Int32Array {
  const partyOf = new Int32Array(trace.definitions.locations.length).map((_, location) => location);
  for (const { helpers } of hostThreadsOf(trace)) for (const helper of helpers) partyOf[helper] = helpers[0];
  return partyOf;
}

function groupMeetings(trace: Trace, communication: Communication, met: Table<typeof attendanceSchema>): GroupMeetings {
  const { instances, collectives, inits } = communication;
  const partyOf = partiesOf(trace);
  const groupOfParties = new Map<number, number>();
  const [memberParties, memberGroups]: number[][] = [[], []];
  const groups = new Int32Array(met.length).map((_, instance) => {
    if (met.lastEnter[instance] === Infinity) return NONE;
    const group = groupOfParties.get(met.parties[instance]) ?? groupOfParties.size;
    if (group < groupOfParties.size) return group;
    groupOfParties.set(met.parties[instance], group);
    for (const row of instances.membersOf(instance)) {
      memberParties.push(partyOf[locationOfRow(collectives, row)]);
      memberGroups.push(group);
    }
    return group;
  });
  const { first: firstTime, rows } = groupByKey(met.length, groupOfParties.size, (instance) => groups[instance]);
  const times = Float64Array.from(rows, (instance) => Math.max(met.lastEnter[instance], met.firstLeave[instance]));
  for (const group of groupOfParties.values()) times.subarray(firstTime[group], firstTime[group + 1]).sort();
  const members = groupByKey(memberParties.length, partyOf.length, (member) => memberParties[member]);
  return {
    startupEnd: inits.length > 0 ? minOf(inits.leave) : -Infinity,
    partyOf,
    times,
    firstTime,
    groupsOfParty: { first: members.first, rows: members.rows.map((member) => memberGroups[member]) },
  };
}

export const meetingsLayer = definePartedLayer({
  name: 'meetings',
  needs: { communication: communicationLayer },
  stored: true,
  computePart({ trace, communication, storage }, part) {
    const { collectives, calls, instances } = communication;
    const partyOf = partiesOf(trace);
    return attendance.ofPart(communication, part, storage, (into, at, row, instance, location) => {
      const pattern = patternOfOperation[instances.operation[instance]];
      const call =
        pattern === Pattern.waitAtBarrier || pattern === Pattern.waitAtNxN ? collectives.call.get(row) : NONE;
      // The members of a non-blocking collective complete it at different times, so it puts nobody in step.
      const blocks = call !== NONE && calls.enter.get(call) === collectives.posted.get(row);
      into.lastEnter[at] = blocks ? calls.enter.get(call) : Infinity;
      into.firstLeave[at] = blocks ? calls.leave.get(call) : Infinity;
      into.parties[at] = hashOf(partyOf[location]);
    });
  },
  join: (parts, { trace, communication, storage }) =>
    groupMeetings(trace, communication, attendance.join(parts, communication, storage)),
});
