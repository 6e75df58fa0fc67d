import type { Builder } from '../../trace/builder';
import { NONE, type RegionIndex } from '../../trace/definitions';
import { RecordKind } from '../../trace/tables';
import { CallingContexts } from './calling-contexts';
import { AFTER_END_OF_FILE, END_OF_CHUNK, END_OF_FILE } from './chunks';
import { type Cursor, DamagedRecord } from './cursor';
import { EventId, lacksLength } from './event-ids';
import type { LocalClock } from './local-clock';
import { Mapping } from './local-definitions';
import type { LocationIds } from './location-ids';
import { recordReaders } from './record-events';
import { readAttributes, readMetric, readParameter } from './value-events';

/** No run is this long, and beyond it differences of times stop being exact. */
const LATEST_TICK = 2 ** 51;
const LONGEST_SHORT_RECORD = 254;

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
    private readonly passedOver: Uint8Array,
  ) {
    this.contexts = new CallingContexts(ids, builder);
  }

  /** True at the end of the file. */
  readChunk(cursor: Cursor, limit: number): boolean {
    const { bytes } = cursor;
    if (cursor.at < limit && bytes[cursor.at] > TIMESTAMP) throw new DamagedRecord();
    for (;;) {
      const at = this.readCommonRecords(cursor, limit);
      if (at >= limit) return false;
      const id = bytes[at];
      // Padding is all zeros, and the end mark is two bytes. Anything else is damage.
      if (id === END_OF_FILE && (at + 1 === limit || bytes[at + 1] === AFTER_END_OF_FILE)) return true;
      if (id === END_OF_CHUNK && bytes.subarray(at, Math.min(limit, at + 16)).every((byte) => byte === 0)) return false;
      cursor.at = at;
      if (id <= TIMESTAMP) throw new DamagedRecord();
      cursor.at++;
      this.readRecord(id, cursor, limit);
      cursor.at = cursor.end;
    }
  }

  /** Most bytes are timestamps, enters and leaves. This reads a run of them, and returns where it ends. */
  private readCommonRecords(cursor: Cursor, limit: number): number {
    const { bytes, view, littleEndian } = cursor;
    const { builder, clock, ids, passedOver } = this;
    let { at } = cursor;
    let events = 0;
    while (at + 3 <= limit) {
      const id = bytes[at];
      if (id === TIMESTAMP) {
        if (at + 9 > limit) break;
        const time = littleEndian
          ? clock.ticks(view.getUint32(at + 5, true), view.getUint32(at + 1, true))
          : clock.ticks(view.getUint32(at + 1), view.getUint32(at + 5));
        if (!(Math.abs(time) < LATEST_TICK)) break;
        builder.at(time);
        at += 9;
        continue;
      }
      const size = bytes[at + 1];
      // The second byte is a record's length, or the size of its one integer: either way, of all that follows.
      if (at + 2 + size > limit) break;
      if (id !== ENTER && id !== LEAVE) {
        if (passedOver[id] === 0 || size > (lacksLength[id] ? 8 : LONGEST_SHORT_RECORD)) break;
        at += 2 + size;
        continue;
      }
      if (size > 3) break;
      const region = ids.region(cursor.unsigned(at + 2, size));
      if (id === ENTER) builder.enter(region);
      else builder.leaveRegion(region);
      events++;
      at += 2 + size;
    }
    builder.events += events;
    return at;
  }

  finish(): void {
    this.contexts.leaveTo(0);
  }

  private readRecord(id: number, c: Cursor, limit: number): void {
    if (lacksLength[id]) {
      const size = c.bytes[c.at];
      c.end = c.at + 1 + (size > 8 ? 0 : size);
      if (c.end > limit || c.at === limit) throw new DamagedRecord();
    } else c.beginRecord(limit);
    if (this.passedOver[id]) return;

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
