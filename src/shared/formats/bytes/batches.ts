import { BATCHES_AHEAD, type Batch, type Preparation, type Scan, type Source, USUAL_BATCH_BYTES } from '../format';
import { type ByteWindow, NEWLINE, PADDING, withWindow } from './byte-window';

/** Buffers that other threads can read. Each is used again once the batch that it held has been read. */
class Rotation {
  private readonly buffers: (SharedArrayBuffer | undefined)[] = [];
  private turn = 0;

  take(size: number, isKept: boolean): SharedArrayBuffer {
    this.turn = (this.turn + 1) % (BATCHES_AHEAD + 1);
    const known = this.buffers[this.turn];
    const buffer = known && known.byteLength >= size ? known : new SharedArrayBuffer(size + (size >> 3));
    if (isKept) this.buffers[this.turn] = buffer;
    return buffer;
  }
}

/** A scan asks for each of the two once for a batch. */
export class BatchMemory {
  private readonly forRows = new Rotation();
  private readonly forBytes = new Rotation();

  /** Pages that stay unused cost nothing. */
  rows(words: number): Int32Array {
    return new Int32Array(this.forRows.take(4 * words, true), 0, words);
  }

  /** Zeros follow it, as in a `ByteWindow`. */
  copy(source: Uint8Array): Uint8Array {
    const length = source.length + PADDING;
    const bytes = new Uint8Array(this.forBytes.take(length, length <= USUAL_BATCH_BYTES), 0, length);
    bytes.set(source);
    return bytes.fill(0, source.length);
  }
}

export const doublesIn = (rows: Int32Array): Float64Array =>
  new Float64Array(rows.buffer, rows.byteOffset, rows.length >> 1);

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Gives `use` the batches of a file, from the thread that scans it or else from this one. */
export function readBatches<Note>(
  scan: Scan<Note>,
  source: Source,
  preparation: Preparation,
  use: (batch: Batch<Note>) => void,
): Promise<number | null> {
  return preparation.receive?.(use as (batch: Batch) => void) ?? scan(source, preparation, use);
}

/** The last line of a file may have no end. It then gets one, and comes alone as `isOpen`. */
export interface Lines {
  isOpen: boolean;
}

const RUN_BYTES = USUAL_BATCH_BYTES - PADDING;

/** The end of the whole lines that fit in a batch, or else of the first line. */
function endOfRun({ bytes, at, end }: ByteWindow): number {
  const lines = bytes.subarray(at, end);
  return at + (lines.lastIndexOf(NEWLINE, RUN_BYTES - 1) + 1 || lines.indexOf(NEWLINE) + 1);
}

/** `split` writes the rows of the lines before `end`, at most two words for a byte, and returns how many words. */
export function scanOfLines(split: (bytes: Uint8Array, end: number, rows: Int32Array) => number): Scan<Lines> {
  return ({ path }, { files, progress }, use) =>
    withWindow(files, path, progress, async (window) => {
      const memory = new BatchMemory();
      const send = (to: number, isOpen: boolean) => {
        const length = (to - window.at) | 0;
        const bytes = memory.copy(window.bytes.subarray(window.at, to));
        const rows = memory.rows(2 * Math.min(length, RUN_BYTES) + 2);
        window.at = to;
        return use({ bytes, rows: rows.subarray(0, split(bytes, length, rows)), note: { isOpen } });
      };
      await window.skipByteOrderMark();
      do {
        for (let to = endOfRun(window); to > window.at; to = endOfRun(window)) await send(to, false);
      } while (await window.more());
      if (window.at < window.end) {
        window.bytes[window.end] = NEWLINE;
        await send(window.end + 1, true);
      }
      return window.cutAt;
    });
}
