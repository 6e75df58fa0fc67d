import { expect, test } from 'vitest';
import { searchWithoutWaits } from '../../src/shared/query/search/search';
import { parseSearch } from '../../src/shared/search/parse-search';
import { compilePattern } from '../../src/shared/search/pattern';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';

const names = [
  'MPI_Wait',
  'MPI_Waitall',
  'MPI_Send',
  'compile',
  '!$omp barrier @jacobi.c:12',
  'std::vector<int>::operator[](unsigned long)',
  '<img src=x onerror=alert(1)>',
  '=1+1',
  'time::now',
  'größe',
];
const trace = makeTrace([(r) => names.forEach((name, at) => void r.call(name, at * 5000, at * 5000 + 3000))], {
  ticksPerSecond: 1e9,
});
const ask = (text) => searchWithoutWaits.run({ trace }, { text, limit: 99 });

test.each([
  ['mpi_wait', [0, 1]],
  ['name=MPI_Wait', [0]],
  ['MPI_ -all', [0, 2]],
  ['MPI_*', [0, 1, 2]],
  ['*wait*all', [1]],
  ['MPI_Send()', [2]],
  ['/^MPI_(Send|Wait)$/', [0, 2]],
  ['MPI_(Send|Waitall)', [1, 2]],
  ['^mpi.*l$', [1]],
  ['“omp barrier”', [4]],
  ['barrier omp', [4]],
  ['"barrier omp"', []],
  ['gro\u0308ße', [9]],
  ['operator[(', []],
  ['MPI_Send dur>3us', []],
  ['MPI_Send dur>=3us dur<=3us', [2]],
  ['time:5-10us', [1, 2]],
  ['time>4e-5', [9]],
  ...names.map((name, at) => [`name="${name}"`, [at]]),
  ...[4, 5, 7, 8].map((at) => [names[at], [at]]),
  [names[6], [6]],
])('%s', (text, expected) => {
  expect(ask(text).matches.map(({ region }) => region)).toEqual(expected);
});

test.each([
  ' MPI_Wait  dur > 1 ms  rank: 8 - 15 \r\n',
  '\ufeffMPI_Wait\u00a0dur>1\u202fms\trank:8–15\u200b',
  'MPI_Wait DUR>1MS Ranks=8..15',
  'MPI_Wait duration:>1000µs rank:8-11, 12-15',
  'ＭＰＩ＿Ｗａｉｔ　ｄｕｒ＞１ｍｓ　ｒａｎｋ：８－１５',
  'rank:8-9 MPI_Wait dur>0.001 rank:10-15',
])('%j reads as the plain query', (text) => {
  expect(parseSearch(text)).toEqual(parseSearch('MPI_Wait dur>1ms rank:8-15'));
});

test.each([
  ['MPI_Wait dur>fast', 10, 'dur>fast', 'Give a time'],
  ['MPI_Wait dur>1,5ms', 10, 'dur>1,5ms', 'decimal point'],
  ['MPI_Wait dur>', 10, 'dur>', 'Give a time'],
  ['a dur:5ms-1ms', 3, 'dur:5ms-1ms', 'smaller time first'],
  ['a rank:9-2 b', 3, 'rank:9-2', 'rising'],
  ['rank>1-2', 1, 'rank>1-2', 'one rank'],
  ['a dru>1ms', 3, 'dru>1ms', 'Conditions read'],
  ['a rank!=3', 3, 'rank!=3', 'Conditions read'],
  ['a /MPI_(/', 3, '/MPI_(/', 'Unterminated group'],
  ['a /^(?!MPI)/', 3, '/^(?!MPI)/', 'put - before it'],
  ['a /(a)\\1/', 3, '/(a)\\1/', 'refer back'],
  ['a /MPI', 3, '/MPI', 'second slash'],
  ['a "omp', 3, '"omp', 'quotation mark'],
])('%s is refused, with the place', (text, position, fault, advice) => {
  expect(() => parseSearch(text)).toThrow(`at character ${position}, “${fault}”`);
  expect(() => parseSearch(text)).toThrow(advice);
});

test('says why nothing can match', () => {
  expect(ask('nothing').note).toMatch(/No function/);
  expect(ask('MPI rank:4').note).toBe('The trace has only rank 0.');
  expect(ask('MPI dur>1s').note).toBeNull();
});

test.each(['/^(\\w+\\s?)+$/', '^(\\w+\\s?)+$', '/(a|aa)+$/', '/(a*)*b/'])(
  '%s ends on a name that defeats backtracking',
  (text) => {
    const hard = makeTrace([(r) => r.call(`${'a'.repeat(200)}!`, 0, 1)]);
    expect(searchWithoutWaits.run({ trace: hard }, { text }).count).toBe(0);
  },
);

test('a pattern without slashes is refused too, if it needs backtracking', () => {
  expect(() => ask('^(?!MPI)')).toThrow('look ahead');
});

test("regular expressions match what JavaScript's do", () => {
  const random = seededRandom(1);
  const atoms =
    String.raw`MPI _ wait s . \w \d \s \W \b [a-m] [^_] [\w:] (a|i) (?:t|l) (?<=_) (?<!a) \( \$ \/ \u00d6 ö < ^ $ |`.split(
      ' ',
    );
  const pick = (list) => list[random.below(list.length)];
  const piece = (atom) => atom + (/^(\\b|\(\?<|[$^|])/.test(atom) ? '' : pick(['', '', '*', '+', '?', '{1,2}', '+?']));
  for (let round = 0; round < 500; round++) {
    const source = Array.from({ length: 1 + random.below(4) }, () => piece(pick(atoms))).join('');
    expect(names.filter(compilePattern(source)), source).toEqual(
      names.filter((name) => new RegExp(source, 'i').test(name)),
    );
  }
});

test('a regular expression may not be of any size', () => {
  expect(compilePattern('a{1000}'.repeat(49))('a')).toBe(false);
  expect(() => compilePattern('a{1000}'.repeat(51))).toThrow('repeats too much');
});
