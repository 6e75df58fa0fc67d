import { describe, expect, it } from 'vitest';
import { messageCountsLayer } from '../../src/shared/analysis/matching/message-counts';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { tasksLayer } from '../../src/shared/analysis/tasks/tasks-layer';
import { metricNames } from '../../src/shared/analysis/waits/metrics';
import { severitiesLayer } from '../../src/shared/analysis/waits/severities-layer';
import { waitTotalsLayer } from '../../src/shared/analysis/waits/totals-layer';
import { makeOtf2, openTrace } from '../support/open-trace';
import { recorded, sharedIsMissing } from '../support/shared-files';

const open = async (name) => new Analysis(await openTrace(recorded(name)));

/** Milliseconds of a metric, on one rank or on all. */
function milliseconds(analysis, metric, rank) {
  const { ticks, location, ...severities } = analysis.layer(severitiesLayer);
  const { trace } = analysis;
  const counts = (row) =>
    metricNames[severities.metric[row]] === metric &&
    (rank ?? trace.definitions.locations[location[row]].rank) === trace.definitions.locations[location[row]].rank;
  return 1000 * trace.seconds(ticks.reduce((sum, value, row) => (counts(row) ? sum + value : sum), 0));
}

describe.skipIf(sharedIsMissing)('recorded programs wait as they were made to', () => {
  it.each([
    ['scorep-n-rma', { waitAtFence: 300, latePost: 250, earlyWait: 300, lateComplete: 100, windowLockContention: 255 }],
    ['scorep-o-omp-locks', { ompCriticalContention: 288, ompLockContention: 192, idleThreads: 300 }],
    ['scorep-p-omp-tasks', { ompImplicitBarrier: 180 + 456 }],
    // Scalasca's totals, with what it misses: the probe, the blocked send, and 18 ms on 3 ranks in 4 collectives.
    [
      'scorep-r-persistent',
      { lateSender: 217 + 120, lateReceiver: 80, waitAtBarrier: 371 + 54, waitAtNxN: 108, lateBroadcast: 54 },
    ],
    ['eztrace-l-hybrid', { lateSender: 135, ompImplicitBarrier: 565 }],
    ['eztrace-h-collectives', { waitAtNxN: 600, lateBroadcast: 600, earlyReduce: 300 }],
    ['eztrace-m-completion-calls', { lateSender: 60 }],
  ])('%s, within 5%%', async (name, expected) => {
    const analysis = await open(name);
    for (const [metric, designed] of Object.entries(expected))
      expect(Math.abs(milliseconds(analysis, metric) / designed - 1), metric).toBeLessThan(0.05);
  });

  it.each([
    ['scorep-b2-ring-rendezvous-oneway', [0, 1, 2, 3, 4]],
    ['scorep-c2-unidirectional-1k', [4]],
    ['eztrace-b2-ring-rendezvous-oneway', [14, 15, 0, 1, 2, 3, 4]],
    ['eztrace-c2-unidirectional-1k', [4]],
  ])('%s has the Late Receivers in a Waitall that Scalasca loses', async (name, ranks) => {
    const analysis = await open(name);
    for (const rank of ranks) expect(milliseconds(analysis, 'lateReceiver', rank)).toBeGreaterThan(44);
  });

  it('EZTrace has its receives inferred, and says that its scans are not available', async () => {
    const chain = await open('eztrace-a-chain-eager');
    expect(chain.layer(messageCountsLayer)).toMatchObject({ matched: 900, inferred: 900, unmatchedSends: 0 });
    for (const rank of [0, 4, 6, 15]) expect(Math.abs(milliseconds(chain, 'lateSender', rank) - 53)).toBeLessThan(5);
    const { seconds, unavailable } = (await open('eztrace-h-collectives')).layer(waitTotalsLayer);
    expect([seconds.earlyScan, unavailable.earlyScan]).toEqual([null, expect.stringContaining('MPI_Scan')]);
  });

  it('each region with tasks has its own problem', async () => {
    const { regions } = (await open('scorep-p-omp-tasks')).layer(tasksLayer);
    expect(regions.map(({ name, problems }) => [name.split(':')[1], ...problems.map(({ kind }) => kind)])).toEqual([
      ['27', 'creationBottleneck'],
      ['14', 'tooCoarse'],
      ['5', 'tooFine'],
    ]);
  });
});

describe.skipIf(sharedIsMissing)('generated traces have their exact totals', () => {
  const shapes = ['', '--ring', '--distance 2', '--torus 4'];
  it.each(shapes.flatMap((shape) => [shape, `${shape} --allreduce 7`]))('with "%s"', async (options) => {
    const { trace, truth } = await makeOtf2(`--ranks 16 --noise 0.05 --delay 5:4:8000000 ${options}`);
    const analysis = new Analysis(trace);
    expect(analysis.layer(messageCountsLayer).matched).toBe(truth.messages);
    const { seconds } = analysis.layer(waitTotalsLayer);
    for (const metric of ['lateSender', 'waitAtNxN', 'waitAtFinalize'])
      expect(seconds[metric], metric).toBeCloseTo(truth.seconds[metric], 11);
    expect(seconds.lateReceiver).toBe(0);
  });
});
