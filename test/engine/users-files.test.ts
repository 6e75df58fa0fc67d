import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { test as base, describe, expect, vi } from 'vitest';
import { replaceFile, writeAtomically } from '../../src/main/disk/write-atomically';
import { Engine } from '../../src/main/engine/engine';
import { exportTarget, writeTrace } from '../../src/main/engine/export-target';
import { refuseToReplaceTrace } from '../../src/main/engine/inputs';
import { bin, example, isolatedEnvironment, run } from '../support/command';
import { scratchFolder } from '../support/scratch';

const test = base.extend({ folder: scratchFolder });

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
  }
}

const contentOf = (folder) =>
  Object.fromEntries(
    fs
      .readdirSync(folder, { recursive: true })
      .filter((name) => fs.statSync(join(folder, name)).isFile())
      .map((name) => [name, fs.readFileSync(join(folder, name), 'latin1')]),
  );

const rankFile = (pid) => JSON.stringify({ traceEvents: [{ ph: 'X', name: 'f', ts: 0, dur: 5, pid, tid: 1 }] });

describe('a write that fails', () => {
  test('removes the folders that it made, but not what others put there', async ({ folder }) => {
    const failing = writeAtomically(join(folder, 'out/a/b'), ['index'], () => {
      write(folder, { 'out/thesis.tex': 'mine' });
      throw new Error('Cancelled.');
    });
    await expect(failing).rejects.toThrow('Cancelled');
    expect(fs.readdirSync(folder, { recursive: true })).toEqual(['out', join('out', 'thesis.tex')]);
  });

  test.for([1, 2, 3, 4])('at move %i of the exchange leaves the old files', async (nth, { folder }) => {
    write(folder, { a: 'old a', b: 'old b' });
    const { renameSync } = fs;
    let moves = 0;
    vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      if (++moves === nth) throw new Error('Refused.');
      renameSync(from, to);
    });
    syncBuiltinESMExports();
    const failing = writeAtomically(folder, ['a', 'b'], (staging) => write(staging, { a: 'new', b: 'new' }));
    const error = await failing.catch((error) => error);
    fs.renameSync.mockRestore();
    syncBuiltinESMExports();
    expect(error.message).toBe('Refused.');
    expect(contentOf(folder)).toEqual({ a: 'old a', b: 'old b' });
  });
});

test('a write clears away what killed writes left beside it, and nothing else', async ({ folder }) => {
  const hidden = (pid, count = 0, host = hostname()) => `.idlewave-${host}@${pid}@${Date.now()}-${count}`;
  const kept = {
    [join(hidden(process.pid), 'new/a')]: 'still running',
    [join(hidden(99999999, 0, 'other-node'), 'new/a')]: 'may still be running',
    [join('.idlewave-backup', 'a')]: 'mine',
  };
  const halfExchanged = hidden(99999999, 1);
  for (const part of ['old', 'new']) kept[join(halfExchanged, part, 'a')] = 'the only copy';
  write(folder, { ...kept, [join(hidden(99999999), 'new/a')]: 'killed' });
  await replaceFile(join(folder, 'b'), 'new');
  expect(contentOf(folder)).toEqual({ ...kept, b: 'new' });
});

test('a trace replaces no file that appears while it is written, and no file of another kind', async ({ folder }) => {
  const racing = writeTrace(exportTarget(join(folder, 'a.json'), { inputs: [] }), async (staging) => {
    write(staging, { 'a.json': 'new' });
    write(folder, { 'a.json': 'mine' });
  });
  await expect(racing).rejects.toThrow('--force');
  write(folder, { 'app.def': 'Bootstrap: docker', 'weights/layer-1.bin': '', 'blocks/block-1': '' });
  expect(() => exportTarget(join(folder, 'app.otf2'), { force: true, inputs: [] })).toThrow('not part of a trace');
  const engine = new Engine({ cacheFolder: join(folder, 'cache'), buildId: 'test' });
  for (const name of ['weights', 'blocks'])
    await expect(engine.writeIndex(example, join(folder, name))).rejects.toThrow('other than an index');
  expect(contentOf(folder)['a.json']).toBe('mine');
});

test('the cache counts and removes only what it wrote', async ({ folder }) => {
  const [plain, lookalike] = ['a', 'b'].map((digit) => digit.repeat(32));
  const engine = new Engine({ cacheFolder: folder, cacheLimit: 1, buildId: 'test' });
  const trace = await engine.open(example);
  await trace.indexed;
  const foreign = {
    [join(plain, 'data.bin')]: 'mine',
    [join(plain, 'index@2x/a.png')]: 'mine',
    [join(lookalike, 'about.json')]: JSON.stringify({ id: lookalike, owner: 'me' }),
    [join(lookalike, `layer-${'c'.repeat(40)}`)]: 'mine',
    [join(trace.identity.id, 'notes.txt')]: 'mine',
    ...Object.fromEntries(Array.from({ length: 40 }, (_, run) => [join('simulated-runs', `run-${run}/a`), 'mine'])),
  };
  write(folder, foreign);
  expect(engine.cachedTraces().traces.map(({ id }) => id)).toEqual([trace.identity.id]);
  engine.runs.newTarget({ request: { skeleton: 'halo', settings: {} } }, []);
  engine.freeCachedTrace(plain);
  await engine.dispose();
  expect(contentOf(folder)).toEqual(foreign);
});

test('no command replaces a file that it reads, under any name', { timeout: 60_000 }, async ({ folder }) => {
  const data = join(folder, 'data-files');
  for (const copy of ['run', 'upper']) fs.cpSync(dirname(example), join(data, copy), { recursive: true });
  fs.renameSync(join(data, 'upper/traces.otf2'), join(data, 'upper/traces.OTF2'));
  write(data, { 'k/rank0.json': rankFile(0), 'k/rank1.json': rankFile(1), 'view.svg': '{}' });
  fs.symlinkSync(join(data, 'run/traces/3.evt'), join(data, 'link.svg'));
  fs.symlinkSync(join(data, 'run'), join(data, 'latest'));
  await run(['index', join(data, 'k'), '-o', join(data, 'index')], folder);
  const before = contentOf(data);
  for (const line of [
    'replay @run -o @run --force',
    'replay @latest -o @run/traces.otf2',
    'convert @k -o @k/rank0.json --force',
    'convert @upper/traces.OTF2 -o @upper --force',
    'convert @run --ranks 0-3 -o @latest --force',
    'render @run -o @link.svg --force',
    'render @k @run -o @link.svg --force',
    'render @run --view @view.svg -o @view.svg --force',
    'analyze @run --html @run/traces.def --force',
    'analyze @index --html @index/block-0 --force',
    'index @index --ranks 0 -o @index',
    'simulate halo --machine @run/traces.def -o @run --force',
  ]) {
    const words = line.split(' ').map((word) => word.replace('@', `${data}/`));
    expect(await run(words, folder), line).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('that are read'),
    });
  }
  expect(contentOf(data)).toEqual(before);
});

test("the window's exports replace no file of a trace", ({ folder }) => {
  fs.cpSync(dirname(example), folder, { recursive: true });
  write(folder, { 'k/rank0.json': rankFile(0), 'k/table.csv': 'a,b' });
  for (const name of ['traces.otf2', 'traces.def', 'traces/3.evt', 'k/rank0.json'])
    expect(() => refuseToReplaceTrace(join(folder, name)), name).toThrow('part of a trace');
  for (const name of ['k/table.csv', 'k/new.csv']) refuseToReplaceTrace(join(folder, name));
});

// A limit on the size of files cuts a write short just as a full disk does.
test.skipIf(process.platform === 'win32').for([
  ['search "$2" MPI --json > out', 'standard output'],
  ['render "$2" -o - > out', 'standard output'],
  ['render "$2" -o old.svg --force', 'old.svg'],
  ['analyze "$2" --html old.svg --force', 'old.svg'],
])('%s fails when only a part fits', ([line, name], { folder }) => {
  write(folder, { 'old.svg': 'old' });
  const { status, stderr } = spawnSync('sh', ['-c', `ulimit -f 8; "$0" "$1" ${line}`, process.execPath, bin, example], {
    cwd: folder,
    env: isolatedEnvironment(folder),
    encoding: 'utf8',
  });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(`Cannot use ${name}`) });
  expect(fs.readFileSync(join(folder, 'old.svg'), 'utf8')).toBe('old');
});
