import { expect, test } from 'vitest';
import { criticalPathLayer } from '../../src/shared/analysis/critical-path/critical-path-layer';
import {
  costsOfWaitLayer,
  defineDelayLayers,
  delayCostsLayer,
} from '../../src/shared/analysis/delays/delay-costs-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitPatterns } from '../../src/shared/analysis/waits/waits';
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

function skewOf(ranks, seed, most) {
  const random = seededRandom(seed);
  return {
    length: ranks,
    first: Int32Array.from({ length: ranks + 1 }, (_, rank) => rank),
    raw: new Float64Array(ranks),
    corrected: Float64Array.from({ length: ranks }, () => random.below(most)),
  };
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
    const costsOf = analysis.layer(costsOfWaitLayer);
    for (const { row, ticks, indirect, passed, caused } of waits) {
      expect(costsOf(row).indirect).toBeCloseTo(indirect, 6);
      expect(costsOf(row).propagating).toBeCloseTo(passed * ticks, 6);
      expect(costsOf(row).caused).toBeCloseTo(caused, 6);
    }
    for (const { pattern, indirect, propagating } of report.patterns) {
      const own = waits.filter((wait) => waitPatterns[wait.pattern] === pattern);
      expect(indirect).toBeCloseTo(
        sumOf(own, (wait) => wait.indirect),
        5,
      );
      expect(propagating).toBeCloseTo(
        sumOf(own, (wait) => wait.passed * wait.ticks),
        5,
      );
    }
  }
});

test('neither parts, nor slabs, nor a lack of room for excesses change a cost', () => {
  for (const seed of seeds) {
    const { trace, calls } = randomProgram(seed, { steps: 60 });
    const subject = seed % 4 === 0 ? trace.withClock(skewOf(calls.length, seed, 80)) : trace;
    const costsIn = (parts, layers) => {
      const analysis = new Analysis(subject, { clockCorrection: false }, parts);
      const { causes, totals } = analysis.layer(layers.delayCostsLayer);
      const costsOf = analysis.layer(layers.costsOfWaitLayer);
      return [
        ...rowsOf(causes).flatMap(({ wait, ...cause }) => Object.values(cause)),
        ...Object.values(totals).flatMap((byPattern) => [...byPattern]),
        ...rowsOf(analysis.layer(waitsLayer)).flatMap(({ row }) => Object.values(costsOf(row))),
      ];
    };
    const whole = costsIn(1, { delayCostsLayer, costsOfWaitLayer });
    const limits = {
      waitsPerSlab: 1 + (seed % 11),
      pagesAtOnce: [0, 0.1, 0.4, 1, 4][seed % 5],
      mostExcesses: [0, 5, Infinity][seed % 3],
    };
    const cut = costsIn(1 + (seed % 7), defineDelayLayers(limits));
    expect(cut).toHaveLength(whole.length);
    expect(
      cut.filter((value, at) => !(Math.abs(value - whole[at]) < 1e-7)),
      `seed ${seed}`,
    ).toEqual([]);
  }
});

test('skewed clocks make no loop, no gap, no negative time and no lost cost', () => {
  for (const seed of seeds) {
    const { trace, calls } = randomProgram(seed);
    const skew = skewOf(calls.length, seed, seed % 2 ? 6 : 80);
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
