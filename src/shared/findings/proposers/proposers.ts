import { deviceProposals } from '../devices/device-proposals';
import type { Lab } from '../experiments/lab';
import type { Part } from '../experiments/part';
import type { Proposal } from '../experiments/proposal';
import { barrierProposals } from './barriers';
import { chainProposals } from './chains';
import { farmProposals } from './farm';
import { groupSizeProposals } from './group-sizes';
import { rankImbalanceProposals, threadImbalanceProposals } from './imbalance';
import { lateReceiverProposals, wrongOrderProposals } from './message-order';
import { runtimeCallProposals } from './runtime-calls';
import { scalascaProposals } from './scalasca-profile';
import { slowNodeProposals } from './slow-node';
import { smallMessageProposals } from './small-messages';
import { lateThreadProposals, lockProposals, serialCodeProposals, taskProposals } from './threads';

/** These look at the layers of the whole run, which `lab.context` holds. They are always asked. */
export const runProposers: ((lab: Lab) => Proposal[])[] = [taskProposals, deviceProposals, scalascaProposals];

/** These look at the steps and messages of one part. They are asked only if the run is inefficient. */
export const partProposers: ((lab: Lab, part: Part) => Proposal[])[] = [
  farmProposals,
  groupSizeProposals,
  slowNodeProposals,
  rankImbalanceProposals,
  threadImbalanceProposals,
  serialCodeProposals,
  lateThreadProposals,
  lockProposals,
  chainProposals,
  wrongOrderProposals,
  lateReceiverProposals,
  barrierProposals,
  smallMessageProposals,
  runtimeCallProposals,
];
