import { expect, test, vi } from 'vitest';
import { Loader } from '../../src/renderer/store/worker/loader';
import { timing } from '../../src/renderer/store/worker/schedule';
import { chunkNeed } from '../../src/shared/scene/source';

const tiles = (from, count) =>
  Array.from({ length: count }, (_, x) => chunkNeed({ kind: 'summary', block: 0, level: 0, x: from + x }));
const tilesOfBlocks = (from, count) =>
  Array.from({ length: count }, (_, at) => chunkNeed({ kind: 'summary', block: from + at, level: 0, x: 0 }));
const answer = (query, parameters) => ({ kind: 'answer', query, parameters });
const pause = () => new Promise((resolve) => setTimeout(resolve));

/** The engine answers only when `answerAll` is called. */
function setUp(stored = new Map(), answerTo = JSON.stringify) {
  const requests = [];
  const ask = (items) => new Promise((resolve, reject) => requests.push({ items, resolve, reject }));
  const store = {
    read: vi.fn(async (key) => stored.get(key)),
    async write(records) {
      for (const [key, record] of records) stored.set(key, record);
    },
  };
  const warn = vi.fn();
  const loader = new Loader({ chunks: ask, answers: (_, items) => ask(items) }, Promise.resolve(store), () => {}, warn);
  const answerAll = async () => {
    const asked = [];
    for (await pause(); requests.length > 0; await pause()) {
      const { items, resolve } = requests.shift();
      asked.push(...items);
      resolve(items.map((item) => answerTo(item)));
    }
    return asked;
  };
  return { loader, requests, store, stored, warn, answerAll };
}

test('what an earlier view wanted is dropped unless it is under way, and nothing is asked twice', async () => {
  const { loader, answerAll } = setUp();
  loader.want(tiles(0, 200));
  loader.want([...tiles(0, 1), ...tiles(1000, 1)]);
  expect((await answerAll()).map(({ x }) => x)).toEqual([...Array(64).keys(), 1000]);
});

test('a query that waits for the analysis holds up neither tiles nor other queries', async () => {
  const { loader, requests } = setUp();
  loader.want([answer('waveMarks', 1), answer('waveMarks', 2), answer('arrowsIn', 1), ...tiles(0, 1)]);
  await pause();
  expect(requests.map(({ items }) => items.map(({ query, kind }) => query ?? kind))).toEqual([
    ['waveMarks'],
    ['arrowsIn'],
    ['summary'],
  ]);
});

test('a stored view of many blocks is a few reads, and the engine is asked only for what no sheet has', async () => {
  const first = setUp();
  // The second view adds to a sheet of the first.
  for (const needs of [tilesOfBlocks(0, 40), tilesOfBlocks(40, 20)]) {
    first.loader.want(needs);
    await first.answerAll();
    await first.loader.storeLoaded();
  }
  expect(first.stored.size).toBe(2);

  const { loader, store, answerAll } = setUp(first.stored);
  const needs = tilesOfBlocks(0, 62);
  loader.want(needs);
  expect((await answerAll()).map(({ block }) => block)).toEqual([60, 61]);
  expect(store.read).toHaveBeenCalledTimes(2);
  expect(needs.map((need) => loader.peek(need))).toEqual(needs.map(({ chunk }) => JSON.stringify(chunk)));
});

test('what is loaded ahead comes in small requests, and gives way to the next view', async () => {
  const { loader, answerAll } = setUp();
  loader.want(tiles(0, 200), true);
  loader.want(tiles(1000, 1));
  expect((await answerAll()).map(({ x }) => x)).toEqual([...Array(16).keys(), 1000]);
});

test('of a view that the user has left, a few tiles are stored but not many, and never what a click asked', async () => {
  for (const count of [9, 11]) {
    const { loader, stored, answerAll } = setUp(new Map(), () => new Uint8Array(timing.fewBytesCount / 10));
    loader.keepsAll = false;
    loader.want([...tiles(0, count), answer('callAt', 1)]);
    await answerAll();
    loader.leaveView();
    await loader.storeLoaded();
    expect(stored.size).toBe(count > 10 ? 0 : count);
  }
});

test('a failure is reported, and counts as an answer so that the picture can be finished', async () => {
  const { loader, requests, warn } = setUp();
  loader.want(tiles(0, 1));
  await pause();
  requests[0].reject(new Error('No such block.'));
  await pause();
  expect([loader.peek(tiles(0, 1)[0]), loader.hasFailed]).toEqual([null, true]);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('No such block.'));
});
