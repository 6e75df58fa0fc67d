import type { DefectKind } from '../../trace/health';
import type { ByteWindow } from '../bytes/byte-window';
import { textOf } from '../format';
import type { TraceEvent } from './event';
import * as json from './json';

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

const PREVIEW_BYTES = 1024;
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

  /** Skips white space and commas. 0 at the end of the file. */
  private async nextByte(): Promise<number> {
    const { window } = this;
    for (; await window.ensure(1); window.at++) {
      const byte = window.bytes[window.at];
      if (byte > 32 && byte !== json.COMMA) return byte;
    }
    return 0;
  }

  /** Files that were joined end to end hold several arrays or objects. */
  private async readParts(): Promise<boolean> {
    const { window } = this;
    for (let byte = await this.nextByte(); byte !== 0; byte = await this.nextByte()) {
      if (byte !== json.OPEN_ARRAY && byte !== json.OPEN_OBJECT) {
        // The bracket that ended the last part was itself the damage.
        this.lostAt = window.offset + window.at;
        return this.readEvents();
      }
      if (byte === json.OPEN_OBJECT && !startsWithEvent(await this.preview(LONGEST_LINE))) {
        if (!(await this.readObject())) return false;
        continue;
      }
      if (byte === json.OPEN_ARRAY) window.at++;
      // The format lets a writer leave its array open, and events one to a line have no brackets at all.
      if (!(await this.readEvents())) return this.lostAt === null && window.at >= window.end;
    }
    return true;
  }

  private async preview(length: number): Promise<string> {
    const { window } = this;
    await window.ensure(length);
    return textOf(window.bytes.subarray(window.at, Math.min(window.end, window.at + length)));
  }

  private async readObject(): Promise<boolean> {
    const { window } = this;
    window.at++;
    for (let byte = await this.nextByte(); byte !== json.CLOSE_OBJECT; byte = await this.nextByte()) {
      if (byte === 0) return false;
      const [, key, value] = /^"([^"]*)"\s*:\s*(.*)/s.exec(await this.preview(PREVIEW_BYTES)) ?? [];
      if (key === undefined) {
        if (window.isLast && byte === json.QUOTE) return false;
        this.lostAt = window.offset + window.at;
        return this.readEvents();
      }
      window.at = window.bytes.indexOf(json.COLON, window.bytes.indexOf(json.QUOTE, window.at + 1)) + 1;
      const isEvents = (await this.nextByte()) === json.OPEN_ARRAY && key === 'traceEvents';
      if (isEvents) window.at++;
      else this.sink.property(key, value);
      await this.sink.flush?.();
      if (!(await (isEvents ? this.readEvents() : this.skipValue()))) return false;
    }
    window.at++;
    return true;
  }

  /** A value of any size, such as a kernel's whole trace in one string. */
  private async skipValue(): Promise<boolean> {
    const { window } = this;
    let [depth, inString, isEscaped] = [0, false, false];
    do {
      for (const { bytes, end } = window; window.at < end; window.at++) {
        const byte = bytes[window.at];
        if (isEscaped) isEscaped = false;
        else if (byte === json.QUOTE) inString = !inString;
        else if (inString) isEscaped = byte === json.BACKSLASH;
        else if (byte === json.OPEN_OBJECT || byte === json.OPEN_ARRAY) depth++;
        else if (byte === json.CLOSE_OBJECT || byte === json.CLOSE_ARRAY) {
          if (depth-- === 0) return true;
        } else if (byte === json.COMMA && depth === 0) return true;
      }
    } while (await window.more());
    return false;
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
