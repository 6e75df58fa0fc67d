import { checkLimit } from '../../trace/limits';
import type { Files } from '../format';
import { RECORD_BYTES, Records } from './records';
import { type Parts, SpillFile, SpillReader } from './spill-file';

const BLOCK = 64;
/** 32 MB, which is reused: fresh memory costs more than writing it out does. */
const MOST_RECORDS = 1 << 20;
/** Few tracks do with less of it, which stays in the processor's cache. */
const RECORDS_PER_TRACK = 1 << 12;
/** How many places a record may move back on its way to the spill file. */
const REACH = 32;

/** The records of one location. */
export class TrackRecords {
  count = 0;
  /** Those in the spill file that are in the order of reading, and the time and tie of the last. */
  sorted: Parts = [];
  lastTime = -Infinity;
  lastTie = 0;
  /** Those in the spill file that came too late for that. At equal times and ties, they follow the sorted ones. */
  late: Parts = [];
  lateCount = 0;
  /** Where its blocks start in memory, and its next row there. */
  blocks: number[] = [];
  next = 0;
}

/** Gathers interleaved records by location, and moves them to a spill file whenever its memory is full. */
export class Spool {
  readonly spillFile: SpillFile;
  private readonly reader: SpillReader;
  private memory = Records.allocate(MOST_RECORDS >> 8);
  private used = 0;
  private inMemory: TrackRecords[] = [];
  private readonly sortedRows = new Int32Array(MOST_RECORDS);
  private readonly lateRows = new Int32Array(MOST_RECORDS);

  constructor(files: Files, path: string) {
    this.spillFile = new SpillFile(files, path);
    this.reader = new SpillReader(files);
  }

  add(
    track: TrackRecords,
    time: number,
    kind: number,
    tie: number,
    a: number,
    b: number,
    c: number,
    value: number,
  ): void {
    if ((track.next & (BLOCK - 1)) === 0) this.addBlock(track);
    this.memory.set(track.next++, time, kind, tie, a, b, c, value);
    track.count++;
  }

  /** Removes a track's records. Those of one time and tie come as they were added. Valid until the next call. */
  take(track: TrackRecords): Records {
    checkLimit('events on one thread', track.count);
    const { blocks } = track;
    const spare = blocks.length && BLOCK * (blocks.length - 1) + sizeOf(track, blocks[blocks.length - 1]);
    const records = this.reader.read(this.spillFile.stored(), [...track.sorted, ...track.late], spare);
    for (const [index, block] of blocks.entries()) {
      const bytes = this.memory.bytes.subarray(block * RECORD_BYTES, (block + sizeOf(track, block)) * RECORD_BYTES);
      records.bytes.set(bytes, (records.length - spare + index * BLOCK) * RECORD_BYTES);
    }
    Object.assign(track, new TrackRecords());
    return records;
  }

  /** Moves all that is in memory to the spill file. */
  spill(): void {
    for (const track of this.inMemory) this.spillTrack(track);
    this.inMemory = [];
    this.used = 0;
  }

  /** Files are nearly in order, so that a few moves here leave little to sort. */
  private spillTrack(track: TrackRecords): void {
    const { memory, sortedRows, lateRows } = this;
    const { blocks, lastTime, lastTie } = track;
    let sorted = 0;
    let late = 0;
    for (let index = 0; index < blocks.length; index++) {
      for (let row = blocks[index], end = row + sizeOf(track, row); row < end; row++) {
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
      track.lastTime = memory.time(sortedRows[sorted - 1]);
      track.lastTie = memory.tie(sortedRows[sorted - 1]);
    }
    track.lateCount += late;
    checkLimit('events on one thread', track.lateCount);
    this.spillFile.add(memory, sortedRows.subarray(0, sorted), track.sorted);
    this.spillFile.add(memory, lateRows.subarray(0, late), track.late);
    track.blocks = [];
    track.next = 0;
  }

  private addBlock(track: TrackRecords): void {
    if (this.used === MOST_RECORDS || this.used > (this.inMemory.length + 8) * RECORDS_PER_TRACK) this.spill();
    else if (this.used === this.memory.length) {
      const old = this.memory;
      this.memory = Records.allocate(old.length * 16);
      this.memory.bytes.set(old.bytes);
    }
    if (track.blocks.push(this.used) === 1) this.inMemory.push(track);
    track.next = this.used;
    this.used += BLOCK;
  }
}

const sizeOf = (track: TrackRecords, block: number) => Math.min(BLOCK, track.next - block);
