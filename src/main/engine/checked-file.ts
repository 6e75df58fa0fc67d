import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, ftruncateSync, openSync, renameSync, rmSync, writeSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import type { ReadableStore, WritableStore } from '../../shared/index/directory';
import { hasCode, readFully } from '../disk/disk-files';
import { checksums, crc32 } from './checksums';

// A checked file is its content, then a digest for each segment of it, then the content's length as a double.
// A reader checks a segment when it first touches it, so opening a large index costs nothing.

const SEGMENT_BYTES = 1 << 18;

/** Errors lose their class between threads, so this one is known by its message. */
export const DAMAGED_INDEX = 'Part of the index is missing or damaged; index the trace again.';

/** A trace has hundreds of files, and many threads share a limit of 1,024 open ones. */
const descriptors = new LRUCache<string, number>({ max: 32, dispose: (descriptor) => closeSync(descriptor) });

export function closeCheckedFiles(): void {
  descriptors.clear();
}

function descriptorOf(path: string): number {
  let descriptor = descriptors.get(path);
  if (descriptor !== undefined) return descriptor;
  try {
    descriptor = openSync(path, 'r');
  } catch (error) {
    throw hasCode(error, 'ENOENT') ? new Error(DAMAGED_INDEX) : error;
  }
  descriptors.set(path, descriptor);
  return descriptor;
}

/** Allocating for each page makes the garbage collector take as long as the decoding. */
const reused = new Uint8Array(1 << 20);

/** The bytes last until the next read on this thread. */
function readRange(descriptor: number, offset: number, length: number): Uint8Array {
  const bytes = length <= reused.length ? reused.subarray(0, length) : new Uint8Array(length);
  if (readFully(descriptor, bytes, offset) < length) throw new Error(DAMAGED_INDEX);
  return bytes;
}

function trailerOf(descriptor: number) {
  const { size } = fstatSync(descriptor);
  const length = size < 8 ? Number.NaN : new DataView(readRange(descriptor, size - 8, 8).buffer).getFloat64(0);
  const segments = Math.ceil(length / SEGMENT_BYTES);
  const checksum = checksums.find(({ bytes }) => length + segments * bytes + 8 === size);
  if (!checksum) throw new Error(DAMAGED_INDEX);
  const digests = Buffer.from(readRange(descriptor, length, segments * checksum.bytes));
  return { length, checksum, digests, checked: new Uint8Array(segments) };
}

export class CheckedReader implements ReadableStore {
  private trailer: ReturnType<typeof trailerOf> | null = null;

  /** A file that this process has just written is `trusted`. */
  constructor(
    private readonly path: string,
    private readonly trusted = false,
  ) {}

  read(offset: number, length: number): Uint8Array {
    if (!this.trusted) {
      for (let segment = Math.floor(offset / SEGMENT_BYTES); segment * SEGMENT_BYTES < offset + length; segment++)
        this.check(segment);
    }
    return readRange(descriptorOf(this.path), offset, length);
  }

  readAll(): Uint8Array {
    return this.read(0, this.readTrailer().length).slice();
  }

  private readTrailer() {
    this.trailer ??= trailerOf(descriptorOf(this.path));
    return this.trailer;
  }

  private check(segment: number): void {
    const { length, checksum, digests, checked } = this.readTrailer();
    if (checked[segment]) return;
    const offset = segment * SEGMENT_BYTES;
    const bytes = readRange(descriptorOf(this.path), offset, Math.max(0, Math.min(SEGMENT_BYTES, length - offset)));
    const expected = digests.subarray(segment * checksum.bytes, (segment + 1) * checksum.bytes);
    if (!checksum.of(bytes).equals(expected)) throw new Error(DAMAGED_INDEX);
    checked[segment] = 1;
  }
}

class CheckedWriter implements WritableStore {
  private length = 0;
  /** The content since the last whole segment. */
  private readonly rest = Buffer.allocUnsafe(SEGMENT_BYTES);
  private readonly digests: Buffer[] = [];

  constructor(private readonly descriptor: number) {}

  /** Goes on where an earlier writer has finished. */
  resume(): void {
    const { length, digests } = trailerOf(this.descriptor);
    const filled = length % SEGMENT_BYTES;
    this.rest.set(this.read(length - filled, filled));
    this.digests.push(digests.subarray(0, Math.floor(length / SEGMENT_BYTES) * crc32.bytes));
    this.length = length;
    ftruncateSync(this.descriptor, length);
  }

  append(bytes: Uint8Array): void {
    this.write(bytes);
    for (let at = 0; at < bytes.length; ) {
      const filled = this.length % SEGMENT_BYTES;
      const part = bytes.subarray(at, at + SEGMENT_BYTES - filled);
      if (part.length < SEGMENT_BYTES) this.rest.set(part, filled);
      if (filled + part.length === SEGMENT_BYTES) this.digests.push(crc32.of(filled === 0 ? part : this.rest));
      at += part.length;
      this.length += part.length;
    }
  }

  read(offset: number, length: number): Uint8Array {
    return readRange(this.descriptor, offset, length);
  }

  finish(): void {
    const filled = this.length % SEGMENT_BYTES;
    if (filled > 0) this.digests.push(crc32.of(this.rest.subarray(0, filled)));
    const length = Buffer.alloc(8);
    length.writeDoubleBE(this.length);
    this.write(Buffer.concat([...this.digests, length]));
  }

  private write(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; )
      at += writeSync(this.descriptor, bytes, at, Math.min(bytes.length - at, 1 << 30), this.length + at);
  }
}

type Fill<Result> = (store: WritableStore) => Result;

/** The file has its name only once it is whole. */
export function writeCheckedFile<Result>(path: string, fill: Fill<Result>): Result {
  return finishFile(`${path}.${randomUUID()}.part`, 'w+', path, fill);
}

/** Appends to a checked file that this process has written, and then gives it the name `path`. */
export function extendCheckedFile<Result>(draft: string, path: string, fill: Fill<Result>): Result {
  return finishFile(draft, 'r+', path, (writer) => {
    writer.resume();
    return fill(writer);
  });
}

function finishFile<Result>(
  unfinished: string,
  flags: string,
  path: string,
  fill: (writer: CheckedWriter) => Result,
): Result {
  const descriptor = openSync(unfinished, flags);
  let result: Result;
  try {
    const writer = new CheckedWriter(descriptor);
    result = fill(writer);
    writer.finish();
  } catch (error) {
    rmSync(unfinished, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
  descriptors.delete(path);
  renameSync(unfinished, path);
  return result;
}
