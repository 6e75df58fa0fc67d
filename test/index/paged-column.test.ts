import { expect, it } from 'vitest';
import { firstAbove, firstAtLeast } from '../../src/shared/base/sorted';
import { joinRows, memoryStorage, openRows, RowWriter, storeRows } from '../../src/shared/index/stored-rows';
import { correctedTime } from '../../src/shared/trace/clock-map';
import { NONE } from '../../src/shared/trace/definitions';
import { beginJob, dropAllPages, PAGE_ROWS, pagesForDrawing } from '../../src/shared/trace/page-cache';
import { IntColumn } from '../../src/shared/trace/paged-column';
import { onClock } from '../../src/shared/trace/paged-table';
import { RowWindow } from '../../src/shared/trace/row-window';
import { allocateTable, rowsOf } from '../../src/shared/trace/table';
import { seededRandom } from '../support/random';

const schema = { time: 'time', share: 'f64', call: 'i32', flags: 'u8' } as const;

/** Three locations, of which the second is empty, stored as two parts. */
function randomTable(seed) {
  const random = seededRandom(seed);
  const [cut, length] = [random.below(6000), 6000 + random.below(6000)];
  const plain = allocateTable(schema, length);
  for (let row = 0, time = 2 ** 40; row < length; row++) {
    time += random.below(3) * random.below(10 ** (seed % 6));
    plain.time[row] = time;
    plain.share[row] = random.below(100) / 7;
    plain.call[row] = random.below(2 ** (4 * seed)) - 1;
    plain.flags[row] = random.below(256);
  }
  // As a sweep backwards through time writes them.
  const writer = new RowWriter(schema, memoryStorage);
  for (let to = length; to > cut; to -= 700)
    writer.add(plain, Math.max(cut, to - 700), to, Math.max(0, to - 700 - cut));
  const parts = [
    storeRows(schema, rowsOf(schema, plain, 0, cut), Int32Array.of(0, cut, cut), memoryStorage),
    writer.finish(Int32Array.of(cut, length)),
  ];
  return { random, plain, cut, paged: openRows(schema, joinRows(parts), memoryStorage) };
}

const seeds = [1, 2, 3, 4, 5, 6, 7];

it.each(seeds)('stored rows read as they were written, in any order (seed %i)', (seed) => {
  const { random, plain, paged, cut } = randomTable(seed);
  expect([...paged.first]).toEqual([0, cut, cut, plain.length]);
  for (const name of Object.keys(schema)) {
    const rows = Array.from({ length: 200 }, () => random.below(plain.length));
    expect(rows.map((row) => paged[name].get(row))).toEqual(rows.map((row) => plain[name][row]));
    const window = new RowWindow({ values: paged[name] });
    for (const [from, to] of [rows.slice(0, 2), rows.slice(2, 4)].map((ends) => ends.sort((a, b) => a - b)))
      expect(window.moveTo(from, to).values.subarray(0, window.length).join()).toBe(plain[name].slice(from, to).join());
  }
  for (const row of [NONE, plain.length, plain.length + 5000, undefined])
    expect([paged.time.get(row), paged.call.get(row)]).toEqual([Number.NaN, NONE]);
});

it.each(seeds)('searches find what they find in an array (seed %i)', (seed) => {
  const { random, plain, paged } = randomTable(seed);
  for (let round = 0; round < 200; round++) {
    const [from, hint, to] = [0, 1, 2].map(() => random.below(plain.length + 1)).sort((a, b) => a - b);
    const time = plain.time[random.below(plain.length)] - random.below(2);
    const above = firstAbove(plain.time, time, from, to);
    expect([
      paged.time.firstAtLeast(time, from, to),
      paged.time.firstAbove(time, from, to),
      paged.time.firstAboveNear(time, hint, from, to),
    ]).toEqual([firstAtLeast(plain.time, time, from, to), above, above]);
  }
});

it('applies each location’s clock as its times are read', () => {
  const { plain, paged, cut } = randomTable(3);
  const raw = Float64Array.of(2 ** 40, 2 ** 41, 2 ** 40);
  const map = {
    length: 3,
    first: Int32Array.of(0, 2, 2, 3),
    raw,
    corrected: raw.map((time, at) => time * 1.5 - at * 99),
  };
  const expected = plain.time.map((time, row) => correctedTime(map, row < cut ? 0 : 2, time));
  expect(Float64Array.from(onClock(map, schema, paged).time)).toEqual(expected);
});

/** A column of its row numbers, which counts its loads and the arrays that it is given. */
function countingColumn(pages) {
  dropAllPages();
  beginJob();
  const seen = { loads: 0, arrays: new Set() };
  const column = new IntColumn(pages * PAGE_ROWS, (from, to, into) => {
    seen.loads++;
    seen.arrays.add(into);
    for (let row = from; row < to; row++) into[row - from] = row;
  });
  const pass = () => {
    for (let page = 0; page < pages; page++) if (column.get(page * PAGE_ROWS + 1) % PAGE_ROWS !== 1) throw new Error();
  };
  return { column, seen, pass };
}

it('keeps few pages over any number of jobs that pass through a column', () => {
  const { seen, pass } = countingColumn(3000);
  for (let job = 0; job < 8; job++) {
    beginJob();
    pass();
  }
  expect(seen.arrays.size).toBeLessThan(1100);
});

it('does not keep a long column that one job passes through a few times', () => {
  const { seen, pass } = countingColumn(12_000);
  for (let round = 0; round < 3; round++) pass();
  expect(seen.arrays.size).toBeLessThan(8300);
});

it('makes room for the pages that one job needs again and again', () => {
  const { seen, pass } = countingColumn(12_000);
  for (let round = 0; round < 50; round++) pass();
  expect(seen.loads).toBeLessThan(8 * 12_000);
});

it('keeps the pages of a picture of thousands of locations for the next picture', () => {
  const [locations, columns] = [4096, 5];
  const { seen, pass } = countingColumn(locations * columns);
  for (let picture = 0; picture < 3; picture++) {
    beginJob(pagesForDrawing(locations));
    pass();
  }
  expect(seen.loads).toBe(locations * columns);
});

it('keeps an edit while other pages come and go', () => {
  const { column, pass } = countingColumn(3000);
  column.set(5, -7);
  pass();
  expect([column.get(5), ...column.slice(4, 7)]).toEqual([-7, 4, -7, 6]);
});
