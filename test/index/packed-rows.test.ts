import { expect, test } from 'vitest';
import { packRows, unpackRow, wordsOf } from '../../src/shared/index/packed-rows';
import { seededRandom } from '../support/random';

test('rows come back as they were, however long their runs', () => {
  const random = seededRandom(1);
  const below = (limit) => Math.floor(random() * limit);
  for (let round = 0; round < 500; round++) {
    const [rows, rowWords, change] = [1 + below(5), 2 + 2 * below(40), random() ** 2];
    const tile = new Int32Array(rows * rowWords);
    for (let at = 2; at < tile.length; at++) tile[at] = random() < change ? below(3) - 1 : tile[at - 2];
    const packed = wordsOf(packRows(tile, rows));
    for (let row = 0; row < rows; row++) {
      const expected = [...tile.subarray(row * rowWords, (row + 1) * rowWords)];
      const into = new Int32Array(rowWords + 4).fill(7);
      const hasAny = unpackRow(packed, row, into, 2);
      expect(hasAny).toBe(expected.some(Boolean));
      expect([...into]).toEqual([7, 7, ...(hasAny ? expected : expected.fill(7)), 7, 7]);
    }
  }
});

test.each([
  [5, 0.55],
  [400, 1.1],
  [1 << 24, 1.1],
])('cells that all differ and name %i regions come back whole, in at most %d of their bytes', (regions, share) => {
  const { below } = seededRandom(regions);
  const [rows, rowWords] = [8, 512];
  const grid = Uint32Array.from({ length: rows * rowWords }, () => (below(regions) << 8) | below(256));
  const packed = packRows(grid, rows);
  const into = new Int32Array(grid.length);
  for (let row = 0; row < rows; row++) unpackRow(wordsOf(packed), row, into, row * rowWords);
  expect(into).toEqual(wordsOf(grid));
  expect(packed.length).toBeLessThan(share * grid.byteLength);
});

test('a row within one call takes three words', () => {
  expect(packRows(new Int32Array(1024).fill(5), 1).length).toBe(4 * (2 + 3));
});
