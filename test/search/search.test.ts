import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { summaryTileWidth } from '../../src/shared/index/summaries';
import { searchQueries } from '../../src/shared/query/search';
import { matchAt } from '../../src/shared/search/sorted-matches';
import { correctedTime } from '../../src/shared/trace/clock-map';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';
import { randomProgram } from '../support/random-program';
import { randomCalls } from './random-calls';

const { search, allMatches, matchesNear, searchShares, searchMarks } = searchQueries;

/** A random query, and the same as a test of one call. */
function randomSearch(random, zero, end) {
  const pick = (list) => list[random.below(list.length)];
  const length = pick([0, 2, 30, 505, 3000]);
  const from = random.below(end - zero);
  const to = from + random.below(pick([50, end]));
  const name = pick([
    ['solve', ({ name }) => name.includes('solve')],
    ['name=solve', ({ name }) => name === 'solve'],
    ['/^(rare|main)$/', ({ name }) => name === 'rare' || name === 'main'],
    ['rare', ({ name }) => name === 'rare'],
    ['task', ({ name }) => name === 'task'],
    ['rank>=0', () => true],
  ]);
  const duration = pick([
    null,
    null,
    [`dur>${length}`, ({ start, end }) => end - start > length],
    [`dur<=${length}`, ({ start, end }) => end - start <= length],
    [`dur:${length}-${2 * length}`, ({ start, end }) => end - start >= length && end - start <= 2 * length],
  ]);
  const place = pick([
    null,
    [`time:${from}-${to}`, ({ start }) => start - zero >= from && start - zero <= to],
    ['rank:0,2', ({ location }) => location !== 1],
  ]);
  const parts = [name, duration, place].filter(Boolean);
  return {
    text: parts.map(([text]) => text).join(' '),
    meets: (call) => parts.every(([, meets]) => meets(call)),
    isCounted: (call) => duration !== null || !call.resumed,
    hasName: name[0] !== 'rank>=0',
  };
}

const inOrder = (a, b) => a.start - b.start || a.location - b.location || a.depth - b.depth || a.end - b.end;
const placeOf = ({ location, depth, start, end }) => [location, depth, start, end].join();

describe.each([1, 2, 3])('random calls, seed %i', (seed) => {
  const { trace, calls } = randomCalls(seed);
  const { whole } = trace.extent;
  const random = seededRandom(seed);
  const searches = Array.from({ length: 30 }, () => randomSearch(random, whole.from, whole.to));
  const waits = new Analysis(trace).layer(waitsLayer);
  const ask = (query, parameters, on = trace) => query.run({ trace: on, waits }, parameters);
  calls.sort(inOrder);

  test('counts and lists what brute force does', () => {
    expect(calls.some(({ resumed }) => resumed)).toBe(true);
    for (const { text, meets, isCounted } of searches) {
      const expected = calls.filter((call) => meets(call) && isCounted(call));
      const { count, matches } = ask(search, { text, limit: 50 });
      expect(count, text).toBe(expected.length);
      expect(matches.map(placeOf), text).toEqual(expected.slice(0, 50).map(placeOf));
    }
  });

  test('sorts and exports all matches, not only the first ones', () => {
    const keys = {
      start: ({ start }) => start,
      duration: ({ start, end }) => end - start,
      rank: ({ location }) => trace.definitions.locations[location].rank,
      name: ({ name }) => name,
    };
    for (const [nth, { text, meets, isCounted }] of searches.slice(0, 16).entries()) {
      const order = { by: Object.keys(keys)[nth % 4], descending: nth % 8 < 4 };
      const key = keys[order.by];
      const expected = calls
        .filter((call) => meets(call) && isCounted(call))
        .sort((a, b) => (order.descending ? -1 : 1) * ((key(a) > key(b)) - (key(a) < key(b))))
        .map(placeOf);
      expect(ask(search, { text, order, limit: 7 }).matches.map(placeOf), text).toEqual(expected.slice(0, 7));
      const all = ask(allMatches, { text, order, limit: expected.length });
      expect(Array.from({ length: all.length }, (_, row) => placeOf(matchAt(all, row))).join(' '), text).toBe(
        expected.join(' '),
      );
      expect(() => ask(allMatches, { text, order, limit: expected.length - 1 })).toThrow('narrow the search');
    }
  });

  test('numbers the matches near any time, forwards and backwards, also on corrected clocks', () => {
    const clock = {
      length: 2,
      first: Int32Array.of(0, 0, 2, 2),
      raw: Float64Array.of(1000, 9000),
      corrected: Float64Array.of(1300, 11_111),
    };
    const moved = (call) => ({
      ...call,
      start: correctedTime(clock, call.location, call.start),
      end: correctedTime(clock, call.location, call.end),
    });
    for (const { text, meets, isCounted } of searches) {
      const isCorrected = !text.includes('time') && random() < 0.5;
      const found = calls.filter((call) => meets(call) && isCounted(call));
      const expected = isCorrected ? found.map(moved).sort(inOrder) : found;
      const time = random() * whole.to;
      const before = expected.filter(({ start }) => start < time).length;
      const index = Math.max(0, before + random.below(600) - 300);
      const { first, matches } = ask(matchesNear, { text, time, index }, isCorrected ? trace.withClock(clock) : trace);
      expect(matches.map(placeOf), text).toEqual(expected.slice(first, first + matches.length).map(placeOf));
      if (index < expected.length) expect(matches[index - first], text).toBeDefined();
    }
  });

  test('lights the time of the matches, and marks it on the overview', () => {
    const cells = summaryTileWidth(trace.manifest.plans[0]);
    for (const { text, meets, hasName } of searches) {
      const level = random.below(4);
      const x = random.below(Math.ceil(whole.to / (cells << level)));
      const tile = ask(searchShares, { text, block: 0, level, x });
      const found = calls.filter(meets);
      const lit = new Uint8Array((x + 1) * (cells << level));
      for (const { location, start, end, own } of found)
        if (location === 0) for (const [from, to] of hasName ? [[start, end]] : own) lit.fill(1, from, to);
      let worst = 0;
      for (let cell = 0; cell < cells; cell++) {
        const from = (x * cells + cell) << level;
        const share = lit.subarray(from, from + (1 << level)).reduce((sum, tick) => sum + tick, 0) / (1 << level);
        worst = Math.max(worst, Math.abs((tile[cell] - 1) / 254 - share));
      }
      // Calls of no length count for a hundredth of a tick each.
      expect(worst, text).toBeLessThan(0.07);

      const marks = ask(searchMarks, { text, range: whole });
      const binOf = (time) =>
        Math.min(marks.length - 1, Math.floor((time - whole.from) * (marks.length / (whole.to - whole.from))));
      const expected = new Uint8Array(marks.length);
      for (const { start, end } of found) expected.fill(1, binOf(start), binOf(end) + 1);
      expect(marks.join(''), text).toBe(expected.join(''));
    }
  });
});

test('finds calls by the time that they waited', () => {
  for (let seed = 1; seed <= 10; seed++) {
    const { trace, calls } = randomProgram(seed);
    const analysis = new Analysis(trace);
    const { first, start, end } = analysis.layer(waitsLayer);
    const waited = ({ rank, enter, leave }) => {
      let ticks = 0;
      for (let wait = first[rank]; wait < first[rank + 1]; wait++)
        ticks += Math.max(0, Math.min(leave, end.get(wait)) - Math.max(enter, start.get(wait)));
      return ticks;
    };
    const mpi = calls.flat().filter(({ name }) => name.startsWith('MPI'));
    expect(analysis.query(search, { text: 'wait>3' }).count).toBe(mpi.filter((call) => waited(call) > 3).length);
    expect(analysis.query(search, { text: 'mpi wait=0' }).count).toBe(mpi.filter((call) => waited(call) === 0).length);
  }
});

test('a named caller has the waiting of what it calls', () => {
  const analysis = new Analysis(
    makeTrace([(r) => r.send(8, 9, 1), (r) => r.call('step', 0, 12, () => r.receive(1, 10, 0))]),
  );
  const names = (text) =>
    analysis
      .query(search, { text, limit: 9 })
      .matches.map(({ region }) => analysis.trace.definitions.regions[region].name);
  expect([names('wait>=7'), names('step wait>=7'), names('step wait>7')]).toEqual([['MPI_Recv'], ['step'], []]);
});

test('a search by name reads no steps, and one for long calls only the pages that hold them', () => {
  const trace = makeTrace([
    (r) => {
      for (let call = 0; call < 40_000; call++) r.call('f', call * 10, call * 10 + (call === 30_000 ? 9 : 2));
    },
  ]);
  const block = trace.blockOf(0);
  const decode = block.decodeSteps.bind(block);
  let pages = 0;
  block.decodeSteps = (...parameters) => {
    pages++;
    return decode(...parameters);
  };
  const count = (text) => searchQueries.searchWithoutWaits.run({ trace }, { text }).count;
  expect([count('f'), pages]).toEqual([40_000, 0]);
  expect([count('f dur>5'), pages]).toEqual([1, 1]);
});
