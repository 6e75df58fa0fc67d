import { checkLimit } from '../../trace/limits';
import type { Files } from '../format';
import { RECORD_BYTES, Records } from './records';
import { type Parts, Tape, TapeReader } from './tape';

const BLOCK = 64;
/** 32 MB, which is reused: fresh memory costs more than writing it out does. */
const MOST_RECORDS = 1 << 20;
/** Few strands do with less of it, which stays in the processor's cache. */
const RECORDS_PER_STRAND = 1 << 12;
/** How many places a record may move back on its way to the tape. */
const REACH = 32;

/** The records of one location. */
export class Strand {
  count = 0;
  /** Those on the tape that are in the order of playing, and the time and tie of the last. */
  sorted: Parts = [];
  lastTime = -Infinity;
  lastTie = 0;
  /** Those on the tape that came too late for that. At equal times and ties, they follow the sorted ones. */
  late: Parts = [];
  lateCount = 0;
  /** Where its blocks start in memory, and its next row there. */
  blocks: number[] = [];
  next = 0;
}

/** Gathers interleaved records by location, and moves them to a tape whenever its memory is full. */
export class Spool {
  readonly tape: Tape;
  private readonly reader: TapeReader;
  private memory = Records.allocate(MOST_RECORDS >> 8);
  private used = 0;
  private inMemory: Strand[] = [];
  private readonly sortedRows = new Int32Array(MOST_RECORDS);
  private readonly lateRows = new Int32Array(MOST_RECORDS);

  constructor(files: Files, path: string) {
    this.tape = new Tape(files, path);
    this.reader = new TapeReader(files);
  }

  add(strand: Strand, time: number, kind: number, tie: number, a: number, b: number, c: number, value: number): void {
    if ((strand.next & (BLOCK - 1)) === 0) this.addBlock(strand);
    this.memory.set(strand.next++, time, kind, tie, a, b, c, value);
    strand.count++;
  }

  /** Removes a strand's records. Those of one time and tie come as they were added. Valid until the next call. */
  take(strand: Strand): Records {
    checkLimit('events on one thread', strand.count);
    const { blocks } = strand;
    const spare = blocks.length && BLOCK * (blocks.length - 1) + sizeOf(strand, blocks[blocks.length - 1]);
    const records = this.reader.read(this.tape.stored(), [...strand.sorted, ...strand.late], spare);
    for (const [index, block] of blocks.entries()) {
      const bytes = this.memory.bytes.subarray(block * RECORD_BYTES, (block + sizeOf(strand, block)) * RECORD_BYTES);
      records.bytes.set(bytes, (records.length - spare + index * BLOCK) * RECORD_BYTES);
    }
    Object.assign(strand, new Strand());
    return records;
  }

  /** Moves all that is in memory to the tape. */
  spill(): void {
    for (const strand of this.inMemory) this.spillStrand(strand);
    this.inMemory = [];
    this.used = 0;
  }

  /** Files are nearly in order, so that a few moves here leave little to sort. */
  private spillStrand(strand: Strand): void {
    const { memory, sortedRows, lateRows } = this;
    const { blocks, lastTime, lastTie } = strand;
    let sorted = 0;
    let late = 0;
    for (let index = 0; index < blocks.length; index++) {
      for (let row = blocks[index], end = row + sizeOf(strand, row); row < end; row++) {
        if (sorted > 0 && !memory.precedes(row, sortedRows[sorted - 1])) sortedRows[sorted++] = row;
        else if (
          sorted > REACH
            ? memory.precedes(row, sortedRows[sorted - REACH - 1])
            : memory.isBefore(row, lastTime, lastTie)
        )
          lateRows[late++] = row;
        else {
          let to = sorted++;
          for (; to > 0 && memory.precedes(row, sortedRows[to - 1]); to--) sortedRows[to] = sortedRows[to - 1];
          sortedRows[to] = row;
        }
      }
    }
    if (sorted > 0) {
      strand.lastTime = memory.time(sortedRows[sorted - 1]);
      strand.lastTie = memory.tie(sortedRows[sorted - 1]);
    }
    strand.lateCount += late;
    checkLimit('events on one thread', strand.lateCount);
    this.tape.add(memory, sortedRows.subarray(0, sorted), strand.sorted);
    this.tape.add(memory, lateRows.subarray(0, late), strand.late);
    strand.blocks = [];
    strand.next = 0;
  }

  private addBlock(strand: Strand): void {
    if (this.used === MOST_RECORDS || this.used > (this.inMemory.length + 8) * RECORDS_PER_STRAND) this.spill();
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
