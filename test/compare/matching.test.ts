import { expect, test } from 'vitest';
import { pairNames } from '../../src/shared/analysis/compare/names';
import { OrderMatcher } from '../../src/shared/analysis/compare/order-matcher';
import { pairRuns } from '../../src/shared/analysis/compare/pairing';
import { END, SLOT } from '../../src/shared/analysis/compare/token-stream';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';

const partnerOf = (a, b, rules = []) => pairNames([a, b], rules).find(({ names }) => names[0] === a[0]).names[1];

test.each([
  ['PMPI_Send', 'MPI_Send'],
  ['mpi_allreduce_', 'MPI_Allreduce'],
  ['MPI_Recv_f08', 'MPI_Recv()'],
  ['SEND', 'MPI_Send'],
  ['void ns::solve(double*, int)', 'ns::solve'],
  ['__heat_MOD_step', 'step_'],
  ['solve [{heat.c} {10,1}-{20,1}]', 'solve'],
  ['!$omp parallel @a.c:3', '!$omp parallel @a.c:5'],
  ['!$omp implicit barrier @a.c:9', 'OpenMP implicit barrier'],
  ['computing', 'compute'],
])('%s pairs with %s', (a, b) => expect(partnerOf([a, 'x'], ['y', b])).toBe(b));

test('a guess needs to be the only one, and rules come before guesses but after equal names', () => {
  expect(partnerOf(['f(int)', 'f(double)'], ['f'])).toBeNull();
  expect(partnerOf(['inner loop'], ['outer loop'])).toBeNull();
  expect(partnerOf(['MPI_Isend'], ['MPI_Send'])).toBeNull();
  expect(partnerOf(['f_'], ['f', 'g'], [['g', 'f_']])).toBe('g');
  expect(partnerOf(['f_'], ['f'], [['f_', null]])).toBeNull();
  expect(partnerOf(['f', 'g'], ['f', 'g'], [['f', 'g']])).toBe('f');
});

const traceOf = (calls) =>
  makeTrace([
    (r) => {
      for (const [at, name] of calls.entries()) r.call(name, 10 * at, 10 * at + 5);
    },
  ]);

/** The positions of the calls that pair. */
function match(a, b) {
  const traces = [traceOf(a), traceOf(b)];
  const matcher = new OrderMatcher(traces, pairRuns(traces, []));
  const pairs = [];
  let token = 0;
  matcher.open([0, 0]);
  while (matcher.next()) {
    token = matcher.streams[0].token[matcher.streams[0].at & SLOT];
    if (token % 2 === 0) pairs.push(matcher.streams.map(({ time, at }) => time[at & SLOT] / 10));
  }
  expect(token).toBe(END);
  return pairs;
}

function longestCommon(a, b) {
  let row = Array(b.length + 1).fill(0);
  for (const name of a) {
    const next = [0];
    for (const [at, other] of b.entries()) next.push(name === other ? row[at] + 1 : Math.max(row[at + 1], next[at]));
    row = next;
  }
  return row[b.length];
}

test('edited programs pair in order, every exchange with its own, and nearly as well as is possible', () => {
  const random = seededRandom(7);
  const kernel = () => `kernel${Math.floor(random() * 8)}`;
  for (let trial = 0; trial < 40; trial++) {
    const base = Array.from({ length: 300 }, (_, at) => (at % 10 === 9 ? 'MPI_Waitall' : kernel()));
    const edit = () =>
      base.flatMap((name) =>
        random() < 0.04 ? [kernel(), name] : name !== 'MPI_Waitall' && random() < 0.04 ? [] : name,
      );
    const [a, b] = [edit(), edit()];
    const pairs = match(a, b);
    const inOrder = ([i, j], at) => a[i] === b[j] && (at === 0 || (i > pairs[at - 1][0] && j > pairs[at - 1][1]));
    expect(pairs.every(inOrder)).toBe(true);
    expect(pairs.filter(([i]) => a[i] === 'MPI_Waitall').length).toBe(30);
    expect(pairs.length).toBeGreaterThan(0.95 * longestCommon(a, b));
  }
});

test('a tail longer than the window is passed over, and what follows it still pairs', () => {
  const program = (rounds) => ['MPI_Init', ...Array(rounds).fill(['solve', 'MPI_Waitall']).flat(), 'MPI_Finalize'];
  const pairs = match(program(3), program(80_000));
  expect(pairs.length).toBe(8);
  expect(pairs.at(-1)).toEqual([7, 160_001]);
});

test('threads pair by name, and otherwise in order', () => {
  const withThreads = (names) =>
    makeTrace([names.map(() => (r) => r.call('work', 0, 1))], {
      define: ({ locations }) => {
        for (const [at, name] of names.entries()) locations[at].name = name;
      },
    });
  const traces = [withThreads(['main', 'io', 'one', 'two']), withThreads(['Master', 'first', 'io'])];
  expect(pairRuns(traces, []).locations).toEqual([
    [0, 0],
    [1, 2],
    [2, 1],
  ]);
});
