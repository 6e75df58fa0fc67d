import { InputError } from '../../input-error';
import type { Files } from '../format';
import { RECORD_BYTES, Records } from './records';

/** Records in a row: in a file, or in `bytes` if they are few. */
export interface StoredTape {
  path: string;
  bytes: Uint8Array | null;
}

const BUFFER_RECORDS = 1 << 18;

/** Reads the records from `first` on into `into`. */
export function readTape(files: Files, { path, bytes }: StoredTape, first: number, into: Uint8Array): void {
  const position = first * RECORD_BYTES;
  if (bytes) {
    into.set(bytes.subarray(position, position + into.length));
    return;
  }
  const file = files.open(path);
  try {
    if (file?.read(into, position) !== into.length)
      throw new InputError(`The temporary file ${path} was removed or cut while in use; open the trace again.`);
  } finally {
    file?.close();
  }
}

/** Appends records. It touches the disk only once they outgrow its buffer. */
export class Tape {
  private buffer = Records.allocate(1024);
  private buffered = 0;
  private written = 0;

  constructor(
    private readonly files: Files,
    private readonly path: string,
  ) {}

  get length(): number {
    return this.written + this.buffered;
  }

  add(records: Records, row: number): void {
    if (this.buffered === this.buffer.length) this.makeRoom();
    this.buffer.copy(this.buffered++, records, row);
  }

  addRun(records: Records, first: number, count: number): void {
    if (this.buffered + count > this.buffer.length) this.makeRoom();
    const run = records.bytes.subarray(first * RECORD_BYTES, (first + count) * RECORD_BYTES);
    this.buffer.bytes.set(run, this.buffered * RECORD_BYTES);
    this.buffered += count;
  }

  /** What has been added so far. */
  stored(): StoredTape {
    if (this.written === 0) return { path: this.path, bytes: this.filled() };
    this.flush();
    return { path: this.path, bytes: null };
  }

  private filled(): Uint8Array {
    return this.buffer.bytes.subarray(0, this.buffered * RECORD_BYTES);
  }

  private makeRoom(): void {
    if (this.buffer.length === BUFFER_RECORDS) {
      this.flush();
      return;
    }
    const filled = this.filled();
    this.buffer = Records.allocate(this.buffer.length * 16);
    this.buffer.bytes.set(filled);
  }

  private flush(): void {
    if (this.buffered > 0) this.files.append(this.path, this.filled());
    this.written += this.buffered;
    this.buffered = 0;
  }
}
