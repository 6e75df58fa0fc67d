import type { DefectKind } from '../../trace/health';
import type { Files } from '../format';
import { Cursor, DamagedRecord, SPARE_BYTES } from './cursor';

export const CHUNK_MAGIC = 0x03;
export const LITTLE_ENDIAN = 0x42;
export const BIG_ENDIAN = 0x23;
export const CHUNK_HEADER_BYTES = 18;
export const END_OF_CHUNK = 0x00;
export const END_OF_FILE = 0x02;
export const AFTER_END_OF_FILE = 0x01;

/** Reads one chunk's records, from `cursor.at` up to `limit`, and says whether it met the end of the file. */
export type ChunkVisitor = (cursor: Cursor, limit: number) => boolean;

export type DefectReporter = (kind: DefectKind, where: string) => void;

/** Streams files of one chunk size through one buffer. Chunks stand alone, so damage costs only the rest of one. */
export class ChunkReader {
  private cursor = new Cursor(new Uint8Array(0));

  constructor(
    private readonly files: Files,
    private readonly chunkBytes: number,
  ) {}

  /** False if the file does not exist. */
  read(path: string, visit: ChunkVisitor, report: DefectReporter): boolean {
    const file = this.files.open(path);
    if (!file) return false;
    try {
      const needed = Math.min(this.chunkBytes, file.size);
      if (needed + SPARE_BYTES > this.cursor.bytes.length)
        this.cursor = new Cursor(new Uint8Array(Math.min(this.chunkBytes, 2 * needed) + SPARE_BYTES));
      const { cursor } = this;
      const name = path.split(/[\\/]/).at(-1);
      for (let position = 0; position < file.size; position += this.chunkBytes) {
        const limit = file.read(cursor.bytes.subarray(0, needed), position) | 0;
        try {
          beginChunk(cursor, limit);
          if (visit(cursor, limit)) return true;
        } catch (error) {
          if (!(error instanceof DamagedRecord)) throw error;
          const isLast = position + limit >= file.size;
          const endsProperly = cursor.bytes[limit - 2] === END_OF_FILE && cursor.bytes[limit - 1] === AFTER_END_OF_FILE;
          if (!isLast || endsProperly) report('damagedRecord', `${name}, near byte ${position + cursor.at}`);
          if (isLast && endsProperly) return true;
        }
      }
      report('truncatedFile', `${name}, at byte ${file.size}`);
      return true;
    } finally {
      file.close();
    }
  }

  /** Calls `visit` with the cursor on the body of each record of a definition or marker file. */
  readDefinitions(path: string, visit: (id: number, cursor: Cursor) => void, report: DefectReporter): boolean {
    const visitChunk: ChunkVisitor = (cursor, limit) => {
      while (cursor.at < limit) {
        const id = cursor.bytes[cursor.at++];
        if (id === END_OF_CHUNK || id === END_OF_FILE) return id === END_OF_FILE;
        cursor.beginRecord(limit);
        visit(id, cursor);
        cursor.at = cursor.end;
      }
      return false;
    };
    return this.read(path, visitChunk, report);
  }
}

function beginChunk(cursor: Cursor, limit: number): void {
  const [magic, order] = cursor.bytes;
  cursor.at = 0;
  cursor.end = limit;
  if (magic !== CHUNK_MAGIC || (order !== LITTLE_ENDIAN && order !== BIG_ENDIAN)) throw new DamagedRecord();
  cursor.littleEndian = order === LITTLE_ENDIAN;
  cursor.skip(CHUNK_HEADER_BYTES);
}
