import type { Trace } from '../../index/trace';
import { NONE, type Process, type Ticks } from '../../trace/definitions';
import type { CallIndex, ReceiveIndex } from '../../trace/tables';
import { type AllRows, OperationFlag, type SendIndex } from '../../trace/tables';
import { callAround, markPaths, pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { endRow, firstRow, locationOfRow, RowLocator } from '../matching/rows';
import { CLOCK_SLACK, releases, SHORTEST_WAIT_SECONDS } from './evidence';
import type { LatestCauses } from './latest-causes';
import type { ProcessRows } from './process-rows';
import { Pattern, WaitFlag } from './waits';

/** Few MPI libraries send a larger message without waiting for its receive. */
const LARGEST_EAGER_BYTES = 65_536;

/** The wait flags that follow from the flags of the operations that it rests on. */
export function flagsOfWait(operationFlags: number): number {
  return operationFlags & OperationFlag.inferred ? WaitFlag.inferred : 0;
}

/** Late Sender and Late Receiver, a process at a time. */
export class MessageWaits {
  private readonly senders: RowLocator;
  private readonly receivers: RowLocator;
  private readonly shortestWait: Ticks;
  /** By call path. */
  private readonly sendsAndReceives: Uint8Array;
  private readonly completes: Uint8Array;
  private readonly blocksOnSend: Uint8Array;
  private readonly probes: Uint8Array | null;

  constructor(
    trace: Trace,
    private readonly communication: Communication,
    private readonly own: ProcessRows,
  ) {
    this.senders = new RowLocator(communication.sends);
    this.receivers = new RowLocator(communication.receives);
    this.shortestWait = SHORTEST_WAIT_SECONDS * trace.definitions.ticksPerSecond;
    this.sendsAndReceives = pathsWithRole(trace, 'sendReceive');
    this.completes = pathsWithRole(trace, 'wait', 'test');
    // MPI_Bsend copies the message and returns, and MPI_Rsend needs the receive to be there already.
    this.blocksOnSend = markPaths(
      trace,
      ({ role, name }) =>
        role === 'wait' || role === 'test' || role === 'sendReceive' || (role === 'send' && !/[br]send/i.test(name)),
    );
    const probes = pathsWithRole(trace, 'probe');
    this.probes = probes.includes(1) ? probes : null;
  }

  findLateSenders(process: Process, causes: LatestCauses): void {
    const { sends, receives } = this.communication;
    const { from, length, rows } = this.own.receives;
    const { partner, flags, call: completing } = rows;
    const { enter } = this.own.calls.rows;
    const firstCall = this.own.calls.from;
    for (let index = 0; index < length; index++) {
      const send = partner[index];
      if (send === NONE) continue;
      const posted = sends.posted.get(send);
      const isInferred = flags[index] & OperationFlag.inferred;
      const call = isInferred ? this.blockedCall(receives, from + index, posted) : completing[index];
      if (call === NONE || posted <= enter[call - firstCall] || causes.hasLater(call, posted)) continue;
      causes.offer(
        call,
        posted,
        this.senders.locationOf(send),
        Pattern.lateSender,
        from + index,
        flagsOfWait(isInferred),
      );
    }
    if (this.probes) this.findLateProbes(process, this.probes, causes);
  }

  findLateReceivers(senders: LatestCauses, causes: LatestCauses): void {
    const { sends, receives } = this.communication;
    const { from, length, rows } = this.own.sends;
    const { partner, flags, call: completing } = rows;
    const { enter } = this.own.calls.rows;
    const firstCall = this.own.calls.from;
    for (let index = 0; index < length; index++) {
      const receive = partner[index];
      if (receive === NONE) continue;
      const posted = receives.posted.get(receive);
      const isInferred = flags[index] & OperationFlag.inferred;
      const call = isInferred ? this.blockedCall(sends, from + index, posted) : completing[index];
      if (call !== NONE && posted > enter[call - firstCall])
        this.offerReceiver(call, from + index, flags[index], receive, senders, causes);
    }
  }

  /** For a receive that was posted after the call that completes its send had begun. */
  private offerReceiver(
    call: CallIndex,
    send: SendIndex,
    sendFlags: number,
    receive: ReceiveIndex,
    senders: LatestCauses,
    causes: LatestCauses,
  ): void {
    const { calls, sends, receives } = this.communication;
    const { from, rows } = this.own.calls;
    const enter = rows.enter[call - from];
    const leave = rows.leave[call - from];
    const posted = receives.posted.get(receive);
    // A send that returned before its receive was posted did not need it.
    if (posted >= leave + CLOCK_SLACK * (leave - enter)) return;
    const flags = flagsOfWait(sendFlags | receives.flags.get(receive));
    const path = calls.path.get(call);
    if ((!flags && posted >= leave) || !this.blocksOnSend[path]) return;
    const isExchange = this.sendsAndReceives[path] === 1;
    if (isExchange && sends.bytes.get(send) <= LARGEST_EAGER_BYTES) {
      // A Sendrecv lasts until its own message has come, so a small send may have been long done.
      const free = Math.max(enter, senders.rows.time[call - from]);
      if (posted - free <= this.shortestWait || !releases(posted, free, leave)) return;
    }
    const pattern = isExchange ? Pattern.lateReceiverInSendrecv : Pattern.lateReceiver;
    causes.offer(call, posted, this.receivers.locationOf(receive), pattern, send, flags);
  }

  /** An inferred completion is only the last of several calls. The one that waited is that which the cause fell in. */
  private blockedCall(
    operations: AllRows<'sends'> | AllRows<'receives'>,
    row: SendIndex | ReceiveIndex,
    causeTime: Ticks,
  ): CallIndex {
    const { calls } = this.communication;
    const last = operations.call.get(row);
    if (causeTime > calls.enter.get(last)) return last;
    const call = callAround(calls, locationOfRow(calls, last), causeTime);
    return call !== NONE && this.completes[calls.path.get(call)] && calls.enter.get(call) >= operations.posted.get(row)
      ? call
      : NONE;
  }

  /** A probe holds no record. The message that ended it is the one that the thread receives next. */
  private findLateProbes(process: Process, probes: Uint8Array, causes: LatestCauses): void {
    const { calls, sends, receives, sendOfReceive } = this.communication;
    for (let call = firstRow(calls, process); call < endRow(calls, process); call++) {
      if (!probes[calls.path.get(call)]) continue;
      const location = locationOfRow(calls, call, process);
      const end = receives.first[location + 1];
      const receive = receives.posted.firstAtLeast(calls.leave.get(call), receives.first[location], end);
      const send = receive === end ? NONE : sendOfReceive.get(receive);
      const posted = sends.posted.get(send);
      if (posted > calls.enter.get(call) && posted <= calls.leave.get(call))
        causes.offer(call, posted, this.senders.locationOf(send), Pattern.lateSender, receive, WaitFlag.inferred);
    }
  }
}
