import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ArrivalQueues, storeArrivals } from '../../src/shared/analysis/clocks/arrivals';
import { clockLayer } from '../../src/shared/analysis/clocks/clock-layer';
import { HappenedBefore } from '../../src/shared/analysis/clocks/happened-before';
import { ForwardPass } from '../../src/shared/analysis/clocks/logical-clock';
import { unchangedClocks } from '../../src/shared/analysis/clocks/offsets';
import { matchedLayer } from '../../src/shared/analysis/matching/matched-layer';
import { partsOf } from '../../src/shared/analysis/parts';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { memoryStorage } from '../../src/shared/index/stored-rows';
import { correctedExtent } from '../../src/shared/query/timeline/clocks';
import { correctedTime } from '../../src/shared/trace/clock-map';
import { makeTrace } from '../support/made-trace';
import { inScratchFolder, openTrace, writeOtf2 } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { sharedIsMissing } from '../support/shared-files';
import { skewClocks } from '../support/skew-clocks';

const [US, MS] = [1e3, 1e6];
const traceOf = (ranks) => makeTrace(ranks, { ticksPerSecond: 1e9 });
const clocksOf = (ranks) => new Analysis(traceOf(ranks)).layer(clockLayer);

/** Plays steps in true time, and records them on clocks that read `clockOf(rank, time)`. */
function record(ranks, clockOf, play) {
  const now = new Array(ranks).fill(0);
  const steps = now.map(() => []);
  const links = [];
  const at = (rank, time) => Math.round(clockOf(rank, time));
  play({
    work(rank, ticks) {
      now[rank] += ticks;
    },
    message(from, to, latency = 2 * US) {
      const end = Math.max(now[to], now[from] + latency) + 100;
      const [sent, posted, received] = [at(from, now[from]), at(to, now[to]), at(to, end)];
      steps[from].push((r) => r.send(sent, sent, to));
      steps[to].push((r) => r.receive(posted, received, from));
      links.push([from, sent, to, received]);
      now[from] += 100;
      now[to] = end + 100;
    },
    collective(operation, root = -1) {
      const end = Math.max(...now) + 5 * US;
      const enters = now.map((time, rank) => at(rank, time));
      for (const to of now.keys()) {
        steps[to].push((r) => r.collective(operation, enters[to], at(to, end), { root }));
        for (const from of now.keys()) {
          const linked = { bcast: from === root, reduce: to === root, scan: from < to }[operation] ?? true;
          if (linked) links.push([from, enters[from], to, at(to, end)]);
        }
      }
      now.fill(end + 100);
    },
  });
  const trace = traceOf(steps.map((list) => (r) => list.map((step) => step(r))));
  const clocks = new Analysis(trace).layer(clockLayer);
  const corrected = (rank, time) => correctedTime(clocks.map, rank, time);
  const backwards = links.filter(([from, sent, to, received]) => corrected(to, received) < corrected(from, sent));
  /** The most that two corrected clocks differ by at a true time. */
  const error = (time) => {
    const readings = now.map((_, rank) => corrected(rank, at(rank, time)));
    return Math.max(...readings) - Math.min(...readings);
  };
  return { trace, links, clocks, backwards, error, end: Math.max(...now) };
}

const rounds = (count, ranks, communicate) => (run) => {
  const random = seededRandom(1);
  for (let round = 0; round < count; round++) {
    for (let rank = 0; rank < ranks; rank++) run.work(rank, 10 * MS + random.below(MS));
    communicate(run);
  }
};
const oneWay = (run) => [0, 1, 2].map((rank) => run.message(rank, rank + 1));
const bothWays = (run) => [oneWay(run), [2, 1, 0].map((rank) => run.message(rank + 1, rank))];

function onWobblingClocks(seed) {
  const random = seededRandom(seed);
  const ranks = 2 + random.below(5);
  const size = 10 ** (3 + random.below(5));
  const wobble = Array.from({ length: ranks }, () => [random() * size, random() * size, 2 + 50 * random()]);
  return record(
    ranks,
    (rank, time) => time + wobble[rank][0] + wobble[rank][1] * Math.sin(time / size / wobble[rank][2]),
    (run) => {
      for (let step = 0; step < 80; step++) {
        const [rank, choice] = [random.below(ranks), random.below(20)];
        run.work(rank, random.below(4) === 0 ? random.below(20 * size) : 0);
        if (choice < 4) run.collective(['barrier', 'bcast', 'reduce', 'scan'][choice], choice % 3 ? rank : -1);
        else run.message(rank, (rank + 1 + random.below(ranks - 1)) % ranks, random.below(3 * US));
      }
    },
  );
}

describe('in parts', () => {
  test('the check counts every arrival that precedes one of its sources', () => {
    for (let seed = 0; seed < 40; seed++) {
      const { trace, links } = onWobblingClocks(seed);
      const early = links.filter(([, sent, , received]) => sent > received);
      expect(new Analysis(trace, {}, 3).layer(clockLayer).violations, `seed ${seed}`).toMatchObject({
        count: new Set(early.map(([, , to, received]) => `${to} ${received}`)).size,
        worst: Math.max(0, ...early.map(([, sent, , received]) => sent - received)),
      });
    }
  });

  test('the correction is the same as in one', () => {
    for (let seed = 0; seed < 40; seed++) {
      const { trace, clocks } = onWobblingClocks(seed);
      expect(new Analysis(trace, {}, 3).layer(clockLayer), `seed ${seed}`).toEqual(clocks);
    }
  });

  test('the forward pass finds the same jumps in many spans of time as in one', () => {
    for (let seed = 0; seed < 40; seed++) {
      const { trace } = onWobblingClocks(seed);
      const relation = new HappenedBefore(trace, new Analysis(trace).layer(matchedLayer));
      const arrivals = storeArrivals(relation, partsOf(trace, 1)[0], memoryStorage);
      const lines = unchangedClocks(trace.definitions.processes.length);
      const jumpsIn = (spans) =>
        new ForwardPass(relation, new ArrivalQueues(arrivals, memoryStorage), lines, US).sweep(
          trace.extent.whole,
          spans,
        );
      expect(jumpsIn(17), `seed ${seed}`).toEqual(jumpsIn(1));
    }
  });

  test.skipIf(sharedIsMissing)('nodes whose clocks are off, drift and wobble are brought together', () =>
    inScratchFolder(async (folder) => {
      const [right, skewed] = [join(folder, 'right'), join(folder, 'skewed')];
      // A rank has more arrivals than one batch holds.
      writeOtf2(right, '--ranks 50 --iterations 600 --kernels 1 --distance 4 --allreduce 100');
      const ahead = skewClocks(right, skewed);
      const { offsets, jumps, remaining } = new Analysis(await openTrace(skewed), {}, 3).layer(clockLayer);
      const errors = ahead.map((seconds, rank) => seconds * 1e9 + offsets[rank]);
      expect(Math.max(...ahead) - Math.min(...ahead)).toBeGreaterThan(0.001);
      expect(Math.max(...errors) - Math.min(...errors)).toBeLessThan(20 * US);
      expect(jumps.count).toBeGreaterThan(0);
      expect(remaining.count).toBe(0);
    }),
  );
});

describe('the controlled logical clock', () => {
  test('moves a receive behind its send, ramps up before it and decays after it', () => {
    const { map, jumps } = clocksOf([
      (r) => r.send(2009 * US, 2009 * US, 1),
      (r) => [r.call('f', 0, 1500 * US), r.receive(1900 * US, 2000 * US, 0), r.call('f', 2500 * US, 3000 * US)],
    ]);
    expect([500, 1500, 2000, 3000].map((time) => correctedTime(map, 1, time * US) / US)).toEqual([
      500, 1505, 2010, 3009.99,
    ]);
    expect(correctedTime(map, 0, 2009 * US)).toBe(2009 * US);
    expect(jumps).toEqual({ count: 1, largest: 10 * US });
  });

  test('bends the ramp at a send that would overtake its receive', () => {
    const { map } = clocksOf([
      (r) => [r.receive(0, 1803 * US, 1), r.send(2009 * US, 2009 * US, 1)],
      (r) => [r.send(1800 * US, 1800 * US, 0), r.receive(1900 * US, 2000 * US, 0)],
    ]);
    expect([1800, 1900].map((time) => correctedTime(map, 1, time * US) / US)).toEqual([1802, 1906]);
  });

  test('does not let messages quicker than its latency push clocks ahead', () => {
    const { clocks, backwards } = record(
      2,
      (rank, time) => time - rank * 3 * US,
      (run) => Array.from({ length: 2000 }, (_, turn) => run.message(turn % 2, 1 - (turn % 2), 50)),
    );
    expect(backwards).toEqual([]);
    expect(Math.max(...clocks.offsets)).toBeLessThan(5 * US);
  });

  test('keeps the threads of a process in step', () => {
    const { map } = clocksOf([
      (r) => r.send(9 * MS, 9 * MS, 1),
      [(r) => r.call('f', 0, 8 * MS), (r) => r.receive(MS, 2 * MS, 0)],
    ]);
    expect(correctedTime(map, 1, 2 * MS)).toBe(correctedTime(map, 2, 2 * MS));
    expect(correctedTime(map, 1, 2 * MS)).toBeGreaterThanOrEqual(9 * MS);
  });

  test('reports links that no clock can satisfy', () => {
    const crossed = (peer) => (r) => [r.receive(0, 10 * US, peer), r.send(20 * US, 20 * US, peer)];
    expect(clocksOf([crossed(1), crossed(0)]).remaining.count).toBeGreaterThan(0);
  });

  test('leaves nothing running backwards in random programs on wobbling clocks', () => {
    for (let seed = 0; seed < 150; seed++) {
      const { clocks, backwards } = onWobblingClocks(seed);
      expect(backwards, `seed ${seed}`).toEqual([]);
      expect(clocks.remaining.count).toBe(0);
      const { first, raw, corrected } = clocks.map ?? { first: [] };
      for (let location = 0; location + 1 < first.length; location++)
        for (let knot = first[location] + 1; knot < first[location + 1]; knot++)
          expect(raw[knot] > raw[knot - 1] && corrected[knot] > corrected[knot - 1], `seed ${seed}`).toBe(true);
    }
  });
});

describe('offsets and drift', () => {
  const offset = (rank, time) => time - [0, 40, 7, 23][rank] * MS;
  const drifting = (rank, time) => offset(rank, time) + [0, 3e-4, -2e-4, 1e-4][rank] * time;

  test('consistent clocks are left alone', () => {
    expect(record(4, (_, time) => time, rounds(20, 4, bothWays)).clocks.map).toBeNull();
  });

  test.each([
    ['offsets from messages', offset, bothWays],
    ['offsets from collectives alone', offset, (run) => run.collective('allreduce')],
    ['drift from messages', drifting, bothWays],
    ['drift from collectives alone', drifting, (run) => run.collective('barrier')],
    ['drift from rooted collectives', drifting, (run) => [run.collective('bcast', 2), run.collective('reduce', 2)]],
  ])('%s', (_, clockOf, communicate) => {
    const { backwards, error, end, clocks } = record(4, clockOf, rounds(200, 4, communicate));
    expect(backwards).toEqual([]);
    expect(Math.max(error(0), error(end / 2), error(end))).toBeLessThan(20 * US);
    expect(clocks.map.length).toBeLessThan(100);
  });

  test('one-way traffic moves only the clocks that it must', () => {
    const { clocks } = record(4, (rank, time) => time - (rank === 2 ? 5 * MS : 0), rounds(50, 4, oneWay));
    expect([...clocks.offsets].map((ticks) => Math.round(ticks / (0.1 * MS)))).toEqual([0, 0, 50, 0]);
  });

  test('a rank that always waits is not taken for one with a slow clock', () => {
    const exchange = (run) => [run.work(0, 20 * MS), run.message(1, 0), run.message(0, 1)];
    const { error } = record(2, offset, rounds(20, 2, exchange));
    expect(error(0)).toBeLessThan(20 * US);
  });

  test('violations of microseconds move nothing by more than those', () => {
    const { clocks, backwards } = record(4, (rank, time) => time - (rank === 2 ? 6 * US : 0), rounds(50, 4, bothWays));
    expect(backwards).toEqual([]);
    expect(Math.max(...clocks.offsets)).toBeLessThan(6 * US);
  });
});

test('a rank that starts late does not cut the opening view when clocks are corrected', () => {
  const trace = makeTrace(
    [
      (r) => [r.call('f', 0, 60 * MS), r.send(60 * MS, 61 * MS, 1), r.call('f', 61 * MS, 100 * MS)],
      (r) => [r.receive(50 * MS, 60 * MS - US, 0), r.call('f', 60 * MS, 100 * MS)],
    ],
    { ticksPerSecond: 1e9 },
  );
  expect(new Analysis(trace).query(correctedExtent, {}).main.from).toBe(0);
});

test('collectives show a wrong clock also where the tracer records no sizes', () => {
  const rank = (offset) => (r) => {
    for (let time = offset; time < offset + 100 * MS; time += 10 * MS)
      r.collective('allreduce', time, time + 5 * US, { sent: 0, received: 0 });
  };
  expect(clocksOf([rank(0), rank(2 * MS)])).toMatchObject({ violations: { count: 10 }, remaining: { count: 0 } });
});

test.each([
  [49, true],
  [51, false],
])('an inferred message that arrives %i ms early in a run of 1 s moves a clock: %s', (early, moves) => {
  // Recorded messages in both directions, before and after it, show that the clocks agree.
  const rank = (peer) => (r) => {
    const exchange = (time) => [r.send(time, time + US, peer, 1), r.receive(time + US, time + 2 * US, peer, 1)];
    for (let time = 0; time < 400 * MS; time += 50 * MS) exchange(time);
    if (peer === 0) r.send((500 + early) * MS, (500 + early) * MS, 0);
    else {
      r.irecv(450 * MS, 450 * MS, 1);
      r.call('MPI_Wait', 450 * MS, 500 * MS);
    }
    for (let time = 600 * MS; time <= 1000 * MS; time += 50 * MS) exchange(time);
  };
  const { map, remaining } = clocksOf([rank(1), rank(0)]);
  expect([map !== null, remaining.count]).toEqual([moves, moves ? 0 : 1]);
});
