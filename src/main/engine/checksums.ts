import { createHash } from 'node:crypto';
import zlib from 'node:zlib';

export interface Checksum {
  bytes: number;
  of(content: Uint8Array): Buffer;
}

export const crc32: Checksum = {
  bytes: 4,
  of(content) {
    // Node before 20.15 gives it only at the end of gzip data, before the length.
    if (!zlib.crc32)
      return Buffer.from(zlib.gzipSync(content, { level: 0, chunkSize: content.length + 1024 }).subarray(-8, -4));
    const digest = Buffer.alloc(4);
    digest.writeUInt32LE(zlib.crc32(content));
    return digest;
  },
};

/** Version 0.1.0 wrote these, which take three times as long. */
const sha1: Checksum = { bytes: 20, of: (content) => createHash('sha1').update(content).digest() };

/** Their sizes differ, so the size of a file tells which it has. */
export const checksums = [crc32, sha1];
