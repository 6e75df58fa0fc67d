import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { FRAMES, Recorder } from '../../src/shared/models/oscillator/recording';
import { influencesOf } from '../../src/shared/models/oscillator/topology';
import { modelThisRun, oscillate } from '../../src/shared/query/models/oscillator';
import { example } from '../support/command';
import { openTrace } from '../support/open-trace';

const run = (settings) =>
  oscillate.run([], Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value)])));
const gapOf = ({ finalLeads }) => finalLeads[1] - finalLeads[0];

describe('two oscillators', () => {
  test.each([1, 5, 400])('meet the closed form over %i iterations', (iterations) => {
    const { series } = run({ ranks: 2, displacement: 1, iterations });
    for (const [frame, time] of series.seconds.entries()) {
      const gap = Math.asinh(Math.exp(-time) * Math.sinh(1));
      expect(Math.abs(series.largestDifference[frame] - gap)).toBeLessThan(1e-6);
      expect(Math.abs(series.order[frame] - Math.cos(gap / 2))).toBeLessThan(1e-6);
    }
    expect(series.seconds[FRAMES]).toBeCloseTo(iterations, 9);
  });

  test('are 0.419885 apart after one period', () => {
    const model = run({ ranks: 2, displacement: 1, iterations: 1 });
    expect(gapOf(model)).toBeCloseTo(0.419885, 6);
    expect(model.series.order[FRAMES]).toBeCloseTo(0.978043, 6);
  });

  test.each([0.1, 3])('settle from %f at two thirds of sigma if bottlenecked', (displacement) => {
    expect(gapOf(run({ ranks: 2, potential: 'bottlenecked', sigma: 1.5, displacement }))).toBeCloseTo(1, 6);
  });

  test.each(['1ms', '0.3s'])('with a latency of %s turn at the rate that solves Ω = ω − tanh(Ωτ)/2', (latency) => {
    const tau = latency === '1ms' ? 0.001 : 0.3;
    let rate = 2 * Math.PI;
    for (let round = 0; round < 50; round++) rate = 2 * Math.PI - Math.tanh(rate * tau) / 2;
    const leadAfter = (iterations) => run({ ranks: 2, start: 'equal', latency, iterations }).finalLeads[0];
    expect((leadAfter(40) - leadAfter(20)) / 20).toBeCloseTo(rate - 2 * Math.PI, 4);
  });
});

describe('many oscillators', () => {
  test.each(['ring', 'chain', 'grid', 'torus', 'all-to-all'])('on a %s resynchronise after a delay', (topology) => {
    const { series } = run({ topology, start: 'equal', delay: '3:8:0.4s', iterations: 1000 });
    expect(Math.min(...series.order)).toBeLessThan(0.99);
    expect(series.largestDifference[FRAMES]).toBeLessThan(1e-6);
    expect(series.entropy[FRAMES]).toBe(0);
  });

  test('leave lock-step and settle at the predicted gap if bottlenecked', () => {
    const { finalLeads, restingGap } = run({
      topology: 'chain',
      potential: 'bottlenecked',
      sigma: 1.5,
      start: 'equal',
      iterations: 1000,
    });
    expect(restingGap).toBe(1);
    for (let rank = 1; rank < 8; rank++) expect(Math.abs(finalLeads[rank] - finalLeads[rank - 1])).toBeCloseTo(1, 5);
  });

  test('noise follows its seed, and raises the mean rate by half its share', () => {
    const leads = (seed) => run({ noise: '5%', start: 'equal', seed }).finalLeads;
    expect(leads(1)).toEqual(leads(1));
    expect(leads(1)).not.toEqual(leads(2));
    expect(leads(1)[0] / (2 * Math.PI * 200)).toBeCloseTo(0.025, 2);
  });

  test('topologies and metrics follow their definitions', () => {
    const ring = influencesOf({ topology: 'ring', ranks: 4, distance: 1, oneWay: true });
    expect([...ring.ranks]).toEqual([3, 0, 1, 2]);
    expect(influencesOf({ topology: 'grid', ranks: 12, distance: 1 }).ranks).toHaveLength(34);
    const recorder = new Recorder(ring, { potential: 'scalable' }, 1);
    recorder.record(0, Float64Array.of(0, 0, Math.PI, 2 * Math.PI));
    const [order, entropy, gradient, mean] = ['order', 'entropy', 'gradient', 'meanDifference'].map(
      (name) => recorder.recording.series[name][0],
    );
    expect(order).toBeCloseTo(0.5);
    expect(entropy).toBeCloseTo(-0.75 * Math.log(0.75) - 0.25 * Math.log(0.25));
    expect(gradient).toBeCloseTo(Math.PI);
    expect(mean).toBeCloseTo((7 * Math.PI) / 6);
  });

  test('what would take minutes is refused', () => {
    expect(() => run({ ranks: 65536, iterations: 1e6 })).toThrow(/would take minutes/);
    expect(() => run({ ranks: 65536, topology: 'all-to-all' })).toThrow(/links between ranks/);
  });
});

test("a run's model takes its period, partners and delay, and is disturbed when it is", async () => {
  const { model, measured, partners, delays } = new Analysis(await openTrace(example)).query(modelThisRun, {});
  expect(model.period).toBeCloseTo(0.0102, 3);
  expect(partners).toBe(2);
  expect(delays[0]).toMatchObject({ rank: 5, seconds: expect.closeTo(0.05, 2) });
  const disturbedAt = ({ series }) =>
    series.seconds[series.largestDifference.findIndex((angle) => angle > 2 * Math.PI)];
  expect(Math.abs(disturbedAt(model) - disturbedAt(measured))).toBeLessThan(2 * model.period);
});
