import {
  AFTER_END_OF_FILE,
  CHUNK_HEADER_BYTES,
  CHUNK_MAGIC,
  END_OF_FILE,
  LITTLE_ENDIAN,
} from '../../formats/otf2/chunks';
import { lacksLength } from '../../formats/otf2/event-ids';
import type { OutputFile } from '../output';
import { ALL_SET, Encoder } from './encoder';

/** Frames records into the chunks of one file after another. */
export class ChunkWriter extends Encoder {
  /** The events so far in the file, which chunk headers count. */
  events = 0;
  private file: OutputFile | null = null;
  private recordStart = 0;
  private lengthBytes = 0;

  constructor(
    chunkBytes: number,
    private readonly holdsEvents: boolean,
  ) {
    super(new Uint8Array(chunkBytes));
  }

  open(file: OutputFile): void {
    this.file = file;
    this.events = 0;
    this.beginChunk();
  }

  /** Says whether it began a new chunk to make room. */
  reserve(bytes: number): boolean {
    if (this.at + bytes + 2 <= this.bytes.length) return false;
    this.bytes.fill(0, this.at);
    this.endChunk(this.bytes.length);
    this.beginChunk();
    return true;
  }

  /** Begins a record whose body takes at most `mostBytes`. */
  begin(id: number, mostBytes: number): this {
    this.bytes[this.at++] = id;
    this.lengthBytes = this.holdsEvents && lacksLength[id] ? 0 : mostBytes < ALL_SET ? 1 : 9;
    this.at += this.lengthBytes;
    this.recordStart = this.at;
    return this;
  }

  end(): void {
    const { at, recordStart, lengthBytes } = this;
    this.at = recordStart - lengthBytes;
    if (lengthBytes === 1) this.bytes[this.at] = at - recordStart;
    else if (lengthBytes > 1) this.u8(ALL_SET).x64(at - recordStart);
    this.at = at;
  }

  /** Makes room for a definition, and begins it. */
  define(id: number, mostBytes = 128): this {
    this.reserve(mostBytes + 10);
    return this.begin(id, mostBytes);
  }

  close(): void {
    this.u8(END_OF_FILE, AFTER_END_OF_FILE);
    this.endChunk(this.at);
    this.file?.close();
  }

  private beginChunk(): void {
    this.at = 0;
    this.u8(CHUNK_MAGIC, LITTLE_ENDIAN).x64(this.events + 1);
    this.at = CHUNK_HEADER_BYTES;
  }

  private endChunk(length: number): void {
    this.at = CHUNK_HEADER_BYTES - 8;
    this.x64(this.events);
    this.file?.append(this.bytes.subarray(0, length));
  }
}
