import type { Trace } from '../../index/trace';
import { NONE, type Process, type Ticks } from '../../trace/definitions';
import type { CallIndex, ReceiveIndex } from '../../trace/tables';
import { type AllRows, OperationFlag, type SendIndex } from '../../trace/tables';
import { callAround, markPaths, pathsWithRole } from '../matching/call-roles';
import type { Communication } from '../matching/communication';
import { endRow, firstRow, locationOfRow } from '../matching/rows';
import { CLOCK_SLACK, releases, SHORTEST_WAIT_SECONDS } from './evidence';
import type { LatestCauses } from './latest-causes';
import { Pattern, WaitFlag } from './waits';

/** Few MPI libraries send a larger message without waiting for its receive. */
const LARGEST_EAGER_BYTES = 65_536;

/** The wait flags that follow from the flags of the operations that it rests on. */
export function flagsOfWait(operationFlags: number): number {
  return operationFlags & OperationFlag.inferred ? WaitFlag.inferred : 0;
}

/** Late Sender and Late Receiver, a process at a time. */
export class MessageWaits {
  private readonly processes: Process[];
  private readonly shortestWait: Ticks;
  /** By call path. */
  private readonly sendsAndReceives: Uint8Array;
  private readonly completes: Uint8Array;
  private readonly blocksOnSend: Uint8Array;
  private readonly probes: Uint8Array | null;

  constructor(
    trace: Trace,
    private readonly communication: Communication,
  ) {
    this.processes = trace.definitions.processes;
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
    const { sends, receives, sendOfReceive } = this.communication;
    for (let receive = firstRow(receives, process), end = endRow(receives, process); receive < end; receive++) {
      const send = sendOfReceive.get(receive);
      if (send === NONE) continue;
      const call = this.blockedCall(receives, receive, sends.posted.get(send));
      if (call === NONE) continue;
      this.offerSender(call, receive, flagsOfWait(receives.flags.get(receive)), causes);
    }
    if (this.probes) this.findLateProbes(process, this.probes, causes);
  }

  findLateReceivers(process: Process, senders: LatestCauses, causes: LatestCauses): void {
    const { calls, sends, receives, receiveOfSend } = this.communication;
    for (let send = firstRow(sends, process), end = endRow(sends, process); send < end; send++) {
      const receive = receiveOfSend.get(send);
      if (receive === NONE) continue;
      const posted = receives.posted.get(receive);
      const call = this.blockedCall(sends, send, posted);
      if (call === NONE || !this.blocksOnSend[calls.path.get(call)]) continue;
      const flags = flagsOfWait(sends.flags.get(send) | receives.flags.get(receive));
      // A send that returned before its receive was posted did not need it.
      const slack = flags ? CLOCK_SLACK * (calls.leave.get(call) - calls.enter.get(call)) : 0;
      if (posted <= calls.enter.get(call) || posted >= calls.leave.get(call) + slack) continue;
      const isExchange = this.sendsAndReceives[calls.path.get(call)] === 1;
      if (isExchange && sends.bytes.get(send) <= LARGEST_EAGER_BYTES) {
        // A Sendrecv lasts until its own message has come, so a small send may have been long done.
        const free = Math.max(calls.enter.get(call), senders.rows.time[call - senders.firstCall]);
        if (posted - free <= this.shortestWait || !releases(posted, free, calls.leave.get(call))) continue;
      }
      const receiver = locationOfRow(receives, receive, this.processes[sends.peer.get(send)]);
      const pattern = isExchange ? Pattern.lateReceiverInSendrecv : Pattern.lateReceiver;
      causes.offer(call, posted, receiver, pattern, send, flags);
    }
  }

  /** An inferred completion is only the last of several calls. The one that waited is that which the cause fell in. */
  private blockedCall(
    operations: AllRows<'sends'> | AllRows<'receives'>,
    row: SendIndex | ReceiveIndex,
    causeTime: Ticks,
  ): CallIndex {
    const { calls } = this.communication;
    const last = operations.call.get(row);
    if (!(operations.flags.get(row) & OperationFlag.inferred) || causeTime > calls.enter.get(last)) return last;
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
      if (receive === end || sendOfReceive.get(receive) === NONE) continue;
      if (sends.posted.get(sendOfReceive.get(receive)) <= calls.leave.get(call))
        this.offerSender(call, receive, WaitFlag.inferred, causes);
    }
  }

  private offerSender(call: CallIndex, receive: ReceiveIndex, flags: number, causes: LatestCauses): void {
    const { calls, sends, receives, sendOfReceive } = this.communication;
    const send = sendOfReceive.get(receive);
    if (sends.posted.get(send) <= calls.enter.get(call)) return;
    const sender = locationOfRow(sends, send, this.processes[receives.peer.get(receive)]);
    causes.offer(call, sends.posted.get(send), sender, Pattern.lateSender, receive, flags);
  }
}
