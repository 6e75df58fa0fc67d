import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { diskFiles } from '../../src/main/disk/disk-files';
import { otf2 } from '../../src/shared/formats/otf2';
import { BatchDecoder } from '../../src/shared/formats/otf2/batch-decoder';
import { MemoryStore } from '../../src/shared/index/memory-index';
import { writeBlock } from '../../src/shared/index/write-block';
import { inScratchFolder } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { speller } from './spelled-archive';

function blockOf(anchor) {
  const { definitions, plan } = otf2.prepare({ path: anchor }, { files: diskFiles });
  const store = new MemoryStore();
  const read = otf2.reader(definitions, plan, diskFiles);
  const info = writeBlock(definitions, { firstLocation: 0, locationCount: 1 }, read, store);
  return { info, bytes: Buffer.from(store.bytes).toString('base64') };
}

/** With empty batches, every record goes through the general reader and the builder's own `enter` and `leaveRegion`. */
function expectSameWithoutBatches(anchor) {
  const block = blockOf(anchor);
  const decode = vi.spyOn(BatchDecoder.prototype, 'decode').mockImplementation(function (cursor) {
    this.end = cursor.at;
    return 0;
  });
  const plain = blockOf(anchor);
  decode.mockRestore();
  expect(block.info).toEqual(plain.info);
  expect(block.bytes === plain.bytes).toBe(true);
  return block.info;
}

describe.each(['little', 'big'])('reading %s-endian events in batches', (order) => {
  const { c, fixed, text, write, define, at, event } = speller(order);
  const names = { 1: 'MPI_Isend', 2: 'MPI_Waitall' };
  const regionIds = [0, 1, 2, 3, 200, 300, 70_000, 2 ** 24];
  const definitions = [
    define(5, c(1e9), c(0), c(100_000)),
    define(10, c(0), text('name')),
    define(13, c(0), c(0), [1], c(null)),
    define(14, c(0), c(0), [1], c(0), c(0)),
    ...[...new Set([...regionIds, ...Array(400).keys()])].flatMap((id) => [
      define(10, c(id + 1), text(names[id] ?? `f${id}`)),
      define(15, c(id), c(id + 1), c(0), [0], c(0), c(0), c(0), c(id + 1), [1], [names[id] ? 4 : 1], c(0)),
    ]),
  ];
  const local = [
    define(5, [3], c(2), [1], c(3), c(299), c(7), c(999)),
    ...[0, 9000, 20_000, 100_000].map((time, nth) => define(6, fixed(time, 8), c(50 + 400 * nth ** 2), fixed(0, 8))),
  ];

  it.each([1, 2, 3])('changes nothing, whatever the records and the damage (seed %i)', (seed) => {
    const random = seededRandom(seed);
    const open = [];
    let time = 100;
    const enter = (id) => event(12, c(open[open.push(id) - 1]));
    const leave = () => event(13, c(open.pop() ?? 0));
    const usual = () => (open.length < random.below(5) ? enter(regionIds[random.below(regionIds.length)]) : leave());
    const others = [
      () => enter(7),
      () => event(13, c(regionIds[random.below(3)])),
      () => event(15, c(0), c(0), c(random.below(300)), c(2 ** random.below(40)), c(random.below(4))),
      () => event(16, c(random.below(4))),
      () => event(17, c(random.below(4))),
      () => event(19, c(0), c(0), c(1), c(8), c(random.below(4))),
      () => event(10, fixed(time + random.below(3000), 8)),
      () => event(29, c(random.below(3))),
      () => [...at(time - random.below(50)), ...usual()],
      () => [200, 255, ...fixed(300, 8), ...Array(300).fill(12)],
    ];
    const events = Array.from({ length: 12_000 }, (_, nth) => {
      const step = random.below(8);
      time += step;
      const record = random() < 0.9 ? usual() : others[random.below(others.length)]();
      return step > 0 || nth === 0 ? [...at(time), ...record] : record;
    });
    return inScratchFolder((folder) => {
      const anchor = write(folder, { definitions, locations: { 0: { events, local } } });
      const whole = expectSameWithoutBatches(anchor);
      expect(whole.events).toBe(events.length);
      expect(whole.defects).toHaveProperty('timeRanBackwards');

      const file = join(folder, 'run/0.evt');
      const bytes = readFileSync(file);
      for (let trial = 0; trial < 6; trial++) {
        const from = random.below(bytes.length);
        writeFileSync(
          file,
          trial % 3 ? Buffer.from(bytes).fill(random.below(20), from, from + 1) : bytes.subarray(0, from),
        );
        expectSameWithoutBatches(anchor);
      }
    });
  });
});
