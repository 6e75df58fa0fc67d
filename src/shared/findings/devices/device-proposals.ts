import { usesDevicesOrFramework } from '../../analysis/devices/host-threads';
import { sumOf } from '../../base/lists';
import type { Lab } from '../experiments/lab';
import type { Proposal } from '../experiments/proposal';
import { communicationProposals } from './communication';
import { DeviceRun } from './device-run';
import { idleDeviceProposals } from './idle-device';
import { inputProposals } from './input';
import { hostWorkOf } from './rank-work';
import { slowRankProposals } from './slow-ranks';

/** What holds up a run on GPUs, or in a framework such as PyTorch. */
export function deviceProposals(lab: Lab): Proposal[] {
  const { context } = lab;
  if (!usesDevicesOrFramework(context.input.trace)) return [];
  const run = new DeviceRun(context);
  const hostWork = hostWorkOf(context);
  const slow = slowRankProposals(lab, run, hostWork);
  const meanWork = hostWork[0].map((_, path) => sumOf(hostWork, (own) => own[path]) / hostWork.length);
  const input = inputProposals(run, meanWork, slow.input.length > 0);
  return [...slow.input, ...slow.others, ...idleDeviceProposals(run, meanWork, input), ...communicationProposals(run)];
}
