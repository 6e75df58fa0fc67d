import { test as base, expect } from 'vitest';
import { createUserData } from '../../src/main/user-data/user-data';
import { Outbox } from '../../src/renderer/workspace/outbox';
import { scratchFolder } from '../support/scratch';

const test = base.extend({ folder: scratchFolder });
const KEY = 'a'.repeat(32);
const noted = (note) => ({ id: 'a', title: 'a', note, seconds: { from: 0, to: 1 } });
const typing = (before, note) => ({ method: 'editBookmark', parameters: [KEY, noted(before), { note }] });

function newStorage() {
  const items = new Map();
  return {
    get length() {
      return items.size;
    },
    key: (at) => [...items.keys()][at] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

/** Its `line` may lose requests or answers. */
function newPage(folder, storage, folderId = 'here') {
  const service = createUserData({ folder });
  const page = {
    line: 'whole',
    service,
    notes: async () => (await service.readBookmarks(KEY)).value.map(({ note }) => note),
    outbox: new Outbox({
      storage,
      onChange() {},
      async send({ method, parameters }) {
        if (page.line === 'loses requests' || page.line === `refuses ${method}`) throw new Error(page.line);
        await service[method](...parameters);
        if (page.line === 'loses answers') throw new Error(page.line);
      },
    }),
  };
  page.outbox.folderId = folderId;
  return page;
}

test('typing makes one edit, which the next page saves, but only into the same folder', async ({ folder }) => {
  const storage = newStorage();
  const first = newPage(folder, storage);
  for (const edit of [typing('', 'a'), typing('a', 'ab'), typing('ab', 'b')]) first.outbox.add(edit);
  expect(storage.length).toBe(1);

  for (const [folderId, notes] of [
    ['elsewhere', []],
    ['here', ['b']],
  ]) {
    const next = newPage(folder, storage, folderId);
    next.outbox.adopt();
    await next.outbox.send();
    expect(await next.notes()).toEqual(notes);
  }
  expect(storage.length).toBe(0);

  await first.service.editBookmark(KEY, noted('b'), { note: 'later' });
  await first.outbox.send();
  expect(await first.notes()).toEqual(['later']);
});

test.for(['loses requests', 'loses answers'])('a line that %s loses and repeats nothing', async (line, { folder }) => {
  const page = newPage(folder, newStorage());
  page.line = line;
  page.outbox.add(typing('', 'first'));
  await page.outbox.send();
  page.outbox.add(typing('first', 'second'));
  expect(page.outbox.failure.message).toBe(line);
  page.line = 'whole';
  await page.outbox.send();
  expect([await page.notes(), page.outbox.waiting, page.outbox.failure]).toEqual([['second'], [], null]);
});

test('a file that cannot be written holds up no other', async ({ folder }) => {
  const page = newPage(folder, null);
  page.line = 'refuses changeWorkspace';
  page.outbox.add({ method: 'changeWorkspace', parameters: [{ theme: 'dark' }] });
  page.outbox.add(typing('', 'note'));
  await page.outbox.send();
  expect([await page.notes(), page.outbox.waiting.length, page.outbox.outlivesPage]).toEqual([['note'], 1, false]);
});

test('merged changes of a view keep the last word on each colour', async ({ folder }) => {
  const { outbox, service } = newPage(folder, newStorage());
  await service.changeView(KEY, { colours: { f: '#000000', g: '#000000' } }, []);
  outbox.add({ method: 'changeView', parameters: [KEY, { pinned: [1], colours: { h: '#111111' } }, ['f', 'g']] });
  outbox.add({ method: 'changeView', parameters: [KEY, { search: 'x', colours: { f: '#222222' } }, ['h']] });
  expect(outbox.waiting).toHaveLength(1);
  await outbox.send();
  expect((await service.readView(KEY)).value).toEqual({ pinned: [1], search: 'x', colours: { f: '#222222' } });
});
