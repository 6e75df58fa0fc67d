import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { diskFiles } from '../../src/main/disk/disk-files';
import { otf2 } from '../../src/shared/formats/otf2';
import { Block } from '../../src/shared/index/block';
import { CellWriter, shareOfWord } from '../../src/shared/index/cells';
import { planBlocks } from '../../src/shared/index/manifest';
import { MemoryStore } from '../../src/shared/index/memory-index';
import { readSkim, skimBlock } from '../../src/shared/index/skim';
import { cellsCovering, readSummary, summariseSteps } from '../../src/shared/index/summaries';
import { writeBlock } from '../../src/shared/index/write-block';
import { GrowingCallTree } from '../../src/shared/trace/call-tree';
import { speller } from '../otf2/spelled-archive';
import { inScratchFolder, writeOtf2 } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { recorded, sharedFolder, sharedIsMissing } from '../support/shared-files';

/** Each block of an archive, skimmed and indexed. */
function bothWays(anchor, change = () => {}) {
  const { definitions, plan, sourceBytes } = otf2.prepare({ path: anchor }, { files: diskFiles });
  change(definitions);
  const [skimmer, reader] = [otf2.skimmer, otf2.reader].map((make) => make(definitions, plan, diskFiles));
  const writer = new CellWriter(definitions.regions);
  return planBlocks(sourceBytes).map((blockPlan) => {
    let reads = 0;
    const skim = skimBlock(definitions, blockPlan, (location, builder) => {
      reads++;
      skimmer(location, builder);
    });
    const store = new MemoryStore();
    const info = writeBlock(definitions, blockPlan, reader, store);
    const block = new Block(info, store.read(info.directory.offset, info.directory.length), new GrowingCallTree());
    return { skim, info, block, store, writer, passes: reads / blockPlan.locationCount };
  });
}

function expectSameCells(blocks) {
  for (const { skim, info, block, store, writer } of blocks) {
    const { range, initEnd, finalizeStart } = info;
    expect(skim.info).toMatchObject({ range, initEnd, finalizeStart });
    if (!range) continue;
    const span = cellsCovering(range, skim.info.level);
    const expected = summariseSteps(block, store, span, writer);
    const cells = readSkim(skim, info.locationCount, span, writer);
    expect(cells.findIndex((word, at) => word !== expected[at])).toBe(-1);
  }
  return blocks;
}

const generated = (options, use) =>
  inScratchFolder((folder) => {
    writeOtf2(join(folder, 'run'), options);
    return use(join(folder, 'run/traces.otf2'));
  });

describe.each(['little', 'big'])('a skim of %s-endian OTF2', (order) => {
  const { c, fixed, text, write, define, at, event } = speller(order);
  const REGIONS = 300;
  const definitions = [
    define(5, c(1e9), c(0), c(20_000)),
    define(10, c(0), text('name')),
    define(13, c(0), c(0), [1], c(null)),
    define(14, c(0), c(0), [1], c(0), c(0)),
    ...Array.from({ length: REGIONS }, (_, id) => [
      define(10, c(id + 1), text(`f${id}`)),
      define(15, c(id), c(id + 1), c(0), [0], c(0), c(0), c(0), c(id + 1), [1], [id % 3 ? 1 : 4], c(0)),
    ]).flat(),
    ...[0, 1, 2].map((id) => define(27, c(id), c(id), c(null), c(id ? id - 1 : null))),
  ];
  const local = [
    define(5, [3], c(2), [1], c(1), c(299), c(7), c(8)),
    define(6, fixed(0, 8), c(50), fixed(0, 8)),
    define(6, fixed(10_000, 8), c(900), fixed(0, 8)),
  ];

  it.each([1, 2, 3])('equals the index for any mixture of records (seed %i)', (seed) => {
    const random = seededRandom(seed);
    const open = [];
    const kinds = [
      () => event(12, c(open[open.push(random.below(REGIONS + 2)) - 1])),
      () => event(13, c(open.pop() ?? null)),
      () => event(13, c(random.below(REGIONS))),
      () => event(29, c(random.below(3))),
      () => event(60, c(null), c(0), c(random.below(3))),
      () => event(66, c(random.below(3)), c(random.below(3))),
      () => event(67, c(random.below(3))),
      () => event(68, c(random.below(3)), c(1), c(0)),
      () => event(83, c(0), c(0)),
      () => event(84, c(0)),
      () => event(17, c(null)),
      () => event(16, c(2 ** 40)),
      () => event(22),
      () => event(14, c(0), c(0), c(12), c(13)),
      () => event(6, c(1), c(0), [1], [12]),
      () => [200, 255, ...fixed(300, 8), ...Array(300).fill(12)],
    ];
    let time = 0;
    const events = Array.from({ length: 3000 }, () => {
      time += random.below(12);
      return [...at(time), ...kinds[random.below(random() < 0.6 ? 2 : kinds.length)]()];
    });
    return inScratchFolder((folder) => {
      const [{ skim }] = expectSameCells(bothWays(write(folder, { definitions, locations: { 0: { events, local } } })));
      expect(new Set(skim.grid.map((word) => word >>> 8)).size).toBeGreaterThan(100);
    });
  });
});

describe.skipIf(sharedIsMissing)('a skim', () => {
  const traces = join(sharedFolder, 'traces');
  const anchors = (sharedIsMissing ? [] : readdirSync(traces, { recursive: true }))
    .filter((name) => name.endsWith('.otf2') && existsSync(join(traces, name.replace(/otf2$/, 'def'))))
    .map((name) => join(traces, name));

  it.each(anchors.map((anchor) => [relative(traces, dirname(anchor)), anchor]))(
    'of %s equals the index',
    (_, anchor) => void expectSameCells(bothWays(anchor)),
  );

  it.each([
    '--ranks 40 --iterations 200 --noise 0.1 --allreduce 7 --seed 3',
    '--ranks 2 --iterations 200 --kernels 300 --functions 2000 --seed 4',
  ])('of a run with %s equals the index, and reads it once', (options) =>
    generated(options, (anchor) => {
      for (const { passes } of expectSameCells(bothWays(anchor))) expect(passes).toBe(1);
    }),
  );

  it.each([
    ['missing', () => null, 2],
    ['a tenth too short', (to) => ({ from: 0, to: to * 0.9 }), 1],
    ['a fifth too short', (to) => ({ from: 0, to: to * 0.8 }), 2],
    ['too late', (to) => ({ from: to / 2, to }), 2],
    ['a hundred times too long', (to) => ({ from: 0, to: to * 100 }), 1],
    ['a thousand times too long', (to) => ({ from: 0, to: to * 1000 }), 2],
  ])('is right where the declared range is %s', (_, declared, passes) =>
    generated('--ranks 3 --iterations 50', (anchor) => {
      const [block] = expectSameCells(
        bothWays(anchor, (definitions) => {
          definitions.expectedRange = declared(definitions.expectedRange.to);
        }),
      );
      expect(block.passes).toBe(passes);
    }),
  );

  it('merges into coarser cells as the summaries do, and repeats its cells for finer ones', () =>
    generated('--ranks 3 --iterations 400 --noise 0.2', (anchor) => {
      const [{ skim, info, block, store, writer }] = bothWays(anchor);
      const read = (span) => readSkim(skim, 3, span, writer);
      const coarse = cellsCovering(info.range, skim.info.level + 4);
      const stored = readSummary(info, block, store, coarse, writer);
      expect(
        Math.max(...read(coarse).map((word, at) => Math.abs(shareOfWord(word) - shareOfWord(stored[at])))),
      ).toBeLessThanOrEqual(2);

      const own = read({ level: skim.info.level, firstCell: -2, cells: 500 });
      const fine = read({ level: skim.info.level - 2, firstCell: -8, cells: 2000 });
      expect(own.some((word) => word !== 0)).toBe(true);
      expect(fine).toEqual(fine.map((_, at) => own[2 * (at >> 3) + (at & 1)]));
    }));

  const damaging = (use) =>
    inScratchFolder((folder) => {
      cpSync(recorded('scorep-a-chain-eager'), folder, { recursive: true });
      const file = join(folder, 'traces/3.evt');
      return use(file, readFileSync(file), () => bothWays(join(folder, 'traces.otf2')));
    });

  it('ends where the index does in a file that is cut, zeroed or missing', () =>
    damaging((file, bytes, read) => {
      const random = seededRandom(5);
      for (let trial = 0; trial < 20; trial++) {
        const from = random.below(bytes.length);
        writeFileSync(file, trial % 2 ? bytes.subarray(0, from) : Buffer.from(bytes).fill(0, from));
        expectSameCells(read());
      }
      rmSync(file);
      rmSync(file.replace('3.evt', '2.def'));
      expectSameCells(read());
    }));

  it('equals the index after a byte is changed, unless it lies in a record that the skim passes over', () =>
    damaging((file, bytes, read) => {
      const [intact] = read();
      const random = seededRandom(6);
      let damaged = 0;
      for (let trial = 0; trial < 60; trial++) {
        const from = random.below(bytes.length);
        writeFileSync(file, Buffer.from(bytes).fill(bytes[from] ^ 0x70, from, from + 1));
        const blocks = read();
        if (Buffer.from(blocks[0].skim.grid.buffer).equals(Buffer.from(intact.skim.grid.buffer))) continue;
        expectSameCells(blocks);
        if (blocks[0].info.defects.damagedRecord) damaged++;
      }
      expect(damaged).toBeGreaterThan(3);
    }));
});
