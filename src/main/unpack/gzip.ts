import { constants, createGunzip, gunzipSync, unzipSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import { type Files, isGzip, type OpenFile, type Piece, readHead } from '../../shared/formats/format';
import { checkLimit, limits } from '../../shared/trace/limits';

const PIECE_BYTES = 1 << 18;
const PACKED_PIECE_BYTES = 1 << 16;
/** Below this, any ratio is harmless. */
const HARMLESS_BYTES = 1 << 25;

export function checkUnpackedSize(unpacked: number, packed: number): void {
  checkLimit('bytes when unpacked', unpacked);
  if (unpacked > HARMLESS_BYTES) checkLimit('unpacked bytes for each packed byte', unpacked / packed);
}

export function unpackedHead(head: Uint8Array, length: number): Uint8Array {
  if (!isGzip(head)) return head;
  // Damage further in must not hide what the file is.
  for (let packed = Math.min(head.length, length / 2); packed > 16; packed >>= 2) {
    try {
      return gunzipSync(head.subarray(0, packed), { finishFlush: constants.Z_SYNC_FLUSH }).subarray(0, length);
    } catch {}
  }
  return head;
}

const isZstd = (bytes: Uint8Array) => bytes[0] === 0x28 && bytes[1] === 0xb5;

function unzstd(bytes: Uint8Array, most: number): Uint8Array {
  const blocks: Uint8Array[] = [];
  let length = 0;
  const stream = new Decompress((block) => {
    length += block.length;
    // After each block, fzstd moves all of the window that the header claims, which may be 2 GB.
    const window: number = Reflect.get(stream, 's').w?.length ?? 0;
    if (Math.max(length, window) > most) throw new RangeError();
    blocks.push(block);
  });
  stream.push(bytes, true);
  return Buffer.concat(blocks);
}

export function inflate(bytes: Uint8Array): Uint8Array | null {
  const maxOutputLength = limits['bytes in one compressed block'];
  try {
    return isZstd(bytes) ? unzstd(bytes, maxOutputLength) : unzipSync(bytes, { maxOutputLength });
  } catch (error) {
    if (error instanceof RangeError) checkLimit('bytes in one compressed block', Infinity);
    return null;
  }
}

function* plainPieces(file: OpenFile, length: number): Generator<Piece> {
  const buffer = new Uint8Array(Math.min(length, file.size));
  for (let position = 0; position < file.size; position += length) {
    const count = file.read(buffer, position);
    yield { bytes: buffer.subarray(0, count), fraction: (position + count) / file.size };
  }
}

/** Collects the output itself, since a stream's iterator drops what came before an error. */
async function* gunzippedPieces(file: OpenFile, onCut: () => void): AsyncGenerator<Piece> {
  const output: Uint8Array[] = [];
  const gunzip = createGunzip({ chunkSize: 8 * PIECE_BYTES }).on('data', (bytes) => output.push(bytes));
  let wake = () => {};
  let isOver = false;
  const stop = () => {
    isOver = true;
    wake();
  };
  gunzip.on('error', onCut).on('error', stop).on('end', stop);
  const packed = plainPieces(file, PACKED_PIECE_BYTES);
  try {
    for (let unpacked = 0; !isOver || output.length > 0; ) {
      const ready = output.splice(0);
      // The next piece is unpacked on another thread while these are parsed.
      const written = new Promise<void>((resolve) => {
        wake = resolve;
        const { done, value } = packed.next();
        if (isOver) resolve();
        else if (done) gunzip.end();
        else gunzip.write(value.bytes, () => resolve());
      });
      for (const bytes of ready) {
        unpacked += bytes.length;
        checkUnpackedSize(unpacked, gunzip.bytesWritten);
        for (let at = 0; at < bytes.length; at += PIECE_BYTES)
          yield { bytes: bytes.subarray(at, at + PIECE_BYTES), fraction: gunzip.bytesWritten / file.size };
      }
      await written;
    }
  } finally {
    gunzip.destroy();
  }
}

export async function* streamFile(files: Files, path: string, onCut: () => void): AsyncGenerator<Piece> {
  const file = files.open(path);
  if (!file) return onCut();
  try {
    yield* isGzip(readHead(files, path, 2)) ? gunzippedPieces(file, onCut) : plainPieces(file, PIECE_BYTES);
  } finally {
    file.close();
  }
}
