import { expect, test } from 'vitest';
import { printable } from '../../src/shared/text/escape';
import { parseRanks, parseSeconds } from '../../src/shared/text/parse';

test.each([
  ['1.5', 1.5],
  ['10ms', 0.01],
  [' 3 µs ', 3e-6],
  ['3\u00a0US', 3e-6],
  ['２ｓ', 2],
  ['1e3ns', 1e-6],
  ['.5min', 30],
])('%j is a time', (text, seconds) => expect(parseSeconds(text)).toBeCloseTo(seconds, 12));

test.each(['', 'ms', '-1', '1,5', '1e999', '5 parsecs', '0x10', '1constructor'])('%j is no time', (text) =>
  expect(() => parseSeconds(text)).toThrow('Give a time'),
);

test.each([
  ['0-3,8', [0, 1, 2, 3, 8]],
  ['8, 2 – 3; 3,', [2, 3, 8]],
  ['1-4,2-3', [1, 2, 3, 4]],
])('%j is a list of ranks', (text, ranks) => expect(parseRanks(text)).toEqual(ranks));

test.each(['', '3-1', '-1', '1.5', 'a', '1-2-3', '0-99999999999'])('%j is no list of ranks', (text) =>
  expect(() => parseRanks(text)).toThrow('Give ranks'),
);

test('control characters never reach the terminal, and JSON stays the same value', () => {
  const name = 'a\x1b[2J\r\n\x9b\u202eb';
  expect(printable(name)).toMatch(/^[ -~]+$/);
  expect(JSON.parse(printable(JSON.stringify(name)))).toBe(name);
});
