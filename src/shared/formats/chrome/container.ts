import type { DefectKind } from '../../trace/health';
import type { ByteWindow } from '../bytes/byte-window';
import * as json from '../bytes/json';
import { nextByte, preview, readKey, skipLongValue } from '../bytes/json-stream';
import type { TraceEvent } from './event';

export interface EventSink {
  /** Takes the event at a position of the window. False if it is damaged. */
  add(at: number): boolean;
  /** A key of the outer object, with the start of its value. */
  property(key: string, value: string): void;
  /** `position` counts bytes from the start of the file. */
  defect(kind: DefectKind, position: number): void;
  /** Called after each key and each run of events, before their bytes leave the window. */
  flush?(): void | Promise<void>;
}

/** Events are read in runs, each of which begins within this many bytes. */
export const RUN_BYTES = 5 << 16;

/** The first event of a file without brackets must show its phase within these bytes. */
const LONGEST_LINE = 1 << 14;

/** Whether the object at the start is itself an event, rather than one that holds them. */
export const startsWithEvent = (text: string): boolean =>
  /"ph"\s*:\s*"\w"/.test(text.slice(0, text.search(/"traceEvents"|$/)));

/** Walks the events of an array, of an object's `traceEvents`, or of lines, and finds its way back after damage. */
export class Container {
  /** Where the damage began, while the next whole event is being sought. */
  private lostAt: number | null = null;

  constructor(
    private readonly window: ByteWindow,
    private readonly event: TraceEvent,
    private readonly sink: EventSink,
  ) {
    event.window = window;
  }

  async read(): Promise<void> {
    const { window } = this;
    await window.skipByteOrderMark();
    const isWhole = await this.readParts();
    if (this.lostAt !== null && (isWhole || this.lostAt < window.offset + window.at))
      this.sink.defect('damagedRecord', this.lostAt);
    else if (!isWhole || window.isCut) this.sink.defect('truncatedFile', window.offset + window.end);
  }

  /** Files that were joined end to end hold several arrays or objects. */
  private async readParts(): Promise<boolean> {
    const { window } = this;
    for (let byte = await nextByte(window); byte !== 0; byte = await nextByte(window)) {
      if (byte !== json.OPEN_ARRAY && byte !== json.OPEN_OBJECT) {
        // The bracket that ended the last part was itself the damage.
        this.lostAt = window.offset + window.at;
        return this.readEvents();
      }
      if (byte === json.OPEN_OBJECT && !startsWithEvent(await preview(window, LONGEST_LINE))) {
        if (!(await this.readObject())) return false;
        continue;
      }
      if (byte === json.OPEN_ARRAY) window.at++;
      // The format lets a writer leave its array open, and events one to a line have no brackets at all.
      if (!(await this.readEvents())) return this.lostAt === null && window.at >= window.end;
    }
    return true;
  }

  private async readObject(): Promise<boolean> {
    const { window } = this;
    window.at++;
    for (let byte = await nextByte(window); byte !== json.CLOSE_OBJECT; byte = await nextByte(window)) {
      if (byte === 0) return false;
      const [key, value = ''] = (await readKey(window)) ?? [];
      if (key === undefined) {
        if (window.isLast && byte === json.QUOTE) return false;
        this.lostAt = window.offset + window.at;
        return this.readEvents();
      }
      const isEvents = (await nextByte(window)) === json.OPEN_ARRAY && key === 'traceEvents';
      if (isEvents) window.at++;
      else this.sink.property(key, value);
      await this.sink.flush?.();
      if (!(await (isEvents ? this.readEvents() : skipLongValue(window)))) return false;
    }
    window.at++;
    return true;
  }

  /** From after the opening bracket. False if the file ends before the closing one. */
  private async readEvents(): Promise<boolean> {
    const { window } = this;
    for (;;) {
      const from = window.at;
      const isClosed = this.readRun(from + RUN_BYTES);
      await this.sink.flush?.();
      if (isClosed) return true;
      if (window.at >= from + RUN_BYTES) continue;
      if (window.isLast) return false;
      await window.more();
    }
  }

  /** Reads the whole events in the window that begin before `limit`. True once the array is closed. */
  private readRun(limit: number): boolean {
    const { window, event, sink } = this;
    const { bytes, end } = window;
    for (let at = window.at; ; ) {
      let byte = bytes[at];
      while (byte !== json.OPEN_OBJECT && at < end && (byte === json.COMMA || byte <= 32 || this.lostAt !== null))
        byte = bytes[++at];
      window.at = at;
      if (at >= end || at >= limit) return false;
      if (byte === json.CLOSE_ARRAY) {
        window.at++;
        return true;
      }
      const next = byte === json.OPEN_OBJECT ? event.read(at) : ~at;
      if (next < 0) {
        if (~next >= end) return false;
        this.lostAt ??= window.offset + at;
        at++;
        continue;
      }
      if (event.phase !== 0) {
        if (this.lostAt !== null) sink.defect('damagedRecord', this.lostAt);
        this.lostAt = null;
        if (!sink.add(at)) sink.defect('damagedRecord', window.offset + at);
      } else if (this.lostAt === null && json.skipSpace(bytes, at + 1) < next - 1)
        sink.defect('damagedRecord', window.offset + at);
      at = next;
    }
  }
}
