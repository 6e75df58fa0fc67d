import { createHash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { createUserData } from '../../src/main/user-data/user-data';
import { example, run } from '../support/command';

const FIXTURE = 'test/fixtures/user-data-v1';
const KEY = 'a'.repeat(32);
const bookmark = (id) => ({ id, title: id, note: '', seconds: { from: 0, to: 1 } });

let folder = '';
let service = createUserData({ folder });
let bookmarksPath = '';

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

beforeEach(() => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'idlewave-user-data-')));
  service = createUserData({ folder });
  bookmarksPath = join(folder, 'traces', KEY, 'bookmarks.json');
});
afterEach(() => rmSync(folder, { recursive: true }));

test('files of version 1 open whole, under the key that the trace had then', async () => {
  const stored = (path) => {
    const { format: _format, version: _version, ...content } = JSON.parse(readFileSync(join(FIXTURE, path), 'utf8'));
    return content;
  };
  const old = createUserData({ folder: FIXTURE });
  const key = await old.traceKey(example);
  expect(await old.readWorkspace()).toEqual({
    value: { seriesRuns: [], runParameters: {}, ...stored('workspace.json') },
    problem: null,
  });
  expect(await old.readView(key)).toEqual({ value: stored(`traces/${key}/view.json`).view, problem: null });
  expect((await old.readBookmarks(key)).value).toEqual(stored(`traces/${key}/bookmarks.json`).bookmarks);
  expect(await old.readViewFile(join(FIXTURE, 'halo-chain.idlewave'))).toEqual(stored('halo-chain.idlewave'));
});

test('a trace keeps its key when it is copied, and another run in its place has another', async () => {
  cpSync(dirname(example), join(folder, 'copy'), { recursive: true });
  const copy = join(folder, 'copy/traces.otf2');
  expect(await service.traceKey(copy)).toBe(await service.traceKey(example));
  expect(await service.traceKey(`${copy}#to=1`)).toBe(await service.traceKey(`${example}#to=1`));
  expect(await service.traceKey(`${copy}#to=1`)).not.toBe(await service.traceKey(copy));
  cpSync('test/fixtures/hostile-names/traces.def', join(folder, 'copy/traces.def'));
  expect(await service.traceKey(copy)).not.toBe(await service.traceKey(example));
});

describe('a trace that is a folder', () => {
  const rankFile = (rank, end) =>
    JSON.stringify({ traceEvents: [{ name: 'solve', ph: 'X', pid: rank, tid: 0, ts: 0, dur: end }] });
  const writeRun = (name, ends = [10, 20]) => {
    for (const [rank, end] of ends.entries()) put(join(folder, name, `rank${rank}.json`), rankFile(rank, end));
    return join(folder, name);
  };
  /** Under the key of release 0.1.0, which was the hash of the path. */
  const storeAsReleased = (path, bookmarks) => {
    const key = createHash('sha256').update(path).digest('hex').slice(0, 32);
    const file = (kind, content) => JSON.stringify({ format: `idlewave ${kind}`, version: 1, ...content });
    put(join(folder, 'traces', key, 'bookmarks.json'), file('bookmarks', { bookmarks }));
    put(join(folder, 'traces', key, 'view.json'), file('view', { view: { pinned: [1] } }));
    return key;
  };
  const bookmarksOf = async (path) => (await service.readBookmarks(await service.traceKey(path))).value;

  test('keeps its key when it is moved or gets a log, and a run that differs in one rank has another', async () => {
    const key = await service.traceKey(writeRun('run'));
    expect(key).toBe('b3029c7deb41362d3fcd484c9e6694e7');
    renameSync(join(folder, 'run'), join(folder, 'moved'));
    put(join(folder, 'moved/job.log'), 'done');
    expect(await service.traceKey(join(folder, 'moved'))).toBe(key);
    expect(await service.traceKey(writeRun('run', [10, 21]))).not.toBe(key);
  });

  test('takes along what was kept under its path, and leaves none of it to the next run there', async () => {
    const former = storeAsReleased(writeRun('run'), [bookmark('a')]);
    expect(await service.formerTraceKey(join(folder, 'run'))).toBe(former);
    expect(await bookmarksOf(join(folder, 'run'))).toEqual([bookmark('a')]);
    renameSync(join(folder, 'run'), join(folder, 'moved'));
    expect(await bookmarksOf(join(folder, 'moved'))).toEqual([bookmark('a')]);
    expect((await service.readView(await service.traceKey(join(folder, 'moved')))).value).toEqual({ pinned: [1] });
    expect(await bookmarksOf(writeRun('run', [10, 30]))).toEqual([]);
  });

  test('joins the bookmarks of its copies', async () => {
    storeAsReleased(writeRun('one'), [bookmark('a')]);
    storeAsReleased(writeRun('two'), [bookmark('b')]);
    await bookmarksOf(join(folder, 'one'));
    expect(await bookmarksOf(join(folder, 'two'))).toEqual([bookmark('a'), bookmark('b')]);
    await service.deleteBookmark(await service.traceKey(join(folder, 'one')), 'b');
    expect(await bookmarksOf(join(folder, 'two'))).toEqual([bookmark('a')]);
  });

  test('may be an index', async () => {
    await run(['index', example, '-o', join(folder, 'run.index')], folder);
    storeAsReleased(join(folder, 'run.index'), [bookmark('a')]);
    await bookmarksOf(join(folder, 'run.index'));
    renameSync(join(folder, 'run.index'), join(folder, 'home.index'));
    expect(await bookmarksOf(join(folder, 'home.index'))).toEqual([bookmark('a')]);
  });
});

test.skipIf(process.platform === 'win32')('only its owner can read user data, also in an open folder', async () => {
  const openToOthers = (names) => names.filter((name) => statSync(join(folder, name)).mode & 0o077);
  cpSync(FIXTURE, folder, { recursive: true });
  for (const name of ['.', 'traces', 'workspace.json', 'halo-chain.idlewave']) chmodSync(join(folder, name), 0o755);
  service = createUserData({ folder });
  expect(openToOthers(readdirSync(folder))).toEqual(['halo-chain.idlewave']);

  chmodSync(join(folder, 'workspace.json'), 0o644);
  await service.addRecent('/secret');
  await service.changeNameRules([['a', 'b']], []);
  await service.addBookmarks(KEY, [bookmark('a')]);
  await service.folderId();
  expect(openToOthers([...readdirSync(folder), `traces/${KEY}`, `traces/${KEY}/bookmarks.json`])).toEqual([
    'halo-chain.idlewave',
  ]);
});

test('a folder keeps its id, and another has its own', async () => {
  const id = await service.folderId();
  expect(await createUserData({ folder }).folderId()).toBe(id);
  expect([id, null]).not.toContain(await createUserData({ folder: join(folder, 'other') }).folderId());
});

test('the settings of panels are changed one by one', async () => {
  await service.changePanelStates(KEY, { 'a.by': 'rank', 'b.span': 'view' });
  await service.changeView(KEY, { pinned: [1] }, []);
  await service.changePanelStates(KEY, { 'a.by': null });
  await service.changePanelStates(null, { 'c.form': { ranks: '8' } });
  expect(await service.readPanelStates(KEY)).toEqual({ 'b.span': 'view' });
  expect((await service.readWorkspace()).value.panels).toEqual({ 'c.form': { ranks: '8' } });
});

describe('two windows', () => {
  test('keep each other’s bookmarks, edits and colours', async () => {
    const other = createUserData({ folder });
    await Promise.all([service.addBookmarks(KEY, [bookmark('a')]), other.addBookmarks(KEY, [bookmark('b')])]);
    await service.editBookmark(KEY, bookmark('a'), { title: 'Mine' });
    await other.editBookmark(KEY, bookmark('a'), { note: 'Theirs' });
    expect(await other.addBookmarks(KEY, [bookmark('a')])).toEqual([
      { ...bookmark('a'), title: 'Mine', note: 'Theirs' },
      bookmark('b'),
    ]);

    await service.changeView(KEY, { pinned: [1], colours: { f: '#111111', g: '#222222' } }, []);
    await other.changeView(KEY, { colours: { h: '#333333' } }, ['g']);
    expect((await service.readView(KEY)).value).toEqual({ pinned: [1], colours: { f: '#111111', h: '#333333' } });
  });

  test('a note typed into a bookmark that the other has deleted is kept', async () => {
    await service.addBookmarks(KEY, [bookmark('a')]);
    expect(await service.deleteBookmark(KEY, 'a')).toEqual([]);
    expect(await service.editBookmark(KEY, bookmark('a'), { note: 'Late' })).toEqual([
      { ...bookmark('a'), note: 'Late' },
    ]);
  });

  test('a change waits for another process’s lock, and builds on what that wrote', async () => {
    await service.addBookmarks(KEY, [bookmark('a')]);
    const release = await lock(bookmarksPath);
    const added = service.addBookmarks(KEY, [bookmark('b')]);
    await new Promise((resolve) => setTimeout(resolve, 50));
    put(bookmarksPath, readFileSync(bookmarksPath, 'utf8').replaceAll('"a"', '"c"'));
    await release();
    expect(await added).toEqual([bookmark('c'), bookmark('b')]);
  });

  test('a lock left by a crash does not block saving', async () => {
    mkdirSync(`${bookmarksPath}.lock`, { recursive: true });
    utimesSync(`${bookmarksPath}.lock`, 0, 0);
    expect(await service.addBookmarks(KEY, [bookmark('a')])).toHaveLength(1);
  });
});

describe('nothing is overwritten', () => {
  test('a newer file is refused and left alone', async () => {
    const text = '{"format":"idlewave bookmarks","version":2,"threads":[]}';
    put(bookmarksPath, text);
    expect((await service.readBookmarks(KEY)).problem).toMatch(/newer idlewave/);
    await expect(service.addBookmarks(KEY, [bookmark('a')])).rejects.toThrow(/newer idlewave/);
    expect(readFileSync(bookmarksPath, 'utf8')).toBe(text);
  });

  test.each([
    '',
    '{"format":"idlewave bookmarks","version":1,"bookm',
    '{"format":"idlewave bookmarks","version":1,"bookmarks":[7]}',
  ])('the damaged file %j is kept beside the new one', async (text) => {
    put(bookmarksPath, text);
    expect(await service.readBookmarks(KEY)).toEqual({ value: [], problem: expect.stringMatching(/damaged/) });
    await service.addBookmarks(KEY, [bookmark('a')]);
    const kept = readdirSync(dirname(bookmarksPath)).filter((name) => name !== 'bookmarks.json');
    expect(kept.map((name) => readFileSync(join(dirname(bookmarksPath), name), 'utf8'))).toEqual([text]);
  });

  test('a change that could not be read again is not written', async () => {
    await service.addBookmarks(KEY, [bookmark('a')]);
    await expect(
      service.addBookmarks(KEY, [{ ...bookmark('b'), seconds: { from: Number.NaN, to: 1 } }]),
    ).rejects.toThrow();
    expect(await service.readBookmarks(KEY)).toEqual({ value: [bookmark('a')], problem: null });
  });

  test('keys that this release does not know survive a change', async () => {
    const content = {
      format: 'idlewave bookmarks',
      version: 1,
      author: 'x',
      bookmarks: [{ ...bookmark('a'), tags: ['t'] }],
    };
    put(bookmarksPath, JSON.stringify(content));
    await service.addBookmarks(KEY, [bookmark('b')]);
    expect(JSON.parse(readFileSync(bookmarksPath, 'utf8'))).toEqual({
      ...content,
      bookmarks: [...content.bookmarks, bookmark('b')],
    });
  });
});

test('recent paths are unique, newest first, and few', async () => {
  for (let run = 0; run < 14; run++) await service.addRecent(`/run${run}`);
  const recent = await service.addRecent('/run5');
  expect(recent.slice(0, 3)).toEqual(['/run5', '/run13', '/run12']);
  expect(new Set(recent).size).toBe(12);
});

test('a view file opens as Windows editors save it', async () => {
  const path = join(FIXTURE, 'halo-chain.idlewave');
  const text = `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`;
  for (const encoding of ['utf8', 'utf16le'] as const)
    expect(await service.readViewFile(put(join(folder, 'a.idlewave'), Buffer.from(text, encoding)))).toEqual(
      await service.readViewFile(path),
    );
});

test('misspelled keys of a view file are named, and the rest is used', async () => {
  const view = {
    pined: [5],
    search: 'x',
    overlays: { wave: false },
    messageFilter: { tags: 1 },
    colours: { f: '#000000' },
  };
  const content = { format: 'idlewave view', version: 1, view, bookmarks: [{ ...bookmark('a'), rank: 1 }], notes: [] };
  expect(await service.readViewFile(put(join(folder, 'a.idlewave'), JSON.stringify(content)))).toMatchObject({
    view: { search: 'x' },
    warning: expect.stringContaining(
      ': “view.pined”, “view.overlays.wave”, “view.messageFilter.tags”, “bookmarks.rank”, “notes”. Check',
    ),
  });
});

describe('source lines', () => {
  const lines = Array.from({ length: 60 }, (_, at) => `line ${at + 1}`);

  test('are found near the trace when the recorded path is another machine’s', async () => {
    const path = put(join(folder, 'src/a.c'), lines.join('\r\n'));
    const found = await service.readSource(join(folder, 'run/traces.otf2'), '/nowhere/home/src/a.c', 10);
    expect(found).toEqual({ path, firstLine: 7, lines: lines.slice(6, 34) });
    expect(await service.readSource(join(folder, 'run/traces.otf2'), 'src/a.c', 61)).toBeNull();
  });

  test('a server reads nothing outside its folders, not through a link either', async () => {
    const secret = put(join(folder, 'outside/a.c'), 'secret');
    const trace = put(join(folder, 'served/traces.otf2'), '');
    symlinkSync(secret, join(folder, 'served/link.c'));
    const served = createUserData({ folder, mayRead: (path) => path.startsWith(dirname(trace)) });
    expect(await service.readSource(trace, 'link.c', 1)).not.toBeNull();
    for (const file of [secret, '../outside/a.c', 'link.c']) expect(await served.readSource(trace, file, 1)).toBeNull();
    await expect(served.traceKey(secret)).rejects.toThrow(/outside/);
    await expect(served.readViewFile(secret)).rejects.toThrow(/outside/);
    await expect(served.readView('../../outside')).rejects.toThrow(/not the key/);
  });
});
