import { deepStrictEqual } from 'node:assert';
import { describe, expect, test } from 'vitest';
import { callIntervalsLayer } from '../../src/shared/analysis/iterations/call-intervals-layer';
import { iterationsLayer } from '../../src/shared/analysis/iterations/iterations-layer';
import { iterationSummaryLayer } from '../../src/shared/analysis/iterations/summary-layer';
import { partsOf } from '../../src/shared/analysis/parts';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { delaysLayer } from '../../src/shared/analysis/waves/delays-layer';
import { drawSample, joinSample, planSample } from '../../src/shared/analysis/waves/interval-sample';
import { partnersLayer } from '../../src/shared/analysis/waves/partners-layer';
import { wavesLayer } from '../../src/shared/analysis/waves/waves-layer';
import { openTrace } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { randomProgram } from '../support/random-program';
import { recorded, sharedIsMissing } from '../support/shared-files';
import { chain, halo, MS, oneWay, ring, torus } from './halo';

function resultsOf(trace, options, parts) {
  const analysis = new Analysis(trace, options, parts);
  const { groups, sites, siteOfCall, groupOfCall } = analysis.layer(callIntervalsLayer);
  const iterations = analysis.layer(iterationsLayer);
  return {
    intervals: { groups, sites, siteOfCall: siteOfCall.slice(), groupOfCall: groupOfCall.slice() },
    iterations: { ...iterations, boundaries: iterations.boundaries.slice() },
    summary: analysis.layer(iterationSummaryLayer),
    partners: analysis.layer(partnersLayer),
    waves: analysis.layer(wavesLayer),
  };
}

function sameInAnyParts(trace, options = {}) {
  const whole = resultsOf(trace, options, 1);
  for (const parts of [3, trace.definitions.processes.length + 1])
    deepStrictEqual(resultsOf(trace, options, parts), whole);
  return whole.waves;
}

describe('the number of parts changes nothing', () => {
  test('in exchanges with noise, delays, polls, collectives and an ideal network', () => {
    let waves = 0;
    for (let seed = 0; seed < 15; seed++) {
      const { below } = seededRandom(seed);
      const trace = halo({
        ranks: 12,
        iterations: 40,
        pattern: [chain(1), ring, oneWay, torus(4), chain(1, 2)][seed % 5],
        work: (_rank, iteration) => 9 + (seed % 3) * below(3) + (seed % 7 === 0 && iteration % 4 === 0 ? 100 : 0),
        transfer: seed % 4 ? 1 : 0,
        delays: Array.from({ length: 4 }, () => [below(12), below(40), 20 + below(60)]),
        reducesAfter: (iteration) => seed % 2 === 1 && iteration % 7 === 6,
        polls: (rank) => seed % 6 === 0 && rank % 3 === 0,
      });
      waves += sameInAnyParts(trace).waves.length;
    }
    expect(waves).toBeGreaterThan(15);
  });

  test('in random programs', () => {
    let delays = 0;
    for (let seed = 0; seed < 10; seed++) {
      const { trace } = randomProgram(seed, { steps: 100 });
      const options = { iterationSeconds: trace.seconds(10), delayThreshold: trace.seconds(4) };
      delays += sameInAnyParts(trace, options).disturbanceCount;
    }
    expect(delays).toBeGreaterThan(10);
  });

  test.skipIf(sharedIsMissing).each(['scorep-j-sweep', 'scorep-l-hybrid', 'scorep-lammps'])('in %s', async (name) => {
    expect(sameInAnyParts(await openTrace(recorded(name))).unavailable).toBeNull();
  });
});

test('parts draw one evenly spread sample of more intervals than it holds', () => {
  const [ranks, each] = [7, 20_000];
  const { trace } = randomProgram(1, { ranks });
  const first = Int32Array.from({ length: ranks + 1 }, (_, rank) => rank);
  const columnOf = (Type, valueAt) => ({
    allocate: (rows) => new Type(rows),
    copy(from, to, into) {
      for (let row = from; row < to; row++) into[row - from] = valueAt(row);
    },
  });
  const intervals = {
    groups: { length: ranks, first, count: Array(ranks).fill(each), opens: Array(ranks).fill(0) },
    groupOfCall: columnOf(Int32Array, (call) => Math.floor(call / each)),
    lengthOfCall: columnOf(Float64Array, (call) => call + 1),
  };
  const plan = planSample(intervals, 1, new Int32Array(ranks));
  const calls = { first: first.map((rank) => rank * each) };
  const { values } = joinSample(
    plan,
    partsOf(trace, 3).map((part) => drawSample({ calls }, intervals, plan, part)),
  );
  expect(values.length).toBeLessThan(ranks * each);
  expect(values.every((value, index) => value === Math.ceil(((index + 1) * ranks * each) / values.length))).toBe(true);
});

test('waits are followed only from a delay to the next collective of all ranks', () => {
  const delays = [
    [3, 2, 50],
    [1, 8, 20],
    [5, 22, 50],
  ];
  const trace = halo({ delays, reducesAfter: (iteration) => iteration % 10 === 9 && iteration < 20 });
  const { spans } = new Analysis(trace).layer(delaysLayer);
  expect([...spans.from].map((time) => Math.round(time / (10 * MS)))).toEqual([7, 34]);
  expect([...spans.to]).toEqual([170 * MS, Infinity]);
});
