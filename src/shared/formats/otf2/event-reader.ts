import type { Builder } from '../../trace/builder';
import { batchCodes } from '../../trace/call-batch';
import { NONE, type RegionIndex } from '../../trace/definitions';
import { RecordKind } from '../../trace/tables';
import type { BatchDecoder } from './batch-decoder';
import { CallingContexts } from './calling-contexts';
import { AFTER_END_OF_FILE, END_OF_CHUNK, END_OF_FILE } from './chunks';
import { type Cursor, DamagedRecord, TIMESTAMP_BYTES } from './cursor';
import { EventId, lacksLength } from './event-ids';
import { isPlausible, type LocalClock } from './local-clock';
import { Mapping } from './local-definitions';
import type { LocationIds } from './location-ids';
import { recordReaders } from './record-events';
import { readAttributes, readMetric, readParameter } from './value-events';

const { timestamp: TIMESTAMP, enter: ENTER, leave: LEAVE } = EventId;

/** Decodes one location's events into builder calls. */
export class EventReader {
  private readonly contexts: CallingContexts;
  /** What the last attribute list said of the next message. */
  private flags = 0;
  private program: RegionIndex = NONE;

  constructor(
    private readonly ids: LocationIds,
    private readonly clock: LocalClock,
    private readonly builder: Builder,
    private readonly regionOfProgram: (path: string) => RegionIndex,
    private readonly decoder: BatchDecoder,
  ) {
    this.contexts = new CallingContexts(ids, builder);
  }

  /** True at the end of the file. */
  readChunk(cursor: Cursor, limit: number): boolean {
    const { bytes } = cursor;
    if (cursor.at < limit && bytes[cursor.at] > TIMESTAMP) throw new DamagedRecord();
    while (cursor.at < limit) {
      const { at } = cursor;
      const id = bytes[at];
      // Padding is all zeros, and the end mark is two bytes. Anything else is damage.
      if (id === END_OF_FILE && (at + 1 === limit || bytes[at + 1] === AFTER_END_OF_FILE)) return true;
      if (id === END_OF_CHUNK && bytes.subarray(at, Math.min(limit, at + 16)).every((byte) => byte === 0)) return false;
      if (id < TIMESTAMP) throw new DamagedRecord();
      if (id === TIMESTAMP) this.readTimestamp(cursor, limit);
      else this.readRecord(cursor, limit);
      this.readBatch(cursor, limit);
    }
    return false;
  }

  finish(): void {
    this.contexts.leaveTo(0);
  }

  private readTimestamp(c: Cursor, limit: number): void {
    const { at } = c;
    if (at + TIMESTAMP_BYTES > limit) throw new DamagedRecord();
    c.at++;
    c.end = limit;
    c.x64();
    const time = this.clock.ticks(c.high, c.low);
    if (isPlausible(time)) this.builder.at(time);
    else {
      c.at = at;
      throw new DamagedRecord();
    }
  }

  private readBatch(cursor: Cursor, limit: number): void {
    const { builder, decoder } = this;
    decoder.now = builder.now;
    const length = decoder.decode(cursor, limit, this.clock, this.ids.regions);
    for (let from = 0; from < length; from++) {
      const stop = builder.follow(from, length);
      builder.events += stop - from;
      if (stop === length) break;
      from = stop;
      cursor.at = ~batchCodes[stop];
      this.readRecord(cursor, limit);
    }
    builder.at(decoder.now);
    cursor.at = decoder.end;
  }

  private readRecord(c: Cursor, limit: number): void {
    const id = c.bytes[c.at++];
    if (lacksLength[id]) {
      const size = c.bytes[c.at];
      c.end = c.at + 1 + (size > 8 ? 0 : size);
      if (c.end > limit || c.at === limit) throw new DamagedRecord();
    } else c.beginRecord(limit);
    if (this.decoder.passedOver[id] === 0) this.readFields(id, c, limit);
    c.at = c.end;
  }

  private readFields(id: number, c: Cursor, limit: number): void {
    const { ids, builder } = this;
    const { operations } = builder;
    switch (id) {
      case EventId.irecvRequest:
        operations.postReceive(c.id());
        break;
      case EventId.isendComplete:
        operations.completeSend(c.id());
        break;
      case EventId.isend:
      case EventId.irecv:
      case EventId.send:
      case EventId.receive: {
        const rank = c.c32();
        const communicator = ids.communicator(c.c32());
        const peer = ids.peer(communicator, rank);
        const tag = c.c32();
        const bytes = c.c64();
        const request = id === EventId.isend || id === EventId.irecv ? c.id() : NONE;
        if (id === EventId.isend || id === EventId.send)
          operations.send(peer, communicator, tag, bytes, request, this.flags);
        else operations.receive(peer, communicator, tag, request, this.flags);
        this.flags = 0;
        break;
      }
      case EventId.attributes:
        this.flags = readAttributes(c, ids, builder, this.enteredNext(c, limit));
        return;
      default:
        this.readRareRecord(id, c);
    }
    builder.events++;
  }

  /** The region that the record after this one enters, NONE if a calling context hides it, or undefined. */
  private enteredNext(c: Cursor, limit: number): RegionIndex | undefined {
    const { at, end, bytes } = c;
    if (end + 1 >= limit) return undefined;
    if (bytes[end] !== ENTER) return bytes[end] === EventId.contextEnter ? NONE : undefined;
    c.at = end + 1;
    c.end = limit;
    const region = this.ids.region(c.c32());
    c.at = at;
    c.end = end;
    return region;
  }

  private readRareRecord(id: number, c: Cursor): void {
    const { ids, builder, contexts } = this;
    switch (id) {
      case ENTER:
        builder.enter(ids.region(c.c32()));
        break;
      case LEAVE:
        builder.leaveRegion(ids.region(c.c32()));
        break;
      case EventId.collectiveEnd:
      case EventId.collectiveComplete: {
        const operation = c.u8();
        const communicator = ids.communicator(c.c32());
        const root = ids.peer(communicator, c.c32());
        builder.operations.collective(
          operation,
          communicator,
          root,
          c.c64(),
          c.c64(),
          id === EventId.collectiveEnd ? NONE : c.id(),
        );
        break;
      }
      case EventId.collectiveRequest:
        builder.operations.postCollective(c.id());
        break;
      case EventId.requestCancelled:
        builder.operations.cancel(c.id());
        break;
      case EventId.metric:
        readMetric(c, ids, builder);
        break;
      case EventId.parameterString:
      case EventId.parameterInt:
      case EventId.parameterUnsigned:
        readParameter(id, c, ids, builder);
        break;
      case EventId.contextEnter:
      case EventId.contextSample:
        contexts.moveTo(c.c32(), c.c32());
        break;
      case EventId.contextLeave:
        contexts.leave(c.c32());
        break;
      case EventId.bufferFlush:
        c.x64();
        builder.record(RecordKind.bufferFlush, NONE, NONE, 0, this.clock.ticks(c.high, c.low));
        break;
      // The program is the outermost call. In a trace of MPI calls alone, its exclusive time is the computation.
      case EventId.programBegin:
        this.program = this.regionOfProgram(
          ids.definitions.strings[ids.find(ids.plan.strings, Mapping.string, c.c32()) ?? NONE] ?? '',
        );
        builder.enter(this.program);
        break;
      case EventId.programEnd:
        contexts.leaveTo(0);
        if (this.program !== NONE) builder.leaveRegion(this.program);
        break;
      default:
        recordReaders[id]?.(c, ids, builder);
    }
  }
}
