import { expect, test } from 'vitest';
import { formatExactBytes } from '../../src/shared/text/format';
import { distinctTitles, sharedStart, titleOf } from '../../src/shared/text/trace-title';

test.each([
  [
    ['/x/before/run/traces.otf2', '/x/after/run', '/x/other.json'],
    ['before/run', 'after/run', 'other.json'],
  ],
  [
    ['C:\\a\\out\\t.json', 'C:\\b\\out\\t.json'],
    ['a/…/t.json', 'b/…/t.json'],
  ],
  [
    ['/x/run', '/x/old/run'],
    ['run', 'old/run'],
  ],
  [
    ['/x/run', '/x/run'],
    ['run', 'run'],
  ],
])('%j are told apart', (paths, titles) => {
  expect(distinctTitles(paths.map((path) => ({ path, name: titleOf(path) })))).toEqual(titles);
});

test('only the start that a whole family of titles shares may be cut', () => {
  const titles = ['job-a-1-x', 'job-a-1-y', 'job-a-2-x', 'job', 'other'];
  expect(titles.map((title) => sharedStart(title, titles))).toEqual(['job-a-', 'job-a-', 'job-a-', '', '']);
});

test('a size can be read to the byte', () => {
  expect([128, 1023, 65_536, 65_537].map(formatExactBytes)).toEqual([
    '128 B',
    '1,023 B',
    '64 KiB (65,536 B)',
    '64 KiB (65,537 B)',
  ]);
});
