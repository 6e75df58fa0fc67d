import type { CallStack } from './call-stack';
import { NONE, type Rank } from './definitions';
import { OpenRequests } from './open-requests';
import { GrowingTable } from './table';
import { OperationFlag, RecordKind, RequestKind, schemas } from './tables';

/** The part of the builder that operations need. */
interface Recorder {
  record(kind: number, subject: number, peer: number, id: number, value: number): void;
}

/** An open request is kept as its row times four, plus its `RequestKind`. */
const KINDS = 4;

/**
 * The messages and collectives of one location. It joins the two halves of each non-blocking operation by their
 * request id; a blocking operation passes NONE for that. Peers and roots are ranks in the whole run.
 */
export class Operations {
  readonly sends = new GrowingTable(schemas.sends);
  readonly receives = new GrowingTable(schemas.receives);
  readonly collectives = new GrowingTable(schemas.collectives);
  private readonly open = new OpenRequests();

  constructor(
    private readonly stack: CallStack,
    private readonly recorder: Recorder,
  ) {}

  send(peer: Rank, communicator: number, tag: number, bytes: number, request = NONE, flags = 0): void {
    const row = this.sends.add();
    const { rows } = this.sends;
    rows.posted[row] = this.stack.enterOfHoldingCall;
    rows.time[row] = this.stack.now;
    rows.call[row] = request === NONE ? this.stack.holdingCall() : NONE;
    rows.peer[row] = peer;
    rows.communicator[row] = communicator;
    rows.tag[row] = tag;
    rows.bytes[row] = bytes;
    rows.flags[row] = request === NONE ? flags : flags | OperationFlag.nonBlocking;
    if (request !== NONE) this.open.put(request, row * KINDS + RequestKind.send);
  }

  completeSend(request: number): void {
    const call = this.stack.holdingCall();
    const row = this.take(request, RequestKind.send);
    if (row !== NONE) this.sends.rows.call[row] = call;
    else this.recorder.record(RecordKind.requestFromElsewhere, RequestKind.send, NONE, request, NONE);
  }

  postReceive(request: number): void {
    this.open.put(request, this.addReceive(request) * KINDS + RequestKind.receive);
  }

  receive(peer: Rank, communicator: number, tag: number, request = NONE, flags = 0): void {
    const call = this.stack.holdingCall();
    let row = this.take(request, RequestKind.receive);
    if (row === NONE) row = this.noteUnposted(request, RequestKind.receive, this.addReceive(request));
    const { rows } = this.receives;
    rows.time[row] = this.stack.now;
    rows.call[row] = call;
    rows.peer[row] = peer;
    rows.communicator[row] = communicator;
    rows.tag[row] = tag;
    rows.flags[row] |= flags;
  }

  postCollective(request: number): void {
    this.open.put(request, this.addCollective(request) * KINDS + RequestKind.collective);
  }

  /** `operation` indexes `collectiveOperations`. */
  collective(
    operation: number,
    communicator: number,
    root: Rank,
    sent: number,
    received: number,
    request = NONE,
  ): void {
    const call = this.stack.holdingCall();
    let row = this.take(request, RequestKind.collective);
    if (row === NONE) row = this.noteUnposted(request, RequestKind.collective, this.addCollective(request));
    const { rows } = this.collectives;
    rows.time[row] = this.stack.now;
    rows.call[row] = call;
    rows.operation[row] = operation;
    rows.communicator[row] = communicator;
    rows.root[row] = root;
    rows.sent[row] = sent;
    rows.received[row] = received;
  }

  cancel(request: number): void {
    const entry = this.open.take(request);
    if (entry === NONE) return;
    const table = [this.sends, this.receives, this.collectives][entry % KINDS];
    table.rows.flags[Math.floor(entry / KINDS)] |= OperationFlag.cancelled;
  }

  /** Records the requests that are still open, since another thread may have completed them. */
  finish(): void {
    for (const [request, entry] of this.open.drain()) {
      this.recorder.record(RecordKind.requestLeftOpen, entry % KINDS, NONE, request, Math.floor(entry / KINDS));
    }
  }

  private take(request: number, kind: number): number {
    const entry = request === NONE ? NONE : this.open.take(request);
    return entry !== NONE && (entry & (KINDS - 1)) === kind ? entry >> 2 : NONE;
  }

  private noteUnposted(request: number, kind: number, row: number): number {
    if (request !== NONE) this.recorder.record(RecordKind.requestFromElsewhere, kind, NONE, request, row);
    return row;
  }

  private addReceive(request: number): number {
    const row = this.receives.add();
    const { rows } = this.receives;
    rows.posted[row] = this.stack.enterOfHoldingCall;
    rows.time[row] = this.stack.now;
    rows.call[row] = rows.peer[row] = rows.communicator[row] = rows.tag[row] = NONE;
    rows.flags[row] = request === NONE ? 0 : OperationFlag.nonBlocking;
    return row;
  }

  private addCollective(request: number): number {
    const row = this.collectives.add();
    const { rows } = this.collectives;
    rows.posted[row] = this.stack.enterOfHoldingCall;
    rows.time[row] = this.stack.now;
    rows.call[row] = rows.communicator[row] = rows.root[row] = NONE;
    rows.operation[row] = rows.sent[row] = rows.received[row] = 0;
    rows.flags[row] = request === NONE ? 0 : OperationFlag.nonBlocking;
    return row;
  }
}
