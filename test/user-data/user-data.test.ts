import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { createUserData } from '../../src/main/user-data/user-data';
import { example } from '../support/command';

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
