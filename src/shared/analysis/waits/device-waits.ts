import { NONE } from '../../trace/definitions';
import type { DeviceWork } from '../devices/device-work-layer';
import { HostWaitReason } from '../devices/host-waits';
import type { UnorderedWaits } from './unordered-waits';
import { Pattern, WaitFlag } from './waits';

/** The host waits in a call until the last activity that it needs has ended. The time of its own copy is transfer. */
export function findDeviceWaits({ activities, hostWaits }: DeviceWork, waits: UnorderedWaits): void {
  const { length, call, awaited, reason } = hostWaits;
  for (let row = 0; row < length; row++) {
    if (reason[row] === HostWaitReason.ownCopy) continue;
    const flags = reason[row] === HostWaitReason.fullQueue ? WaitFlag.inferred : 0;
    waits.add(
      call[row],
      Pattern.waitForDevice,
      NONE,
      activities.location[awaited[row]],
      activities.end[awaited[row]],
      flags,
    );
  }
}
