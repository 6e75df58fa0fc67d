import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Engine } from '../../src/main/engine/engine';
import { isWorthSkimming } from '../../src/main/engine/preview';
import { inScratchFolder, writeOtf2 } from '../support/open-trace';
import { recorded, sharedIsMissing } from '../support/shared-files';

it('only a large source with large files is worth a skim', () => {
  expect(isWorthSkimming([48 << 20, 48 << 20], 1536)).toBe(true);
  expect(isWorthSkimming([48 << 20, 47 << 20], 4)).toBe(false);
  expect(isWorthSkimming([48 << 20, 48 << 20], 1537)).toBe(false);
});

const withEngine = (use) =>
  inScratchFolder(async (cacheFolder) => {
    const engine = new Engine({ cacheFolder, buildId: 'test' });
    await use(engine, cacheFolder).finally(() => engine.dispose());
  });

describe.skipIf(sharedIsMissing)('a large trace', () => {
  let folder = '';
  const run = () => join(folder, 'run');
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'idlewave-test-'));
    writeOtf2(run(), '--ranks 128 --iterations 2300');
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  it('is skimmed for a window, and then indexed from where the window has zoomed in', () =>
    withEngine(async (engine) => {
      const events = [];
      const tiles = [];
      const trace = await engine.openToView(run(), ({ type, index, skim }) => {
        if (type === 'skim' || type === 'block') events.push(`${type} ${index}`);
        if (type !== 'skim') return;
        const key = { kind: 'skim', block: index, level: skim.level - (index === 2 ? 1 : 0), x: 0 };
        tiles.push(trace.loaded.chunks([key]).then(([bytes]) => ({ key, bytes, seen: events.at(-1) })));
      });
      await trace.indexed;
      expect(events.join()).toBe('skim 0,skim 1,skim 2,skim 3,block 2,block 0,block 1,block 3');
      for (const { key, bytes, seen } of await Promise.all(tiles)) {
        expect(seen).toMatch('skim');
        expect(bytes.length).toBeGreaterThan(10_000);
        // Once a block is indexed, its summaries answer for its skim.
        const [later, summary] = await trace.loaded.chunks([key, { ...key, kind: 'summary' }]);
        expect(Buffer.from(later).equals(summary)).toBe(true);
      }
    }));

  it('is not skimmed for a command', () =>
    withEngine(async (engine) => {
      const first = await new Promise((resolve) =>
        engine.open(run(), ({ type }) => (type === 'skim' || type === 'block') && resolve(type)),
      );
      expect(first).toBe('block');
    }));

  it('that was opened ahead is cancelled when the window closes it', () =>
    withEngine(async (engine, cacheFolder) => {
      engine.openAhead(run());
      const trace = await engine.openToView(run(), () => {});
      await trace.close();
      await expect(trace.indexed).rejects.toThrow('closed');
      expect(readdirSync(cacheFolder, { recursive: true }).filter((name) => /manifest|block/.test(name))).toEqual([]);
    }));
});

it.skipIf(sharedIsMissing)('a window is told what was found before it asked, a failure too', () =>
  withEngine(async (engine, cacheFolder) => {
    const [path, missing] = [recorded('scorep-a-chain-eager'), join(cacheFolder, 'missing')];
    engine.openAhead(missing);
    engine.openAhead(path);
    await expect.poll(() => readdirSync(cacheFolder, { recursive: true }).join()).toMatch('manifest');
    const events = [];
    await engine.openToView(path, ({ type }) => events.push(type));
    expect(events).toEqual(['indexed']);
    await expect(engine.openToView(missing, () => {})).rejects.toThrow('missing');
  }),
);
