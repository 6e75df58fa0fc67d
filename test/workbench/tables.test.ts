import { csvParseRows } from 'd3-dsv';
import { expect, test } from 'vitest';
import { arrangeRows } from '../../src/renderer/ui/table-rows';
import { toCsv, toTsv } from '../../src/shared/text/csv';
import { seededRandom } from '../support/random';

test('text that a spreadsheet would run stays text, and numbers stay numbers', () => {
  const row = ['=1+1', ' @SUM(A1)', '-x', '+x', 'a,"b"\nc', -1.5, null];
  expect(csvParseRows(toCsv([['first'], row]))[1]).toEqual([
    "'=1+1",
    "' @SUM(A1)",
    "'-x",
    "'+x",
    'a,"b"\nc',
    '-1.5',
    '',
  ]);
  expect(toTsv([['=1', 'a\t=2']])).toBe(`'=1\t"a\t=2"`);
});

test('a sorted, folded or filtered tree equals its recursive definition', () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seededRandom(seed);
    let count = 0;
    const grow = (depth) =>
      Array.from({ length: random.below(5 - depth) }, () => ({
        id: count++,
        value: random(),
        children: grow(depth + 1),
      }));
    const roots = grow(0);
    const matches = seed % 2 ? (row) => row.id % 7 === 0 : null;
    const isExpanded = (id) => id % 3 > 0;
    const holdsMatch = (row) => !matches || matches(row) || row.children.some(holdsMatch);
    const expected = (rows, depth) =>
      rows
        .filter(holdsMatch)
        .sort((a, b) => b.value - a.value)
        .flatMap((row) => [
          [row.id, depth],
          ...(matches || isExpanded(row.id) ? expected(row.children, depth + 1) : []),
        ]);
    const lines = arrangeRows(roots, {
      keyOf: (row) => row.id,
      childrenOf: (row) => row.children,
      sort: { value: (row) => row.value, descending: true },
      matches,
      isExpanded,
    });
    expect(lines.map(({ key, depth }) => [key, depth])).toEqual(expected(roots, 0));
  }
});

test.each([true, false])('values that are not available sort last (descending: %s)', (descending) => {
  const sort = { value: (row) => row, descending };
  const lines = arrangeRows(['rank 10', null, 'rank 9'], {
    keyOf: (_, at) => at,
    sort,
    matches: null,
    isExpanded: () => false,
  });
  expect(lines.map(({ row }) => row)).toEqual(descending ? ['rank 10', 'rank 9', null] : ['rank 9', 'rank 10', null]);
});
