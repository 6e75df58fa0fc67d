import { InputError } from '../../base/input-error';
import { sumOf } from '../../base/lists';
import type { Files } from '../format';
import { MOST_WORDS, pack, unpack } from './packing';
import { RECORD_BYTES, Records } from './records';

/** Packed records: in a file, or in `words` if they are few. */
export interface StoredSpillFile {
  path: string;
  words: Int32Array | null;
}

/** Where some records lie in a spill file. Each part takes three numbers: its first word, its words and its records. */
export type Parts = number[];
export const PART_FIELDS = 3;

export const recordsIn = (parts: Parts): number => sumOf(parts, (count, at) => (at % PART_FIELDS === 2 ? count : 0));

/** A part fits in the processor's cache. */
const PART_RECORDS = 1 << 13;
const BUFFER_WORDS = 1 << 20;

const bytesOf = (words: Int32Array) => new Uint8Array(words.buffer, words.byteOffset, words.byteLength);

/** What it returns is valid until it is asked again. */
export class SpillReader {
  private readonly words = new Int32Array(PART_RECORDS * MOST_WORDS);
  private buffer = new Uint8Array(0);

  constructor(private readonly files: Files) {}

  /** Leaves `spare` rows after the records of the parts. */
  read(spillFile: StoredSpillFile, parts: Parts, spare = 0): Records {
    const bytes = (recordsIn(parts) + spare) * RECORD_BYTES;
    // Any more room to grow would pass 2 GiB at the limit on a thread's events.
    if (bytes > this.buffer.length) this.buffer = new Uint8Array(bytes + (bytes >> 4));
    const records = new Records(this.buffer.subarray(0, bytes));
    for (let part = 0, row = 0; part < parts.length; row += parts[part + 2], part += PART_FIELDS)
      unpack(this.wordsAt(spillFile, parts[part], parts[part + 1]), parts[part + 2], records, row);
    return records;
  }

  private wordsAt({ path, words }: StoredSpillFile, first: number, count: number): Int32Array {
    if (words) return words.subarray(first, first + count);
    const file = this.files.open(path);
    try {
      if (file?.read(bytesOf(this.words.subarray(0, count)), 4 * first) !== 4 * count)
        throw new InputError(
          `The temporary file ${path} was removed or shortened while it was in use; open the trace again.`,
        );
      return this.words;
    } finally {
      file?.close();
    }
  }
}

/** Appends records. It touches the disk only once they outgrow its buffer. */
export class SpillFile {
  private readonly buffer = new Int32Array(BUFFER_WORDS);
  private buffered = 0;
  private written = 0;

  constructor(
    private readonly files: Files,
    private readonly path: string,
  ) {}

  /** Adds the records that `rows` lists, and notes in `parts` where they went. */
  add(records: Records, rows: Int32Array, parts: Parts): void {
    for (let from = 0; from < rows.length; from += PART_RECORDS) {
      const count = Math.min(PART_RECORDS, rows.length - from);
      if (this.buffered + count * MOST_WORDS > BUFFER_WORDS) this.flush();
      const first = this.buffered;
      this.buffered = pack(records, rows, from, from + count, this.buffer, first);
      parts.push(this.written + first, this.buffered - first, count);
    }
  }

  /** What has been added so far. */
  stored(): StoredSpillFile {
    if (this.written === 0) return { path: this.path, words: this.buffer.subarray(0, this.buffered) };
    this.flush();
    return { path: this.path, words: null };
  }

  private flush(): void {
    if (this.buffered > 0) this.files.append(this.path, bytesOf(this.buffer.subarray(0, this.buffered)));
    this.written += this.buffered;
    this.buffered = 0;
  }
}
