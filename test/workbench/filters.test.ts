import { expect, test } from 'vitest';
import { bytesFrom, ranksFrom, tagFrom } from '../../src/renderer/panels/workspace/filter-text';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { rankTimes } from '../../src/shared/query/timeline/rank-times';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';

test('ranks that the trace does not have are refused', () => {
  const { definitions } = makeTrace(Array(12).fill(() => {}));
  expect(ranksFrom('0-3, 8, 10-11', definitions)).toEqual([0, 1, 2, 3, 8, 10, 11]);
  expect(() => ranksFrom('12', definitions)).toThrow('ranks 0 to 11');
});

test('sizes and tags are read as people type them, or refused', () => {
  const sizes = { '512': 512, '1,024 B': 1024, '64k': 65536, '1.5\u00a0MiB': 1572864, '2 kB': 2000, '１２': 12 };
  for (const [text, bytes] of Object.entries(sizes)) expect(bytesFrom(text)).toBe(bytes);
  for (const text of ['1,5 MB', '-1', 'many', '1.024', '0.5']) expect(() => bytesFrom(text)).toThrow('Give a size');
  expect(tagFrom('42')).toBe(42);
  expect(() => tagFrom('1,2')).toThrow('one whole number');
});

test('the times that rows are sorted by equal a count of ticks', () => {
  const random = seededRandom(1);
  let now = 0;
  // Rank 1 receives early in each round, and so waits from `ready` to `sent`.
  const rounds = Array.from({ length: 30 }, () => {
    const [start, ready] = [now, now + 1 + random.below(5)];
    const sent = ready + random.below(6);
    now = sent + 2;
    return { start, ready, sent, end: now };
  });
  const program = (workEnd, communicate) => (r) => {
    for (const round of rounds) {
      r.call('work', round.start, round[workEnd]);
      communicate(r, round);
    }
  };
  const trace = makeTrace([
    program('sent', (r, { sent, end }) => r.send(sent, end, 1)),
    program('ready', (r, { ready, end }) => r.receive(ready, end, 0)),
  ]);
  const analysis = new Analysis(trace, { clockCorrection: false });
  for (let round = 0; round < 50; round++) {
    const from = random.below(now);
    const range = { from, to: from + 1 + random.below(now) };
    const ticks = (first, last) =>
      rounds.reduce(
        (sum, round) => sum + Math.max(0, Math.min(round[last], range.to) - Math.max(round[first], from)),
        0,
      );
    const times = (metric) => [...analysis.query(rankTimes, { metric, range })];
    expect(times('computation')).toEqual([ticks('start', 'sent'), ticks('start', 'ready')]);
    expect(times('runtime')).toEqual([ticks('sent', 'end'), ticks('ready', 'end')]);
    expect(times('waiting')).toEqual([0, ticks('ready', 'sent')]);
  }
});
