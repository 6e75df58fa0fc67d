import { checkLimit } from '../../trace/limits';
import type { Files, Piece } from '../format';

/** Zeros follow the data, so that scanners stop there and may read whole words. */
export const PADDING = 16;
const LONG_RECORD_BYTES = 1 << 18;
export const NEWLINE = 10;

/** The part of a streamed file that is in memory. `bytes[at]` to `bytes[end - 1]` are still to be read. */
export class ByteWindow {
  bytes = new Uint8Array(PADDING);
  view = new DataView(this.bytes.buffer);
  at = 0;
  end = 0;
  /** Where `bytes[0]` lies in the file. */
  offset = 0;
  /** The whole file has come in. */
  isLast = false;
  /** Its compressed data broke off. */
  isCut = false;
  private readonly pieces: AsyncIterator<Piece>;

  constructor(
    files: Files,
    path: string,
    private readonly progress: (fraction: number) => void,
  ) {
    const onCut = () => {
      this.isCut = true;
    };
    this.pieces = files.stream(path, onCut)[Symbol.asyncIterator]();
  }

  get cutAt(): number | null {
    return this.isCut ? this.offset + this.end : null;
  }

  /** Drops what has been read, and adds more. False at the end of the file. */
  async more(): Promise<boolean> {
    const kept = this.end - this.at;
    checkLimit('bytes in one record', kept);
    this.bytes.copyWithin(0, this.at, this.end + PADDING);
    this.offset += this.at;
    this.at = 0;
    this.end = kept;
    // A long record is scanned again after each refill, so each one doubles it.
    do {
      const { done, value } = await this.pieces.next();
      if (done) break;
      this.append(value.bytes);
      this.progress(value.fraction);
    } while (kept > LONG_RECORD_BYTES && this.end < 2 * kept);
    this.isLast = this.end === kept;
    return !this.isLast;
  }

  /** False if the file ends first. */
  async ensure(count: number): Promise<boolean> {
    while (this.end - this.at < count) if (!(await this.more())) return false;
    return true;
  }

  async skipByteOrderMark(): Promise<void> {
    await this.ensure(3);
    if (this.view.getUint32(this.at) >>> 8 === 0xefbbbf) this.at += 3;
  }

  async close(): Promise<void> {
    this.bytes = new Uint8Array(PADDING);
    this.view = new DataView(this.bytes.buffer);
    await this.pieces.return?.();
  }

  private append(piece: Uint8Array): void {
    const end = (this.end + piece.length) | 0;
    if (end + PADDING > this.bytes.length) {
      const old = this.bytes;
      this.bytes = new Uint8Array(2 * end + PADDING);
      this.view = new DataView(this.bytes.buffer);
      this.bytes.set(old.subarray(0, this.end));
    }
    this.bytes.set(piece, this.end);
    this.bytes.fill(0, end, end + PADDING);
    this.end = end;
  }
}

export async function withWindow<Result>(
  files: Files,
  path: string,
  progress: (fraction: number) => void,
  use: (window: ByteWindow) => Promise<Result>,
): Promise<Result> {
  const window = new ByteWindow(files, path, progress);
  try {
    return await use(window);
  } finally {
    await window.close();
  }
}
