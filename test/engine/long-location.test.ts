import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { blockPath } from '../../src/main/engine/index-folder';
import { indexInStages, isWorthSplitting } from '../../src/main/engine/index-in-stages';
import { indexSource } from '../../src/main/engine/indexing';
import { Threads } from '../../src/main/engine/threads';
import { inScratchFolder, writeOtf2 } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { recorded, sharedIsMissing } from '../support/shared-files';

const threads = new Threads(resolve('out/main/worker.js'));
afterAll(() => threads.stop());

const newFolder = (parent, name) => mkdirSync(join(parent, name), { recursive: true });
const sourceOf = (anchor) => ({ format: 'OTF2', source: { path: anchor, files: [] } });

/** The jobs that index one location of an archive as a block of its own. */
async function jobsFor(anchor, location, scratch) {
  const { recipe } = await threads.run(
    'prepare',
    { ...sourceOf(anchor), scratch, progress: new Float64Array(1) },
    { inline: true },
  );
  const plan = { firstLocation: location, locationCount: 1 };
  return (name) => ({ folder: newFolder(scratch, name), recipe, block: 0, plan, bytesRead: new Float64Array(1) });
}

const expectSameBlock = (anchor, location) =>
  inScratchFolder(async (scratch) => {
    const [alone, split] = ['alone', 'split'].map(await jobsFor(anchor, location, scratch));
    const { info } = await threads.run('indexBlock', { ...alone, mayHold: false }, { inline: true });
    expect(await indexInStages(threads, split, scratch, new AbortController().signal)).toEqual(info);
    expect(readFileSync(blockPath(split.folder, 0)).equals(readFileSync(blockPath(alone.folder, 0)))).toBe(true);
    return info;
  });

it('only a large location that would leave other threads idle is split', () => {
  const MIB = 2 ** 20;
  expect(isWorthSplitting(300 * MIB, 1200 * MIB, 16)).toBe(true);
  expect(isWorthSplitting(300 * MIB, 1200 * MIB, 4)).toBe(false);
  expect(isWorthSplitting(70 * MIB, 80 * MIB, 2)).toBe(true);
  expect(isWorthSplitting(40 * MIB, 40 * MIB, 2)).toBe(false);
  expect(isWorthSplitting(300 * MIB, 300 * MIB, 1)).toBe(false);
});

describe.skipIf(sharedIsMissing || threads.helpers === 0)('a location that several threads index', () => {
  it('has the file that one thread writes, whole, damaged, cut or empty', () =>
    inScratchFolder(async (folder) => {
      writeOtf2(join(folder, 'run'), '--ranks 2 --iterations 9000 --kernels 20 --functions 900 --allreduce 9');
      const [anchor, file] = [join(folder, 'run/traces.otf2'), join(folder, 'run/traces/1.evt')];
      const whole = await expectSameBlock(anchor, 1);
      expect(whole.events).toBeGreaterThan(400_000);
      expect(whole.defects).toEqual({});

      const bytes = readFileSync(file);
      const random = seededRandom(1);
      for (let trial = 0; trial < 3; trial++) {
        const changed = Buffer.from(bytes);
        for (let change = 0; change < 8; change++) changed[random.below(bytes.length)] = random.below(256);
        writeFileSync(file, changed.subarray(0, bytes.length - random.below(trial * 1e6 + 1)));
        expect((await expectSameBlock(anchor, 1)).defects).not.toEqual({});
      }
      writeFileSync(file, '');
      expect((await expectSameBlock(anchor, 1)).range).toBe(null);
    }));

  it('has that file for a recorded run', () =>
    expectSameBlock(join(recorded('scorep-a-chain-eager'), 'traces.otf2'), 3));

  it('is split when its trace is indexed, and left to one thread if the disk refuses it', () =>
    inScratchFolder(async (folder) => {
      writeOtf2(join(folder, 'run'), '--ranks 2 --iterations 4600 --kernels 500');
      writeFileSync(join(folder, 'run/traces/1.evt'), '');
      const run = vi.spyOn(threads, 'run');
      const index = async (path) => {
        run.mockClear();
        const into = { path, trusted: true, held: {} };
        const request = { folder: into, mayHold: true, inline: false, emit() {} };
        const { blocks } = await indexSource(threads, sourceOf(join(folder, 'run/traces.otf2')), request);
        const jobs = run.mock.calls.filter(([, { block }]) => block === 0).map(([name]) => name);
        return { blocks, held: into.held, jobs: [...new Set(jobs)] };
      };
      const written = await index(newFolder(folder, 'index'));
      expect(written.jobs).toEqual(['buildPages', 'writeDraft', 'summariseDraft', 'finishDraft']);
      expect(readdirSync(join(folder, 'index'))).toEqual(['block-0', 'block-1']);

      const refused = await index(join(folder, 'missing/index'));
      expect(refused.jobs).toEqual(['buildPages', 'writeDraft', 'indexBlock']);
      expect(refused.blocks).toEqual(written.blocks);
      const content = readFileSync(join(folder, 'index/block-0')).subarray(0, refused.held[0].length);
      expect(content.equals(refused.held[0])).toBe(true);
      run.mockRestore();
    }));
});
