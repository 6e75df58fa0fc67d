import { InputError } from '../../base/input-error';
import { BIG_ENDIAN, CHUNK_MAGIC, LITTLE_ENDIAN } from './chunks';
import { Cursor, DamagedRecord } from './cursor';

export interface Anchor {
  eventChunkBytes: number;
  definitionChunkBytes: number;
  creator: string;
}

const SION = 2;
const NO_SUBSTRATE = 3;
const ZLIB = 2;

export function isAnchor(head: Uint8Array): boolean {
  const isChunk = head[0] === CHUNK_MAGIC && (head[1] === LITTLE_ENDIAN || head[1] === BIG_ENDIAN);
  return isChunk && String.fromCharCode(...head.subarray(2, 7)) === 'OTF2\0';
}

export function parseAnchor(bytes: Uint8Array, path: string): Anchor {
  const cursor = new Cursor(bytes);
  cursor.littleEndian = bytes[1] === LITTLE_ENDIAN;
  try {
    cursor.skip(12);
    const eventChunkBytes = cursor.x64();
    const definitionChunkBytes = cursor.x64();
    refuseVariant(cursor.u8(), cursor.u8(), path);
    if ([eventChunkBytes, definitionChunkBytes].some((size) => size < 256 << 10 || size > 16 << 20))
      throw new DamagedRecord();
    // The counts of locations and definitions, and the machine's name.
    cursor.skip(16);
    cursor.text();
    return { eventChunkBytes, definitionChunkBytes, creator: cursor.text() };
  } catch (error) {
    if (error instanceof DamagedRecord)
      throw new InputError(`The OTF2 anchor file ${path} is damaged or cut short; copy it again.`);
    throw error;
  }
}

function refuseVariant(substrate: number, compression: number, path: string): void {
  if (substrate === SION) {
    throw new InputError(
      `${path} keeps its events in SIONlib containers, which cannot be read; record it again with SCOREP_TRACING_USE_SION=false.`,
    );
  }
  if (substrate === NO_SUBSTRATE)
    throw new InputError(
      `${path} holds no events, because the tracer was set to write no files (OTF2's substrate "none"); record it again.`,
    );
  if (compression === ZLIB) {
    throw new InputError(
      `${path} is compressed with zlib, which OTF2 no longer supports since version 3.0; record it again without compression.`,
    );
  }
}
