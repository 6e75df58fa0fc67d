import { firstAtLeast } from '../../base/sorted';
import type { Definitions } from '../../trace/definitions';
import { NONE } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';
import type { ActivityIndex } from '../devices/activities';
import type { DeviceWork } from '../devices/device-work-layer';
import type { Communication } from '../matching/communication';
import { locationOfRow } from '../matching/rows';

/**
 * Some timelines record only the transfer of a communication, which begins on all its ranks when the last is ready. The
 * waiting is then the gap before it. `follow` is told of each such activity, and of what its last partner had to finish.
 * `lastBefore` gives, for an activity without a launch, the latest that it follows within its own rank.
 */
export function findLateTransfers(
  { locations }: Definitions,
  { calls, sends, receives, receiveOfSend, collectives, instances }: Communication,
  { activities, first }: DeviceWork,
  lastBefore: Int32Array,
  follow: (activity: ActivityIndex, awaited: ActivityIndex) => void,
): void {
  const { start, end, location } = activities;
  const activityOf = (call: CallIndex): ActivityIndex => {
    if (call === NONE) return NONE;
    const own = locationOfRow(calls, call);
    const { rank } = locations[own];
    let activity = firstAtLeast(start, calls.enter.get(call), first[rank], first[rank + 1]);
    for (; activity < first[rank + 1] && start[activity] === calls.enter.get(call); activity++)
      if (location[activity] === own) return lastBefore[activity] === NONE ? NONE : activity;
    return NONE;
  };
  const join = (members: CallIndex[]) => {
    const own = members.map(activityOf).filter((activity) => activity !== NONE);
    if (own.length < 2) return;
    const latest = own
      .map((activity) => lastBefore[activity])
      .reduce((one, other) => (end[other] > end[one] ? other : one));
    for (const activity of own)
      if (end[latest] > end[lastBefore[activity]] && end[latest] < end[activity] && isAtStart(activity, latest))
        follow(activity, latest);
  };
  /** An activity that began well before its partner was ready waited in the open. */
  const isAtStart = (activity: ActivityIndex, awaited: ActivityIndex) =>
    end[awaited] - start[activity] < (start[activity] - end[lastBefore[activity]]) / 2;

  for (let send = 0; send < sends.length; send++)
    if (receiveOfSend.get(send) !== NONE) join([sends.call.get(send), receives.call.get(receiveOfSend.get(send))]);
  for (let instance = 0; instance < instances.length; instance++)
    join(Array.from(instances.membersOf(instance), (row) => collectives.call.get(row)));
}
