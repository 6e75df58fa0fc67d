import { expect, test } from 'vitest';
import { criticalPathLayer } from '../../src/shared/analysis/critical-path/critical-path-layer';
import { delayCostsLayer, findDelayCosts, prepareDelayCosts } from '../../src/shared/analysis/delays/delay-costs-layer';
import { intervalNeeds } from '../../src/shared/analysis/delays/intervals';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { sumOf } from '../../src/shared/base/lists';
import { criticalPathProfile } from '../../src/shared/query/causes/critical-path-profile';
import { delayCosts } from '../../src/shared/query/causes/delay-costs';
import { whyWait } from '../../src/shared/query/causes/why-wait';
import { seededRandom } from '../support/random';
import { randomProgram } from '../support/random-program';
import { bruteForce } from './brute-force';
import { rowsOf } from './rows';

const seeds = Array.from({ length: 80 }, (_, seed) => seed);

function analysed(seed) {
  const program = randomProgram(seed, { steps: 60 });
  const analysis = new Analysis(program.trace, { clockCorrection: false });
  return { program, analysis, expected: bruteForce(program, analysis.layer(waitsLayer)) };
}

const accountedFor = ({ causes, unattributed }) =>
  sumOf(causes, (cause) => cause.shortTerm + cause.longTerm) + unattributed;

test('the critical path is unbroken, free of waiting, and the one that brute force finds', () => {
  for (const seed of seeds) {
    const { analysis, expected } = analysed(seed);
    const pieces = rowsOf(analysis.layer(criticalPathLayer));
    expect(pieces.slice(1).map(({ start }) => start)).toEqual(pieces.slice(0, -1).map(({ end }) => end));
    const ticks = pieces.flatMap(({ location, start, end }) =>
      Array.from({ length: end - start }, (_, tick) => ({ time: start + tick, rank: location })),
    );
    expect(ticks.filter(({ rank, time }) => expected.waitAt(rank, time))).toEqual([]);
    const path = expected.path();
    expect(path, `seed ${seed}`).toMatchObject(ticks);
    for (const { name, exclusive } of analysis.query(criticalPathProfile, {}).regions)
      expect(exclusive).toBe(path.filter((tick) => tick.name === name).length);
  }
});

test('performance impacts add up to the length of the path after start-up, on every rank', () => {
  for (const seed of seeds) {
    const { analysis, program } = analysed(seed);
    const { regions } = analysis.query(criticalPathProfile, {});
    const { calls } = program;
    const length = Math.max(...calls.map((list) => list.at(-1).enter)) - Math.min(...calls.map(([init]) => init.leave));
    expect(sumOf(regions, ({ impact }) => impact)).toBeCloseTo(calls.length * length, 6);
  }
});

test('delay costs add up to the waiting they explain, and equal brute force', () => {
  for (const seed of seeds) {
    const { analysis, expected } = analysed(seed);
    const { short, long, unattributed, waits } = expected.costs();
    const report = analysis.query(delayCosts, {});
    expect(report.explained).toBe(sumOf(waits, ({ ticks }) => ticks));
    expect(accountedFor(report)).toBeCloseTo(report.explained, 6);
    expect(report.unattributed, `seed ${seed}`).toBeCloseTo(unattributed, 6);
    expect(report.causes).toHaveLength(short.size);
    for (const { rank, region, shortTerm, longTerm } of report.causes) {
      expect(shortTerm, `seed ${seed}`).toBeCloseTo(short.get(`${rank} ${region}`), 6);
      expect(longTerm, `seed ${seed}`).toBeCloseTo(long.get(`${rank} ${region}`), 6);
    }
    const costs = analysis.layer(delayCostsLayer);
    for (const { row, ticks, indirect, passed, caused } of waits) {
      expect(costs.indirectShare[row]).toBeCloseTo(indirect / ticks, 5);
      expect(costs.propagatingShare[row]).toBeCloseTo(passed, 5);
      expect(costs.caused[row]).toBeCloseTo(caused, 3);
    }
  }
});

test('neither cutting the run into slabs nor a lack of room for excesses changes a cost', () => {
  for (const seed of seeds) {
    const { analysis } = analysed(seed);
    const cuts = Array.from({ length: 30 }, (_, slab) => (30 - slab) * (7 + (seed % 11)));
    const cut = analysis.query(
      {
        needs: intervalNeeds,
        run: (input) => findDelayCosts(input, prepareDelayCosts(input, [...cuts, -Infinity], seed % 2 ? 0 : undefined)),
      },
      {},
    );
    const listed = ({ causes }) =>
      rowsOf(causes)
        .map(({ location, path, shortTerm, longTerm }) => [
          location,
          path,
          Math.fround(shortTerm),
          Math.fround(longTerm),
        ])
        .sort();
    expect(listed(cut)).toEqual(listed(analysis.layer(delayCostsLayer)));
  }
});

test('skewed clocks make no loop, no gap, no negative time and no lost cost', () => {
  for (const seed of seeds) {
    const { trace, calls } = randomProgram(seed);
    const random = seededRandom(seed);
    const skew = {
      length: calls.length,
      first: Int32Array.from({ length: calls.length + 1 }, (_, rank) => rank),
      raw: new Float64Array(calls.length),
      corrected: Float64Array.from(calls, () => random.below(seed % 2 ? 6 : 80)),
    };
    const analysis = new Analysis(trace.withClock(skew), { clockCorrection: false });
    const pieces = rowsOf(analysis.layer(criticalPathLayer));
    expect(pieces.filter(({ start, end, row }) => start >= end || (row > 0 && start !== pieces[row - 1].end))).toEqual(
      [],
    );
    const report = analysis.query(delayCosts, {});
    expect(report.causes.filter(({ shortTerm, longTerm }) => !(shortTerm >= 0 && longTerm >= 0))).toEqual([]);
    expect(accountedFor(report), `seed ${seed}`).toBeCloseTo(report.explained, 6);
    for (const { row } of rowsOf(analysis.layer(waitsLayer)).slice(0, 5)) {
      const { waits } = analysis.query(whyWait, { wait: row });
      expect(new Set(waits.map(({ wait }) => wait)).size).toBe(waits.length);
    }
  }
});
