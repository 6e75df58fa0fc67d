import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { sumOf } from '../../src/shared/base/lists';
import { rangeOfBuckets } from '../../src/shared/query/buckets';
import { activity } from '../../src/shared/query/profile/activity';
import { callPaths } from '../../src/shared/query/profile/call-paths';
import { callsOf } from '../../src/shared/query/profile/calls-of';
import { functionSummary, summaryName } from '../../src/shared/query/profile/function-summary';
import { histogram } from '../../src/shared/query/profile/histogram';
import { longestCall } from '../../src/shared/query/profile/longest-call';
import { groupTimes, rankSummary } from '../../src/shared/query/profile/rank-summary';
import { NONE } from '../../src/shared/trace/definitions';
import { groupOf, groups } from '../../src/shared/view/palette';
import { makeTrace } from '../support/made-trace';
import { overlap, randomRun, randomScopes } from './random-run';

describe.each([1, 2])('against brute force, seed %i', (seed) => {
  const { trace, calls, slices, regionOf } = randomRun(seed);
  const analysis = new Analysis(trace);
  const { regions } = trace.definitions;
  const regionByName = new Map(regions.map((region) => [region.name, region]));
  const cases = randomScopes(seed, trace).map(({ scope, shows, holds }, index) => {
    const hidden = [[], ['f0'], ['f11', 'f10', 'f9', 'f8', 'f7']][index % 3];
    return {
      scope: { ...scope, hidden },
      shows,
      running: calls.filter((call) => shows(call.rank) && call.from < scope.range?.from && call.to > scope.range.from),
      begun: calls.filter((call) => shows(call.rank) && holds(call.from)),
      inside: slices.filter((slice) => shows(slice.rank) && overlap(slice, scope.range) > 0),
      time: (chosen) => sumOf(chosen, (slice) => overlap(slice, scope.range)),
    };
  });
  const inSeries = (series, column, name) =>
    series[column].region === NONE
      ? series[column].group === groupOf(regionByName.get(name)) && !series.some((own) => own.region === regionOf(name))
      : regions[series[column].region].name === name;

  test.each(['function', 'group'])('the summary by %s', (by) => {
    for (const { scope, begun, running, inside, time } of cases) {
      const keyOf = (name) => (scope.hidden.includes(name) ? null : summaryName(regionByName.get(name), by));
      const expected = [...new Set(regions.map(({ name }) => keyOf(name)))]
        .map((key) => ({
          key,
          calls: begun.filter((call) => keyOf(call.name) === key).length,
          earlierCalls: running.filter((call) => keyOf(call.name) === key).length,
          exclusive: time(inside.filter((slice) => keyOf(slice.name) === key)),
          inclusive: time(inside.filter((slice) => slice.stack.some((name) => keyOf(name) === key))),
        }))
        .filter(({ key, calls, inclusive }) => key && calls + inclusive > 0)
        .map((row) => ({
          ...row,
          perCall: row.inclusive / (row.calls + row.earlierCalls),
        }));
      const found = analysis
        .query(functionSummary, { ...scope, by })
        .map(({ region, ...row }) => ({ ...row, key: summaryName(regions[region], by) }));
      expect(new Set(found)).toEqual(new Set(expected));
    }
  });

  test.each([false, true])('the call tree, bottom up: %s', (bottomUp) => {
    for (const { scope, begun, inside } of cases) {
      const expected = {};
      const add = (stack, column, amount, toCallers) => {
        const ordered = bottomUp ? stack.toReversed() : stack;
        for (let depth = 1; depth <= ordered.length; depth++) {
          const key = `/${ordered.slice(0, depth).join('/')}`;
          expected[key] ??= { calls: 0, inclusive: 0, exclusive: 0 };
          if (toCallers || depth === ordered.length) expected[key][column] += amount;
        }
      };
      for (const call of begun) add(call.stack, 'calls', 1, bottomUp);
      for (const slice of inside) {
        add(slice.stack, 'inclusive', overlap(slice, scope.range), true);
        add(slice.stack, 'exclusive', overlap(slice, scope.range), false);
      }
      const { nodes, omitted } = analysis.query(callPaths, { ...scope, bottomUp });
      const [keys, found] = [[''], {}];
      for (let node = 1; node < nodes.length; node++) {
        keys.push(`${keys[nodes.parent[node]]}/${regions[nodes.region[node]].name}`);
        found[keys[node]] = {
          calls: nodes.calls[node],
          inclusive: nodes.inclusive[node],
          exclusive: nodes.exclusive[node],
        };
      }
      expect({ found, omitted }).toEqual({ found: expected, omitted: 0 });
    }
  });

  test('a call tree past its limit keeps the largest paths, and counts the rest', () => {
    const all = analysis.query(callPaths, {}).nodes;
    const { nodes, omitted } = analysis.query(callPaths, { most: 30 });
    expect(nodes.length).toBeLessThanOrEqual(30);
    expect(nodes.length).toBeGreaterThan(25);
    expect(nodes.length + omitted).toBe(all.length);
    expect(nodes.inclusive.toSorted()).toEqual(all.inclusive.toSorted().slice(omitted));
  });

  test('the rank summary and the system tree', () => {
    for (const { scope, shows, inside, time } of cases) {
      const shown = inside.filter(({ name }) => !scope.hidden.includes(name));
      const { series, ranks, seconds, clusters } = analysis.query(rankSummary, { ...scope, clusters: 2 });
      expect(ranks).toEqual([0, 1, 2].filter(shows));
      expect([...seconds]).toEqual(
        ranks.flatMap((rank) =>
          series.map((_, column) =>
            time(shown.filter((own) => own.rank === rank && inSeries(series, column, own.name))),
          ),
        ),
      );
      expect(sumOf([...seconds], Number)).toBe(time(shown));
      expect(clusters.flat().sort()).toEqual([...ranks.keys()]);
      expect([...analysis.query(groupTimes, scope)]).toEqual(
        [0, 1, 2, 3].flatMap((location) =>
          groups.map((group) =>
            time(shown.filter((own) => own.location === location && groupOf(regionByName.get(own.name)) === group)),
          ),
        ),
      );
    }
  });

  test('activity over time', () => {
    for (const { scope, shows } of cases) {
      const { series, buckets, active } = analysis.query(activity, { ...scope, buckets: 6 });
      expect(rangeOfBuckets(buckets).from).toBeLessThanOrEqual(scope.range.from);
      expect(rangeOfBuckets(buckets).to).toBeGreaterThanOrEqual(scope.range.to);
      const columns = new Map(
        regions.map(({ name }) => [name, series.findIndex((_, at) => inSeries(series, at, name))]),
      );
      const expected = new Float64Array(active.length);
      for (const slice of slices.filter(({ rank, name }) => shows(rank) && !scope.hidden.includes(name)))
        for (let bucket = 0; bucket < buckets.count; bucket++)
          expected[bucket * series.length + columns.get(slice.name)] += overlap(
            slice,
            rangeOfBuckets(buckets, bucket, bucket + 1),
          );
      expect(active).toEqual(expected.map((ticks) => ticks / buckets.width));
    }
  });

  test.each(['f0', 'f5'])('the histogram of %s', (name) => {
    for (const { scope, begun } of cases) {
      const own = begun.filter((call) => call.name === name).map((call) => ({ ...call, ticks: call.to - call.from }));
      const found = analysis.query(histogram, { ...scope, region: regionOf(name), bins: 7 });
      const { rows, edges, counts, examples } = found;
      expect(found.calls).toBe(own.length);
      if (own.length === 0) continue;
      const lengths = own.map((call) => call.ticks);
      expect([edges[0], found.mean, edges.at(-1)]).toEqual([
        Math.min(...lengths),
        sumOf(lengths, Number) / own.length,
        Math.max(...lengths),
      ]);
      const cells = rows.flatMap(([rank]) =>
        edges
          .slice(1)
          .map((edge, bin) =>
            own.filter(
              (call) =>
                call.rank === rank && call.ticks >= edges[bin] && (call.ticks < edge || bin === edges.length - 2),
            ),
          ),
      );
      expect([...counts]).toEqual(cells.map((cell) => cell.length));
      expect([...examples.to.map((to, cell) => to - examples.from[cell])]).toEqual(
        cells.map((cell) => Math.max(0, ...cell.map((call) => call.ticks))),
      );
    }
  });

  test('of a function with too many calls, only those of a small range are found', () => {
    const region = regionOf('omp_set_lock');
    const all = calls.filter((call) => call.name === 'omp_set_lock');
    const range = { from: 30_000, to: 31_000 };
    const { length, start, ticks } = callsOf(trace, region, { range, ranks: [0] }, all.length / 2);
    const spans = (list) =>
      list
        .filter(({ from }) => from >= range.from && from < range.to)
        .map(({ from, to }) => `${from} ${to}`)
        .sort();
    const found = Array.from({ length }, (_, row) => ({ from: start[row], to: start[row] + ticks[row] }));
    expect(spans(found)).not.toEqual([]);
    expect(spans(found)).toEqual(spans(all.filter((call) => call.rank === 0)));
    expect(() => callsOf(trace, region, {}, all.length / 2)).toThrow(/Zoom in/);
  });

  test.each(['f0', 'f5'])('the longest call of %s', (name) => {
    for (const { scope, shows } of randomScopes(seed, trace, 40)) {
      const own = calls.filter((call) => call.name === name && shows(call.rank));
      const found = analysis.query(longestCall, { ...scope, region: regionOf(name) });
      expect(found ? overlap(found, scope.range) : 0).toBe(
        Math.max(0, ...own.map((call) => overlap(call, scope.range))),
      );
      if (found)
        expect(own.map(({ location, from, to, stack }) => `${[location, from, to, stack.length]}`)).toContain(
          `${[found.location, found.from, found.to, found.depth]}`,
        );
    }
  });
});

test('the longest call is found where it spans many pages', () => {
  const trace = makeTrace([
    (r) =>
      r.call('main', 0, 50_000, () => {
        r.call('solve', 1, 40_000, () => {
          for (let time = 2; time < 39_000; time += 4) r.call('step', time, time + 2);
        });
        r.call('solve', 41_000, 42_000);
      }),
  ]);
  for (const range of [undefined, { from: 20_000, to: 20_010 }, { from: 38_000, to: 45_000 }])
    expect(new Analysis(trace).query(longestCall, { region: 1, range })).toEqual({
      location: 0,
      from: 1,
      to: 40_000,
      depth: 2,
    });
});

test('one straggler among many ranks gets its own cluster, and its function a name', () => {
  const trace = makeTrace(
    Array.from({ length: 400 }, (_, rank) => (r) => {
      const busy = (rank % 2 ? 500 : 800) + (rank % 5);
      r.call('work', 0, busy);
      r.call(rank === 123 ? 'delay' : 'MPI_Comm_rank', busy, 1000);
    }),
  );
  const { clusters, series } = new Analysis(trace).query(rankSummary, { clusters: 8 });
  expect(clusters.map((rows) => rows.length)).toEqual([200, 199, 1]);
  expect(clusters[2]).toEqual([123]);
  expect(series.map(({ region }) => trace.definitions.regions[region].name)).toContain('delay');
});

test('1 tick of work and 9 of waiting are 90% waiting at every zoom', () => {
  const rounds = (each) => (r) => {
    for (let time = 0; time < 30_000; time += 10) each(r, time);
  };
  const trace = makeTrace([
    rounds((r, time) => {
      r.call('work', time, time + 1);
      r.receive(time + 1, time + 10, 1);
    }),
    rounds((r, time) => r.send(time + 10, time + 10, 0)),
  ]);
  const analysis = new Analysis(trace);
  for (const to of [100, 2000, 20_000]) {
    const { waiting } = analysis.query(activity, { range: { from: 0, to }, ranks: [0], buckets: 10 });
    for (const share of waiting) expect(share).toBeCloseTo(0.9, 2);
  }
});

test('a histogram leaves out a call that never finished, and says so', () => {
  const trace = makeTrace([
    (r) => {
      r.call('work', 0, 5);
      r.builder.at(6).enter(r.regionOf('work'));
      r.builder.at(9);
    },
  ]);
  expect(new Analysis(trace).query(histogram, { region: 0, bins: 10 })).toMatchObject({
    calls: 1,
    leftOut: 1,
    edges: [5, 5],
  });
});
