import { joinRows, openRows } from '../../index/stored-rows';
import { deviceWorkLayer } from '../devices/device-work-layer';
import { defineLayer, definePartedLayer, defineView } from '../layer';
import { pathsWithRole } from '../matching/call-roles';
import { communicationLayer } from '../matching/communication-layer';
import { endRow, firstRow } from '../matching/rows';
import { threadingLayer } from '../threading/threading-layer';
import { BarrierWaits } from './barrier-waits';
import { CallSteps } from './call-steps';
import { CollectiveWaits, collectiveWaitNeeds } from './collective-waits';
import { findDeviceWaits } from './device-waits';
import { findFinalizeWaits } from './finalize-waits';
import { findLatePuts } from './late-puts';
import { LatestCauses } from './latest-causes';
import { MessageWaits } from './message-waits';
import { findOneSidedWaits } from './one-sided-waits';
import { ProcessRows } from './process-rows';
import { findJoinWaits, findLockWaits, findOrderedWaits } from './thread-waits';
import { UnorderedWaits } from './unordered-waits';
import { WaitWriter } from './wait-writer';
import { type Waits, waitSchema } from './waits';
import { WrongOrder } from './wrong-order';

const unorderedWaitsLayer = defineLayer({
  name: 'unorderedWaits',
  needs: { communication: communicationLayer, threading: threadingLayer, deviceWork: deviceWorkLayer },
  compute({ trace, communication, threading, deviceWork }) {
    const { calls } = communication;
    const unordered = new UnorderedWaits(calls);
    if (!trace.definitions.isProfile) findFinalizeWaits(communication.finalizes, unordered);
    findOneSidedWaits(trace, communication, unordered);
    findLatePuts(trace, communication, unordered);
    const steps = new CallSteps(trace, calls);
    new BarrierWaits(trace, communication, threading, unordered, steps).find();
    const isOrdered = pathsWithRole(trace, 'ordered');
    const hasOrdered = isOrdered.includes(1);
    findDeviceWaits(deviceWork, unordered);
    for (const process of trace.definitions.processes) {
      if (process.locationCount === 1) continue;
      findLockWaits(trace, communication, process, unordered);
      if (hasOrdered) findOrderedWaits(communication, isOrdered, process, steps, unordered);
      findJoinWaits(communication, process, unordered);
    }
    return unordered.sorted();
  },
});

const storedWaitsLayer = definePartedLayer({
  name: 'storedWaits',
  needs: { ...collectiveWaitNeeds, unordered: unorderedWaitsLayer },
  stored: true,
  computePart(input, part) {
    const { trace, communication, unordered, storage } = input;
    const { calls } = communication;
    const own = new ProcessRows(communication);
    const messages = new MessageWaits(trace, communication, own);
    const wrongOrder = new WrongOrder(communication, own);
    const collectives = new CollectiveWaits(input);
    const lateSenders = new LatestCauses();
    const others = new LatestCauses();
    const lateMembers = new LatestCauses();
    const writer = new WaitWriter(communication, own, unordered, part, storage);
    for (const process of part.processes) {
      own.moveTo(process);
      for (const causes of [lateSenders, others, lateMembers])
        causes.reset(firstRow(calls, process), endRow(calls, process));
      messages.findLateSenders(process, lateSenders);
      wrongOrder.mark(process, lateSenders);
      messages.findLateReceivers(lateSenders, others);
      collectives.find(process, others, lateMembers);
      for (let thread = 0; thread < process.locationCount; thread++) {
        writer.writeLocation(process.firstLocation + thread, lateSenders, others, lateMembers);
      }
    }
    return writer.finish();
  },
  join: joinRows,
});

export const waitsLayer = defineView({
  name: 'waits',
  needs: { stored: storedWaitsLayer },
  compute: ({ stored, storage }): Waits => openRows(waitSchema, stored, storage),
});
