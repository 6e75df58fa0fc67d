import { checkLimit } from '../../trace/limits';
import type { Files } from '../format';
import { RECORD_BYTES, Records } from './records';
import { readTape, Tape } from './tape';

const BLOCK = 64;
/** 32 MB, which is reused: fresh memory costs more than writing it out does. */
const MOST_RECORDS = 1 << 20;

/** The records of one location, in the order in which they were added. */
export class Strand {
  count = 0;
  /** They are in the order of playing already. */
  isSorted = true;
  /** The first record and the count of each part on the tape. */
  parts: number[] = [];
  /** Where its blocks start in memory, and its next row there. */
  blocks: number[] = [];
  next = 0;
  lastTime = -Infinity;
  lastTie = 0;
}

/** Gathers interleaved records by location, and moves them to a tape whenever its memory is full. */
export class Spool {
  readonly tape: Tape;
  private memory = Records.allocate(MOST_RECORDS >> 8);
  private used = 0;
  private inMemory: Strand[] = [];
  private loaded = new Uint8Array(0);

  constructor(
    private readonly files: Files,
    path: string,
  ) {
    this.tape = new Tape(files, path);
  }

  add(strand: Strand, time: number, kind: number, tie: number, a: number, b: number, c: number, value: number): void {
    if ((strand.next & (BLOCK - 1)) === 0) this.addBlock(strand);
    this.memory.set(strand.next++, time, kind, tie, a, b, c, value);
    if (time < strand.lastTime || (time === strand.lastTime && tie < strand.lastTie)) strand.isSorted = false;
    strand.lastTime = time;
    strand.lastTie = tie;
    strand.count++;
  }

  /** Removes a strand's records. They are valid until the next call. */
  take(strand: Strand): Records {
    checkLimit('events on one thread', strand.count);
    if (strand.count * RECORD_BYTES > this.loaded.length) this.loaded = new Uint8Array(strand.count * RECORD_BYTES);
    const bytes = this.loaded.subarray(0, strand.count * RECORD_BYTES);
    let at = 0;
    for (let part = 0; part < strand.parts.length; part += 2) {
      const into = bytes.subarray(at, at + strand.parts[part + 1] * RECORD_BYTES);
      readTape(this.files, this.tape.stored(), strand.parts[part], into);
      at += into.length;
    }
    for (const block of strand.blocks) {
      const end = block + sizeOf(strand, block);
      bytes.set(this.memory.bytes.subarray(block * RECORD_BYTES, end * RECORD_BYTES), at);
      at += BLOCK * RECORD_BYTES;
    }
    Object.assign(strand, new Strand());
    return new Records(bytes);
  }

  /** Moves all that is in memory to the tape. */
  spill(): void {
    for (const strand of this.inMemory) {
      const first = this.tape.length;
      for (const block of strand.blocks) this.tape.addRun(this.memory, block, sizeOf(strand, block));
      if (this.tape.length > first) strand.parts.push(first, this.tape.length - first);
      if (!strand.isSorted) checkLimit('events on one thread', strand.count);
      strand.blocks = [];
      strand.next = 0;
    }
    this.inMemory = [];
    this.used = 0;
  }

  private addBlock(strand: Strand): void {
    if (this.used === MOST_RECORDS) this.spill();
    else if (this.used === this.memory.length) {
      const old = this.memory;
      this.memory = Records.allocate(old.length * 16);
      this.memory.bytes.set(old.bytes);
    }
    if (strand.blocks.push(this.used) === 1) this.inMemory.push(strand);
    strand.next = this.used;
    this.used += BLOCK;
  }
}

const sizeOf = (strand: Strand, block: number) => Math.min(BLOCK, strand.next - block);
