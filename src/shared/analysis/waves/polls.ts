import type { Trace } from '../../index/trace';
import { NONE, type Ticks } from '../../trace/definitions';
import type { CallIndex } from '../../trace/tables';
import { pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';

/** The calls such as MPI_Test that completed something. They have no waits, though a loop of them may have idled. */
export class Polls {
  private readonly ready: Float64Array | null = null;

  constructor(trace: Trace, communication: Communication) {
    const { calls, sends, receives, collectives, instanceOfCollective, instanceTimes, receiveOfSend } = communication;
    const isPoll = pathsWithRole(trace, 'test');
    if (!isPoll.includes(1)) return;
    const ready = new Float64Array(calls.length).fill(-Infinity);
    const polled = (call: CallIndex, time: Ticks) => {
      if (call !== NONE && isPoll[calls.path.get(call)] && time <= calls.leave.get(call))
        ready[call] = Math.max(ready[call], time);
    };
    for (let send = 0; send < sends.length; send++) {
      const receive = receiveOfSend.get(send);
      if (receive === NONE) continue;
      polled(receives.call.get(receive), sends.posted.get(send));
      polled(sends.call.get(send), receives.posted.get(receive));
    }
    for (let row = 0; row < collectives.length; row++) {
      const instance = instanceOfCollective.get(row);
      if (instance !== NONE) polled(collectives.call.get(row), instanceTimes.lastEntry[instance]);
    }
    this.ready = ready;
  }

  /** When the last partner of what a poll completed was ready. -Infinity for any other call. */
  readyAt(call: CallIndex): Ticks {
    return this.ready ? this.ready[call] : -Infinity;
  }
}
