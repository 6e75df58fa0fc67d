import type { Builder } from '../../trace/builder';
import { type Definitions, NONE } from '../../trace/definitions';
import { OpenRequests } from '../../trace/open-requests';
import { OperationFlag, RecordKind } from '../../trace/tables';
import { OpenCalls } from './open-calls';
import { Flag, Kind, OPERATION_SHIFT, ownerOfAttribute, Records } from './records';

const flagsOf = (bits: number) => (bits & Flag.inferred ? OperationFlag.inferred : 0);

/** Turns the sorted records of one location after another into builder calls. */
export class Feeder {
  private builder!: Builder;
  private shift = 0;
  private readonly calls: OpenCalls;
  private readonly posted = new OpenRequests();
  /** By counter: its last value, and the location that had it, counted from 1. */
  private readonly levels: Float64Array;
  private readonly levelOwners: Int32Array;
  private played = 0;
  private bytesReceived = 0;
  private readonly operands: number[] = [];
  /** Records that wait for a call to return, each with the depth of that call. */
  private waiting = Records.allocate(16);
  private readonly waitingDepths: number[] = [];

  constructor(
    private readonly definitions: Definitions,
    private readonly rankOfTrack: Int32Array,
  ) {
    this.calls = new OpenCalls(definitions.regions, () => this.release());
    this.levels = new Float64Array(definitions.counters.length);
    this.levelOwners = new Int32Array(definitions.counters.length);
  }

  begin(builder: Builder, shift: number): void {
    this.builder = builder;
    this.shift = shift;
    this.calls.begin(builder);
    this.played++;
    this.posted.drain();
    this.waitingDepths.length = this.operands.length = 0;
  }

  play(records: Records, row: number): void {
    const { builder, calls } = this;
    const a = records.a(row);
    const value = records.value(row);
    calls.advance(records.time(row) + this.shift);
    switch (records.kind(row)) {
      case Kind.slice:
        calls.slice(a, value + this.shift, records.c(row));
        break;
      case Kind.enter:
        calls.enter(a, records.b(row), records.c(row));
        break;
      case Kind.leave:
        calls.leave(records.b(row));
        break;
      case Kind.reset:
        calls.reset();
        break;
      case Kind.state:
        calls.setState(a, value + this.shift, records.c(row), records.b(row));
        break;
      case Kind.sample:
      case Kind.increment: {
        const adds = records.kind(row) === Kind.increment && this.levelOwners[a] === this.played;
        this.levels[a] = adds ? this.levels[a] + value : value;
        this.levelOwners[a] = this.played;
        builder.sample(a, this.levels[a]);
        break;
      }
      case Kind.attribute:
        builder.attribute(a, value, records.b(row) === 1, ownerOfAttribute(records.c(row)));
        break;
      default:
        this.playCommunication(records, row);
    }
  }

  end(): void {
    this.calls.end();
  }

  private playCommunication(records: Records, row: number): void {
    const { builder, calls } = this;
    const value = records.value(row);
    switch (records.kind(row)) {
      case Kind.operand:
        this.operands.push(value);
        break;
      case Kind.send:
      case Kind.postSend:
        calls.showState();
        builder.operations.send(
          this.rankOfTrack[records.a(row)],
          records.c(row) >> OPERATION_SHIFT,
          records.b(row),
          value,
          records.kind(row) === Kind.postSend ? this.nextOperand() : NONE,
          flagsOf(records.c(row)),
        );
        break;
      case Kind.postReceive: {
        calls.showState();
        const role = this.definitions.regions[calls.region]?.role;
        if (role === 'receive' || role === 'sendReceive') break;
        this.posted.put(value, 0);
        builder.operations.postReceive(value);
        break;
      }
      case Kind.receive:
        if (records.c(row) & Flag.atLeave && calls.inRuntimeCall) this.hold(records, row);
        else this.complete(records, row);
        break;
      case Kind.bytesReceived:
        this.bytesReceived = value;
        break;
      case Kind.postCollective:
        builder.operations.postCollective(value);
        break;
      case Kind.completeSend:
      case Kind.completeCollective:
      case Kind.collective:
        if (calls.inRuntimeCall) this.hold(records, row);
        break;
      case Kind.flowStart:
        builder.record(RecordKind.flowStart, NONE, NONE, value);
        break;
      case Kind.flowEnd:
        builder.record(RecordKind.flowEnd, NONE, NONE, value);
    }
  }

  private nextOperand(): number {
    return this.operands.shift() ?? NONE;
  }

  private hold(records: Records, row: number): void {
    const count = this.waitingDepths.length;
    if (count === this.waiting.length) {
      const { bytes } = this.waiting;
      this.waiting = Records.allocate(2 * count);
      this.waiting.bytes.set(bytes);
    }
    this.waiting.copy(count, records, row);
    this.waitingDepths.push(this.calls.depth);
  }

  private release(): void {
    const depths = this.waitingDepths;
    let first = depths.length;
    while (first > 0 && depths[first - 1] === this.calls.depth) first--;
    if (first === depths.length) return;
    for (let row = first; row < depths.length; row++) this.complete(this.waiting, row);
    while (depths.length > first) depths.pop();
  }

  private complete(records: Records, row: number): void {
    const { operations } = this.builder;
    const a = records.a(row);
    const b = records.b(row);
    const bits = records.c(row);
    const value = records.value(row);
    if (records.kind(row) === Kind.receive) {
      const request = value !== NONE && this.posted.take(value) !== NONE ? value : NONE;
      operations.receive(this.rankOfTrack[a], bits >> OPERATION_SHIFT, b, request, flagsOf(bits));
      return;
    }
    if (records.kind(row) === Kind.completeSend) {
      operations.completeSend(value);
      return;
    }
    const root = b === NONE ? NONE : this.rankOfTrack[b];
    if (records.kind(row) === Kind.completeCollective) {
      const request = this.nextOperand();
      operations.collective(bits >> OPERATION_SHIFT, a, root, value, this.nextOperand(), request);
      return;
    }
    operations.collective(bits >> OPERATION_SHIFT, a, root, value, this.bytesReceived);
    operations.collectives.rows.flags[operations.collectives.length - 1] |= flagsOf(bits);
    this.bytesReceived = 0;
  }
}
