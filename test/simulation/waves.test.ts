import { describe, expect, it } from 'vitest';
import { queries } from '../../src/shared/query/registry/queries';
import { analysisOf, instant, secondsOf, simulate, tracedCalls } from './simulated';

const tenMilliseconds = { ...instant, work: '9ms', latency: '1ms' };
const wavesOf = (settings) => analysisOf(simulate('halo', settings).toTrace()).query(queries.analyze, {}).waves;

/** By rank: how much later each iteration ends than it does without the delay. */
function lagsOf(skeleton, settings, delay) {
  const [calm, delayed] = [settings, { ...settings, delay }].map((each) =>
    tracedCalls(simulate(skeleton, each), 'iteration'),
  );
  return delayed.map((calls, rank) => calls.map(({ to }, iteration) => to - calm[rank][iteration].to));
}

describe('the speed of a wave', () => {
  const rendezvous = { message: '1MiB' };
  it.each([
    ['±1', {}, 100, 100],
    ['±3 alone', { offsets: '3' }, 300, 300],
    ['±1…±3 in one wait', { distance: 3 }, 300, 300],
    ['±1…±3, a wait for each direction', { distance: 3, waits: 'direction', latency: '0.5ms' }, 300, 300],
    ['±1…±3, a wait for each distance', { distance: 3, waits: 'distance', latency: `${1 / 3}ms` }, 600, 600],
    ['±1 and ±4 in one wait', { offsets: '1,4' }, 400, 400],
    ['±1 and ±4, a wait for each distance', { offsets: '1,4', waits: 'distance', latency: '0.5ms' }, 500, 500],
    ['rendezvous in one wait', rendezvous, 100, 100],
    ['rendezvous in separate waits', { ...rendezvous, waits: 'direction', latency: '0.5ms' }, 200, 200],
    ['rendezvous one way', { ...rendezvous, oneWay: true }, 100, 100],
    ['eager one way', { oneWay: true, work: '10ms', latency: 0 }, 100, 0],
  ])('is analytic for %s', (_, pattern, up, down) => {
    const settings = { ...tenMilliseconds, ranks: 241, iterations: 20, ...pattern };
    const lags = lagsOf('halo', settings, '120:2:50ms');
    const reach = (iteration, way) =>
      lags.reduce((most, own, rank) => (own[iteration] > 0.025 ? Math.max(most, way * (rank - 120)) : most), 0);
    const starts = tracedCalls(simulate('halo', settings), 'iteration')[120];
    const speed = (way) => (reach(15, way) - reach(5, way)) / (starts[15].to - starts[5].to);
    expect(Math.abs(speed(1) - up)).toBeLessThanOrEqual(0.01 * up);
    expect(Math.abs(speed(-1) - down)).toBeLessThanOrEqual(0.01 * down);
  });

  it('is what the analysis finds in the simulated trace', () => {
    const [wave, ...others] = wavesOf({ ...tenMilliseconds, delay: '5:2:50ms' });
    expect(others).toEqual([]);
    expect(wave).toMatchObject({ originRank: 5, originRegion: 'injected_delay' });
    expect(wave.ranksPerSecond).toBeCloseTo(100, 1);
    expect(wave.waiting).toBeCloseTo(0.75, 4);
  });
});

it('lets colliding waves cancel, so that only their difference goes on', () => {
  const delay = '3:2:50ms,12:2:20ms';
  expect(secondsOf('halo', { ...tenMilliseconds, delay })).toBeCloseTo(0.35, 9);
  const jumps = lagsOf('halo', tenMilliseconds, delay)[15].map((lag, at, lags) =>
    Math.round(1000 * (lag - (lags[at - 1] ?? 0))),
  );
  // Neighbours may stay one latency apart, and take turns in the lead.
  expect(jumps.filter((jump) => Math.abs(jump) > 1)).toEqual([20, 30]);
});

it('lets a wave decay faster under more noise', () => {
  const decays = ['0%', '3%', '10%'].map(
    (noise) => wavesOf({ ranks: 64, iterations: 60, delay: '5:4:60ms', noise })[0].decayPerHop,
  );
  expect(decays[0]).toBeCloseTo(0, 5);
  expect(decays[1]).toBeGreaterThan(1e-4);
  expect(decays[2]).toBeGreaterThan(2 * decays[1]);
});

it.each(['exponential', 'uniform', 'spikes'])('gives %s noise its mean, and repeats it by its seed', (noiseShape) => {
  const run = (seed) =>
    secondsOf('halo', { ranks: 1, iterations: 50_000, work: '1ms', noise: '10%', noiseShape, seed });
  expect(run(1) / 50 - 1).toBeCloseTo(0.1, 2);
  expect(run(1)).toBe(run(1));
  expect(run(1)).not.toBe(run(2));
});

it('leaves a memory-bound run out of step for good, and a compute-bound one in step', () => {
  const spread = (skeleton, iteration) => {
    const settings = { ranks: 40, iterations: 400, periodic: true, delay: '5:4:50ms' };
    const calls = tracedCalls(simulate(skeleton, settings), 'iteration').map((own) => own[iteration]);
    const starts = calls.map(({ from }) => from);
    return (Math.max(...starts) - Math.min(...starts)) / (calls[0].to - calls[0].from);
  };
  expect(spread('triad', 3)).toBeLessThan(0.01);
  expect(spread('triad', 200)).toBeGreaterThan(0.5);
  expect(spread('triad', 399)).toBeGreaterThan(0.5);
  expect(spread('halo', 399)).toBeLessThan(0.01);
});
