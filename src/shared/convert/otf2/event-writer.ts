import { EventId } from '../../formats/otf2/event-ids';
import { ValueType } from '../../formats/otf2/value-events';
import { type Definitions, NONE, type Rank, type RegionIndex, type Ticks } from '../../trace/definitions';
import type { EventSink, OperationSink } from '../../trace/event-sink';
import { OperationFlag, RecordKind } from '../../trace/tables';
import type { OutputFile } from '../output';
import { ChunkWriter } from './chunk-writer';
import { EVENT_CHUNK_BYTES, type Layout } from './layout';
import { writeRecord } from './write-record';

/** Bounds on an event's body and an attribute's. */
const EVENT_BYTES = 64;
const ATTRIBUTE_BYTES = 16;
const MOST_ATTRIBUTES = 1024;

interface Attribute {
  name: number;
  value: number;
  isText: boolean;
}

/** Writes the event file of one location after another. */
export class EventWriter implements EventSink, OperationSink {
  readonly operations: OperationSink = this;
  events = 0;
  /** The extremes of all times written. */
  first = Infinity;
  last = -Infinity;
  readonly textAttributes = new Set<number>();
  private readonly out = new ChunkWriter(EVENT_CHUNK_BYTES, true);
  private rank: Rank = 0;
  private now = 0;
  private written = Number.NaN;
  private open: RegionIndex[] = [];
  /** The calls of each task and of the thread itself (null), since a leave names its region. */
  private readonly stacks = new Map<string | null, RegionIndex[]>();
  /** They go before the next event, which may not have one name twice. */
  private readonly attributes = new Map<number, Attribute>();
  /** By region: those that wait for its enter or leave at this time. The rest go with the next event after that. */
  private readonly held = new Map<RegionIndex, Attribute[]>();

  constructor(
    readonly definitions: Definitions,
    readonly layout: Layout,
  ) {}

  /** Returns the number of events. */
  write(file: OutputFile, rank: Rank, play: () => void): number {
    this.rank = rank;
    this.now = 0;
    this.written = Number.NaN;
    this.open = [];
    this.stacks.clear();
    this.stacks.set(null, this.open);
    this.attributes.clear();
    this.held.clear();
    this.out.open(file);
    play();
    this.out.close();
    return this.out.events;
  }

  at(time: Ticks): this {
    const now = Math.max(this.now, time + this.layout.shift);
    if (now > this.now && this.held.size > 0) for (const region of this.held.keys()) this.release(region);
    this.now = now;
    return this;
  }

  /** Begins an event. The caller writes its fields, and ends it. */
  event(id: number): ChunkWriter {
    const { out, attributes, now } = this;
    if (out.reserve(EVENT_BYTES + 32 + attributes.size * ATTRIBUTE_BYTES) || now !== this.written) {
      out.bytes[out.at++] = EventId.timestamp;
      out.x64(now);
      this.written = now;
      if (now < this.first) this.first = now;
      if (now > this.last) this.last = now;
    }
    if (attributes.size > 0) this.writeAttributes();
    out.events++;
    return out.begin(id, EVENT_BYTES);
  }

  /** A rank or location of the trace, as the communicator numbers it. */
  within(communicator: number, member: number): number {
    return this.layout.rankWithin(communicator, member, this.rank);
  }

  enter(region: RegionIndex): void {
    this.open.push(region);
    this.release(region);
    this.event(EventId.enter).number(region).end();
  }

  leave(): void {
    const region = this.open.pop();
    if (region === undefined) return;
    this.release(region);
    this.event(EventId.leave).number(region).end();
  }

  switchTask(key: string | null): void {
    this.open = this.stacks.get(key) ?? [];
    this.stacks.set(key, this.open);
  }

  record(kind: number, subject = NONE, peer = NONE, id = 0, value = 0): void {
    writeRecord(this, {
      kind,
      subject,
      peer,
      id,
      value: kind === RecordKind.bufferFlush ? value + this.layout.shift : value,
    });
  }

  sample(counter: number, value: number): void {
    this.event(EventId.metric).number(counter).u8(1, ValueType.double).doubleBits(value).end();
  }

  attribute(name: number, value: number, isText: boolean, region: RegionIndex = NONE): void {
    if (isText) this.textAttributes.add(name);
    const attribute = { name, value, isText };
    if (region === NONE) this.attach(attribute);
    else if (!this.held.get(region)?.push(attribute)) this.held.set(region, [attribute]);
  }

  send(peer: Rank, communicator: number, tag: number, bytes: number, request = NONE, flags = 0): void {
    this.message(request === NONE ? EventId.send : EventId.isend, peer, communicator, tag, bytes, request, flags);
  }

  receive(peer: Rank, communicator: number, tag: number, request = NONE, flags = 0, bytes = 0): void {
    this.message(request === NONE ? EventId.receive : EventId.irecv, peer, communicator, tag, bytes, request, flags);
  }

  completeSend(request: number): void {
    this.event(EventId.isendComplete).number(request).end();
  }

  postReceive(request: number): void {
    this.event(EventId.irecvRequest).number(request).end();
  }

  postCollective(request: number): void {
    this.event(EventId.collectiveRequest).number(request).end();
  }

  cancel(request: number): void {
    if (request !== NONE) this.event(EventId.requestCancelled).number(request).end();
  }

  collective(
    operation: number,
    communicator: number,
    root: Rank,
    sent: number,
    received: number,
    request = NONE,
  ): void {
    if (request === NONE) this.event(EventId.collectiveBegin).end();
    const out = this.event(request === NONE ? EventId.collectiveEnd : EventId.collectiveComplete).u8(operation);
    out.numbers(this.layout.communicatorId(communicator), this.within(communicator, root), sent, received);
    if (request !== NONE) out.number(request);
    out.end();
  }

  private message(
    id: number,
    peer: Rank,
    communicator: number,
    tag: number,
    bytes: number,
    request: number,
    flags: number,
  ): void {
    if (flags & OperationFlag.inferred) this.attribute(this.layout.inferredAttribute, 1, false);
    const out = this.event(id).number(this.within(communicator, peer)).number(this.layout.communicatorId(communicator));
    out.number(tag >>> 0).number(bytes);
    if (request !== NONE) out.number(request);
    out.end();
  }

  private attach(attribute: Attribute): void {
    if (this.attributes.size < MOST_ATTRIBUTES) this.attributes.set(attribute.name, attribute);
  }

  private release(region: RegionIndex): void {
    if (this.held.size === 0) return;
    for (const attribute of this.held.get(region) ?? []) this.attach(attribute);
    this.held.delete(region);
  }

  private writeAttributes(): void {
    const { out, attributes } = this;
    out.begin(EventId.attributes, 5 + attributes.size * ATTRIBUTE_BYTES).number(attributes.size);
    for (const [name, { value, isText }] of attributes) {
      if (isText) out.number(name).u8(ValueType.string).number(value);
      else out.number(name).u8(ValueType.double).double(value);
    }
    out.end();
    attributes.clear();
  }
}
