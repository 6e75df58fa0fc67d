import { describe, expect, test } from 'vitest';
import { boundariesOf, iterationsLayer } from '../../src/shared/analysis/iterations/iterations-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waveQueries } from '../../src/shared/query/waves';
import { analysisOf, simulate } from '../simulation/simulated';
import { makeTrace } from '../support/made-trace';
import { seededRandom } from '../support/random';
import { chain, halo, MS, wavesOf } from './halo';

const { iterationGrowth, iterationMap, iterationMarkers, iterationPlace, iterationReport, phaseSpace, wavefront } =
  waveQueries;
const delayed = new Analysis(halo({ delays: [[5, 2, 50]], reducesAfter: (iteration) => iteration === 20 }));

describe('finding iterations', () => {
  test('every one is found, also the first and the one after a rare collective', () => {
    const iterations = delayed.layer(iterationsLayer);
    expect(iterations).toMatchObject({ count: 30, ticks: 10 * MS, marker: 'MPI_Waitall' });
    const expected = Array.from({ length: 31 }, (_, index) => (10 * index + (index > 2 ? 50 : 0)) * MS);
    expect([...boundariesOf(iterations, 5)]).toEqual(expected);
  });

  test('a run that begins with the lesser of two like exchanges has no extra iteration', () => {
    const exchange = (mpi) => mpi.sendrecv(1 - mpi.rank, 8, 1 - mpi.rank);
    const step = (mpi) => [mpi.compute(0.004), exchange(mpi), mpi.compute(0.007), exchange(mpi), mpi.allreduce(8)];
    const run = simulate((mpi) => mpi.iterate(() => step(mpi)), { ranks: 2, iterations: 20 });
    expect(analysisOf(run.toTrace()).layer(iterationsLayer).count).toBe(20);
  });

  test('two exchanges with the same call path and partners are one iteration', () => {
    const trace = halo({ pattern: [...chain(1), ...chain(1)], iterations: 40 });
    const program = (rank) => (r) => {
      for (let from = 0; from < 4000; from += 100) {
        for (const time of [from + 90, from + 93, from + 96]) {
          r.send(time, time + 1, 1 - rank);
          r.receive(time + 1, time + 2, 1 - rank);
        }
      }
    };
    expect(new Analysis(trace).layer(iterationsLayer)).toMatchObject({ count: 40, ticks: 10 * MS });
    expect(new Analysis(makeTrace([0, 1].map(program))).layer(iterationsLayer).ticks).toBe(100);
  });

  test('so are sixteen, if the computation before them takes nearly all the time', () => {
    const program = (rank) => (r) => {
      for (let from = 0; from < 100_000; from += 10_000) {
        for (let time = from + 9900; time < from + 9948; time += 3) {
          r.send(time, time + 1, 1 - rank);
          r.receive(time + 1, time + 2, 1 - rank);
        }
      }
    };
    expect(new Analysis(makeTrace([0, 1].map(program))).layer(iterationsLayer).ticks).toBe(10_000);
  });

  test('stalls in the exchanges do not mark the iterations, even if they outlast the computation', () => {
    const program = (rank) => (r) => {
      for (let from = 0; from < 4000; from += 100) {
        for (const time of [from + 20, from + 60]) {
          r.send(time, time + 38, 1 - rank);
          r.receive(time + 38, time + 39, 1 - rank);
        }
      }
    };
    expect(new Analysis(makeTrace([0, 1].map(program))).layer(iterationsLayer).ticks).toBe(100);
  });

  test('a regular checkpoint is not the iteration', () => {
    const work = (_, iteration) => (iteration % 10 === 9 ? 150 : 9);
    const found = wavesOf(halo({ iterations: 80, work, delays: [[5, 2, 30]] }));
    expect(found).toMatchObject({ waves: [{ rank: 5 }], background: { iteration: 10 * MS } });
  });

  test('the order in which MPI_Waitany completes requests does not matter', () => {
    const program = (rank) => (r) => {
      const random = seededRandom(rank);
      const peers = [0, 1, 2, 3, 4, 5].filter((peer) => peer !== rank);
      for (let time = 100; time <= 1200; time += 100) {
        for (const peer of peers) r.irecv(time, time, peer);
        for (const peer of peers) r.isend(time, time, 10 + peer, peer);
        for (const [index, peer] of peers.toSorted(() => random() - 0.5).entries())
          r.call('MPI_Waitany', time + index, time + index + 1, () => r.builder.operations.receive(peer, 0, 0, peer));
      }
    };
    const iterations = new Analysis(makeTrace([0, 1, 2, 3, 4, 5].map(program))).layer(iterationsLayer);
    expect(iterations).toMatchObject({ count: 11, ticks: 100 });
  });

  test('a marker finds them without any MPI call, counting only outermost calls', () => {
    const trace = makeTrace([
      (r) => {
        for (let from = 0; from < 60; from += 10)
          r.call('step', from, from + 8, () => r.call('step', from + 1, from + 2));
      },
    ]);
    expect(new Analysis(trace).layer(iterationsLayer).unavailable).toMatch(/MPI calls, and the trace has none/);
    expect(new Analysis(trace).query(iterationMarkers, {})).toEqual(['step']);
    const iterations = new Analysis(trace, { iterationMarker: 'step' }).layer(iterationsLayer);
    expect([...boundariesOf(iterations, 0)]).toEqual([0, 10, 20, 30, 40, 50, 58]);
  });

  test('a marker that is never called is named as the reason', () => {
    const analysis = new Analysis(delayed.trace, { iterationMarker: 'absent' });
    expect(analysis.query(iterationReport, {})).toMatchObject({ count: null, seconds: null, wavefront: null });
    expect(analysis.query(iterationMap, { measure: 'waiting' }).unavailable).toMatch(/no calls of "absent"/);
  });

  test("the user's length sets the threshold", () => {
    expect(wavesOf(delayed.trace, { iterationSeconds: 0.2 })).toMatchObject({
      waves: [],
      background: { threshold: 100 * MS },
    });
  });
});

describe('the heat map', () => {
  test('has the delay as the only outlier of computation, and says where it is', () => {
    const { outliers, rows, columns } = delayed.query(iterationMap, { measure: 'computation' });
    expect([rows, columns]).toEqual([16, 30]);
    expect(outliers).toEqual([{ rank: 5, iteration: 2, seconds: 0.059, excess: 0.05 }]);
    expect(delayed.query(iterationPlace, outliers[0])).toEqual({ location: 5, range: { from: 20 * MS, to: 80 * MS } });
    expect(delayed.query(iterationPlace, { rank: 5, iteration: 30 })).toBeNull();
  });

  test('names the function that grew in an iteration', () => {
    const grown = (rank, iteration) => {
      const { region, ...times } = delayed.query(iterationGrowth, { rank, iteration });
      return { name: delayed.trace.definitions.regions[region].name, ...times };
    };
    expect(grown(5, 2)).toMatchObject({ seconds: 0.06, excess: 0.05, name: expect.not.stringContaining('MPI') });
    expect(grown(6, 2).name).toBe('MPI_Waitall');
    expect(delayed.query(iterationGrowth, { rank: 5, iteration: 30 })).toBeNull();
  });

  test('has the wave as a diagonal of waiting', () => {
    const { outliers } = delayed.query(iterationMap, { measure: 'waiting' });
    expect(outliers).toHaveLength(15);
    for (const { rank, iteration } of outliers) expect(iteration).toBe(1 + Math.abs(rank - 5));
  });

  test('keeps one slow iteration in sight where cells cover several', () => {
    const analysis = new Analysis(halo({ ranks: 2, iterations: 2500, delays: [[1, 1777, 30]] }));
    const { seconds, rankOfCell, iterationOfCell, columns } = analysis.query(iterationMap, { measure: 'computation' });
    const hottest = seconds.indexOf(Math.max(...seconds));
    expect([columns, rankOfCell[hottest], iterationOfCell[hottest]]).toEqual([1024, 1, 1777]);
  });
});

const marked = (programs) => new Analysis(makeTrace(programs), { iterationMarker: 'step' });

test('starts at 0, 2, 4 and 6 in iterations of 10 are a wavefront of 0.6', () => {
  const analysis = marked(
    [0, 2, 4, 6].map((start) => (r) => {
      for (let from = start; from < 50; from += 10) r.call('step', from, from + 10);
    }),
  );
  const { amplitudes, behind } = analysis.query(wavefront, { iteration: 3 });
  expect([...behind]).toEqual([0, 2, 4, 6]);
  expect([...amplitudes]).toEqual(Array(5).fill(0.6));
  expect(analysis.query(iterationReport, {}).wavefront).toEqual({ median: 0.6, highest: 0.6, last: 0.6 });
});

test('a run has a number of iterations only if half of its ranks agree on it, give or take one', () => {
  const reportOn = (counts) =>
    marked(
      counts.map((count) => (r) => {
        for (let step = 0; step < count; step++) r.call('step', 10 * step, 10 * step + 10);
      }),
    ).query(iterationReport, {});
  expect(reportOn([10, 10, 11, 14, 16, 18])).toMatchObject({ count: 10, seconds: 10 });
  expect(reportOn([10, 10, 12, 14, 16, 18])).toMatchObject({ count: null, wavefront: null, seconds: 10 });
});

test('the phase space pairs each iteration with the next', () => {
  const analysis = marked([
    (r) => {
      for (const [index, time] of [1, 1, 6, 1].entries())
        r.call('step', 10 * index, 10 * index + 10, () => r.call('MPI_Wait', 10 * index, 10 * index + time));
    },
  ]);
  const { points } = analysis.query(phaseSpace, { rank: 0, measure: 'communication' });
  expect(points.map(({ value, next }) => [value, next])).toEqual([
    [1, 1],
    [1, 6],
    [6, 1],
  ]);
});
