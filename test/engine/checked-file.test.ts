import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import zlib from 'node:zlib';
import { expect, it, vi } from 'vitest';
import { CheckedReader, closeCheckedFiles, DAMAGED_INDEX, writeCheckedFile } from '../../src/main/engine/checked-file';
import { crc32 } from '../../src/main/engine/checksums';
import { inScratchFolder } from '../support/open-trace';
import { seededRandom } from '../support/random';

const SEGMENT = 1 << 18;
const random = seededRandom(1);
const content = Buffer.from(Uint8Array.from({ length: 4 * SEGMENT + 5 }, () => random.below(256)));

it('gives the same checksum where Node has no zlib.crc32', () => {
  const samples = [Buffer.from('123456789'), content.subarray(0, SEGMENT)];
  const digests = samples.map(crc32.of);
  expect(digests[0].readUInt32LE()).toBe(0xcbf43926);
  const missing = vi.spyOn(zlib, 'crc32', 'get').mockReturnValue(undefined);
  expect(samples.map(crc32.of)).toEqual(digests);
  missing.mockRestore();
});

it.each([[[]], [[SEGMENT, SEGMENT]], [[7, 3 * SEGMENT, 0, SEGMENT - 7]], [[SEGMENT - 1, 1, 1]]])(
  'finds a changed byte in the segment that has it, after writes of %j bytes',
  (writes) =>
    inScratchFolder((folder) => {
      const path = join(folder, 'file');
      writeCheckedFile(path, (store) => {
        let at = 0;
        for (const length of writes) {
          store.append(content.subarray(at, at + length));
          at += length;
        }
        store.append(content.subarray(at));
      });
      expect(content.equals(new CheckedReader(path).readAll())).toBe(true);

      const whole = readFileSync(path);
      for (let segment = 0; segment <= 4; segment++) {
        const at = segment * SEGMENT + 3;
        writeFileSync(path, Buffer.from(whole).fill(whole[at] ^ 1, at, at + 1));
        const reader = new CheckedReader(path);
        expect(() => reader.read(segment * SEGMENT, 1)).toThrow(DAMAGED_INDEX);
        expect(reader.read(((segment + 1) % 5) * SEGMENT, 1)).toHaveLength(1);
      }
      closeCheckedFiles();
    }),
);
