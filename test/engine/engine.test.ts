import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { Engine } from '../../src/main/engine/engine';
import { loadLayer, storeLayer } from '../../src/main/engine/layer-file';
import { inScratchFolder } from '../support/open-trace';
import { recorded, sharedIsMissing } from '../support/shared-files';

const summary = { kind: 'summary', block: 0, level: 22, x: 0 };

/** A copy of a small trace, and engines that share one cache. */
const withSetup = (test) => () =>
  inScratchFolder(async (folder) => {
    const source = join(folder, 'run');
    const cacheFolder = join(folder, 'cache');
    cpSync(recorded('scorep-a-chain-eager'), source, { recursive: true });
    const engines = [];
    const start = (options = {}) => engines[engines.push(new Engine({ cacheFolder, buildId: 'test', ...options })) - 1];
    /** Opens the trace in a new engine, as a restart would. */
    const open = async (path = source, options = {}) => {
      const events = [];
      const engine = start(options);
      const trace = await engine.open(path, (event) => events.push(event.type));
      await trace.indexed;
      return { engine, trace, events, profile: () => trace.query('functionProfile', {}) };
    };
    const cached = (pattern) =>
      readdirSync(cacheFolder, { recursive: true })
        .filter((name) => pattern.test(name))
        .map((name) => join(cacheFolder, name));
    try {
      await test({ folder, source, cacheFolder, start, open, cached });
    } finally {
      for (const engine of engines) await engine.dispose();
    }
  });

it('a stored layer comes back whole, with its large arrays in shared memory', () =>
  inScratchFolder((folder) => {
    const large = new Float64Array(new SharedArrayBuffer(5 << 20)).map((_, at) => at / 3).subarray(1);
    const result = { large, small: [Int32Array.of(-1, 2), new Uint8Array(0)], byName: new Map([['a', Infinity]]) };
    const path = join(folder, 'layer');
    storeLayer({ path, result });
    const { large: loaded, ...rest } = loadLayer({ path });
    expect(rest).toEqual({ small: result.small, byName: result.byName });
    expect(loaded.buffer).toBeInstanceOf(SharedArrayBuffer);
    expect(loaded.length === large.length && loaded.every((value, at) => value === large[at])).toBe(true);
  }));

it.skipIf(process.platform === 'win32')('says that it cannot read a pipe or a device', async () => {
  await expect(new Engine({ buildId: 'test' }).open('/dev/null')).rejects.toThrow('save the trace to a file first');
});

describe.skipIf(sharedIsMissing)('the engine', () => {
  it(
    'parses a trace once, whichever of its files is named',
    withSetup(async ({ open, source }) => {
      const first = await open();
      expect(first.events).toEqual(['outline', 'block', 'indexed']);
      for (const name of ['traces.otf2', 'traces.def', 'traces', 'traces/3.evt']) {
        const again = await open(join(source, name));
        expect(again.events).toEqual(['indexed']);
        expect(again.trace.identity).toEqual(first.trace.identity);
        expect(await again.profile()).toEqual(await first.profile());
      }
    }),
  );

  it(
    'does not bring back the freed cache of a closed trace',
    withSetup(async ({ open, cached }) => {
      const { engine, trace } = await open();
      await trace.close();
      engine.freeCachedTrace(trace.identity.id);
      await expect(trace.loaded.chunks([summary])).rejects.toThrow('closed');
      expect(cached(/./)).toEqual([]);
    }),
  );

  it(
    'indexes a changed trace again',
    withSetup(async ({ open, source }) => {
      const first = await open();
      appendFileSync(join(source, 'traces/7.evt'), '\0');
      const second = await open();
      expect(second.trace.identity.id).not.toBe(first.trace.identity.id);
      expect(second.events).toContain('block');
    }),
  );

  it(
    'gives no mixture of two runs when a trace is replaced while it is read',
    withSetup(async ({ start, source, folder, cached }) => {
      const replace = ({ type }) =>
        type === 'outline' && cpSync(recorded('scorep-f-control'), source, { recursive: true });
      await expect((await start().open(source, replace)).indexed).rejects.toThrow('has changed');
      expect(cached(/index@/)).toEqual([]);
      await expect(start().writeIndex(source, join(folder, 'index'), replace)).rejects.toThrow('has changed');
      expect(readdirSync(folder).sort()).toEqual(['cache', 'run']);
    }),
  );

  it(
    'gives no mixture of two runs when an open index folder is written again',
    withSetup(async ({ start, open, source, folder }) => {
      const target = join(folder, 'index');
      await start().writeIndex(source, target);
      const { profile } = await open(target);
      await start().writeIndex(recorded('scorep-f-control'), target);
      await expect(profile()).rejects.toThrow('has changed');
    }),
  );

  it(
    'leaves nothing of an index that was cancelled',
    withSetup(async ({ start, source, cached, open }) => {
      let closing = null;
      const trace = await start().open(source, (event) => {
        if (event.type === 'outline') closing = trace.close();
      });
      await expect(trace.indexed).rejects.toThrow('closed');
      await closing;
      expect(cached(/index@/)).toEqual([]);
      expect((await open()).events).toContain('block');
    }),
  );

  it(
    'never takes the index of a killed process for a whole one, and clears it away',
    withSetup(async ({ open, cached, cacheFolder }) => {
      const { trace } = await open();
      const [whole] = cached(/index@[^/]*$/);
      const left = join(cacheFolder, trace.identity.id, `index@${hostname()}@99999999@0-0`);
      mkdirSync(left);
      cpSync(join(whole, 'block-0'), join(left, 'block-0'));
      rmSync(whole, { recursive: true });
      expect((await open()).events).toContain('block');
      await new Promise(setImmediate);
      expect(cached(/@99999999@/)).toEqual([]);
    }),
  );

  const flipByte = (path) => {
    const bytes = readFileSync(path);
    bytes[100] ^= 1;
    writeFileSync(path, bytes);
  };
  it.each([
    ['a block with one wrong bit', /block-0$/, flipByte],
    ['a missing block', /block-0$/, rmSync],
    ['a block cut short', /block-0$/, (path) => writeFileSync(path, readFileSync(path).subarray(0, 5000))],
    ['a damaged manifest', /manifest$/, flipByte],
  ])('rebuilds %s', (_, pattern, damage) =>
    withSetup(async ({ open, cached }) => {
      const first = await open();
      const expected = [await first.profile(), await first.trace.loaded.chunks([summary])];
      await first.engine.dispose();
      damage(cached(pattern)[0]);
      const second = await open();
      expect(await Promise.all([second.profile(), second.trace.loaded.chunks([summary])])).toEqual(expected);
      expect(cached(/index@[^/]*$/)).toHaveLength(1);
    })(),
  );

  it(
    'goes on when the source is removed, and says so once it is needed',
    withSetup(async ({ open, source, cached }) => {
      const { profile } = await open();
      rmSync(source, { recursive: true });
      expect((await profile())[0].name).toBe('compute');
      rmSync(cached(/block-0$/)[0]);
      await expect(profile()).rejects.toThrow('has changed or has been removed');
    }),
  );

  it(
    'keeps a trace in memory, and warns, when the cache cannot be written',
    withSetup(async ({ open, folder, source }) => {
      writeFileSync(join(folder, 'file'), '');
      const held = await open(source, { cacheFolder: join(folder, 'file/cache') });
      const stored = await open();
      expect(held.events).toContain('warning');
      expect(await held.profile()).toEqual(await stored.profile());
      expect(await held.trace.loaded.chunks([summary])).toEqual(await stored.trace.loaded.chunks([summary]));
    }),
  );

  it(
    'keeps the cache within its bound, dropping the least recently used',
    withSetup(async ({ open }) => {
      const names = ['scorep-a-chain-eager', 'scorep-e-collision', 'scorep-f-control'];
      const first = await open(recorded(names[0]));
      const cacheLimit = first.engine.cachedTraces().traces[0].bytes * 2.5;
      for (const name of [names[1], names[0], names[2]]) {
        // File times are coarser than opening a cached trace is slow.
        await setTimeout(20);
        await (await open(recorded(name), { cacheLimit })).engine.dispose();
      }
      expect(first.engine.cachedTraces().traces.map(({ name }) => name)).toEqual([names[2], names[0]]);
    }),
  );

  it(
    'shares one index between viewers, until the last has closed it',
    withSetup(async ({ start, source }) => {
      const engine = start();
      const seen = [[], []];
      const viewers = seen.map((events) => engine.connect({ onTraceEvent: (_, event) => events.push(event.type) }));
      await viewers[0].open('a', source);
      await viewers[1].open('b', source);
      await viewers[0].dispose();
      await expect(viewers[1].chunks('a', [summary])).rejects.toThrow('closed');
      const [tile] = await viewers[1].chunks('b', [summary]);
      expect(tile.length).toBeGreaterThan(1000);
      const row = [0, 1, 2].map((x) => ({ ...summary, x }));
      const oneByOne = await Promise.all(row.map((key) => viewers[1].chunks('b', [key])));
      expect(await viewers[1].chunks('b', row)).toEqual(oneByOne.flat());
      expect(await engine.connect({}).chunks('b', [summary])).toEqual([tile]);
      expect(await viewers[1].query('b', 'functionProfile', {}, { clockCorrection: false })).not.toEqual([]);
      expect(seen).toEqual([[], ['outline', 'block', 'indexed']]);
    }),
  );

  it(
    'writes an index that opens without its source, and replaces nothing else',
    withSetup(async ({ start, open, source, folder, cacheFolder }) => {
      const expected = await (await open()).profile();
      const target = join(folder, 'my index');
      await start().writeIndex(source, target);
      await start().writeIndex(source, target);
      await expect(start().writeIndex(source, source)).rejects.toThrow('files that are read');
      await expect(start().writeIndex(source, cacheFolder)).rejects.toThrow('holds something other than an index');
      rmSync(source, { recursive: true });
      expect(await (await open(target)).profile()).toEqual(expected);
      flipByte(join(target, 'block-0'));
      await expect((await open(target)).profile()).rejects.toThrow('index the trace again');
    }),
  );
});
