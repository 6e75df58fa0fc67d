import { NONE } from '../../trace/definitions';
import { collectiveBits, Flag, Kind, messageBits } from './records';
import type { Track, UnsortedTrace } from './unsorted-trace';

export type MpiOperation = { communicator: number; sent: number } & (
  | { kind: 'send' | 'receive'; peer: Track; tag: number }
  /** `operation` indexes `collectiveOperations`, and `root` is a track's id. */
  | { kind: 'collective'; operation: number; root: number; received: number }
);

/** A call into MPI, which is a slice of its thread. */
interface Call {
  thread: Track;
  start: number;
}

interface Request {
  /** Null for one that exchanges nothing with the ranks of the trace. */
  operation: MpiOperation | null;
  posted: Call;
  /** The latest call that named it. */
  completed?: Call;
}

/** Writes the operations of one process, for formats that give MPI's own request handles. Calls come in time order. */
export class Requests {
  /** By handle. MPI may give one handle to all requests that are complete at once. */
  private readonly open = new Map<number, Request[]>();
  private readonly persistent = new Map<number, MpiOperation | null>();
  private written = 0;

  constructor(private readonly unsorted: UnsortedTrace) {}

  /** A blocking operation. */
  run(operation: MpiOperation | null, call: Call): void {
    if (operation?.kind === 'collective') {
      this.add(call, Kind.bytesReceived, operation.received);
      this.addCollective(call, Kind.collective, operation);
    } else if (operation?.kind === 'send') this.addMessage(call, Kind.send, operation, operation.sent);
    else if (operation) this.addMessage(call, Kind.receive, operation, NONE);
  }

  post(handle: number, operation: MpiOperation | null, posted: Call): void {
    this.persistent.delete(handle);
    this.begin(handle, { operation, posted });
  }

  /** A persistent request, which `start` posts. */
  prepare(handle: number, operation: MpiOperation | null): void {
    this.persistent.set(handle, operation);
  }

  start(handle: number, posted: Call): void {
    this.begin(handle, { operation: this.persistent.get(handle) ?? null, posted });
  }

  /** Unless it `isCertain`, as for a test, a later call that names the request takes this one's place. */
  complete(handle: number, call: Call, isCertain: boolean): void {
    const requests = this.open.get(handle);
    if (!requests?.length) return;
    requests[0].completed = call;
    if (isCertain) this.write(requests.shift() as Request);
    if (requests.length === 0) this.open.delete(handle);
  }

  finish(): void {
    for (const requests of this.open.values()) for (const request of requests) this.write(request);
  }

  private begin(handle: number, request: Request): void {
    const requests = this.open.get(handle) ?? [];
    if (requests[0]?.completed) this.write(requests.shift() as Request);
    requests.push(request);
    this.open.set(handle, requests);
  }

  private write({ operation, posted, completed }: Request): void {
    const id = this.written++;
    if (operation?.kind === 'send') {
      this.add(posted, Kind.operand, id);
      this.addMessage(posted, Kind.postSend, operation, operation.sent);
      if (completed) this.add(completed, Kind.completeSend, id);
    } else if (operation?.kind === 'collective') {
      this.add(posted, Kind.postCollective, id);
      if (!completed) return;
      this.add(completed, Kind.operand, id);
      this.add(completed, Kind.operand, operation.received);
      this.addCollective(completed, Kind.completeCollective, operation);
    } else if (operation) {
      if (!completed || completed.thread === posted.thread) this.add(posted, Kind.postReceive, id);
      if (completed) this.addMessage(completed, Kind.receive, operation, id);
    }
  }

  private addMessage(call: Call, kind: number, message: Extract<MpiOperation, { peer: Track }>, value: number): void {
    this.add(call, kind, value, message.peer.id, message.tag, messageBits(message.communicator, Flag.atLeave));
  }

  private addCollective(call: Call, kind: number, collective: MpiOperation & { kind: 'collective' }): void {
    this.add(
      call,
      kind,
      collective.sent,
      collective.communicator,
      collective.root,
      collectiveBits(collective.operation, 0),
    );
  }

  private add({ thread, start }: Call, kind: number, value: number, a = 0, b = 0, bits = 0): void {
    this.unsorted.spool.add(thread, start, kind, 0, a, b, bits | Flag.ofSlice, value);
  }
}
