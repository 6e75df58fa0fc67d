import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { criticalPathLayer } from '../../src/shared/analysis/critical-path/critical-path-layer';
import { dependencyKinds } from '../../src/shared/analysis/dependencies/dependencies';
import { dependenciesLayer } from '../../src/shared/analysis/dependencies/dependencies-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { waitTotalsLayer } from '../../src/shared/analysis/waits/totals-layer';
import { Pattern, waitSchema } from '../../src/shared/analysis/waits/waits';
import { waitsLayer } from '../../src/shared/analysis/waits/waits-layer';
import { sumOf } from '../../src/shared/base/lists';
import { firstAtLeast } from '../../src/shared/base/sorted';
import { criticalPathProfile } from '../../src/shared/query/causes/critical-path-profile';
import { delayCosts } from '../../src/shared/query/causes/delay-costs';
import { whyWait } from '../../src/shared/query/causes/why-wait';
import { asPaged } from '../../src/shared/trace/paged-table';
import { reorderedTable } from '../../src/shared/trace/table';
import { makeOtf2, openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedFolder, sharedIsMissing } from '../support/shared-files';
import { rowsOf } from './rows';

const analyse = async (folder, clockCorrection = false) => new Analysis(await openTrace(folder), { clockCorrection });

/** Seconds by function name, outside MPI_Init. */
function ours(analysis) {
  const { regions } = analysis.query(criticalPathProfile, {});
  const { causes } = analysis.query(delayCosts, { by: 'function' });
  const byName = (rows, entryOf) => Object.fromEntries(rows.filter(({ startup }) => !startup).map(entryOf));
  return {
    path: byName(regions, ({ name, exclusive }) => [name, exclusive]),
    costs: byName(causes, ({ region, shortTerm, longTerm }) => [region, shortTerm + longTerm]),
    withIdle: byName(causes, ({ region, shortTerm, longTerm, idleThreads }) => [
      region,
      shortTerm + longTerm + idleThreads,
    ]),
  };
}

function scalasca(folder) {
  const { metrics } = JSON.parse(readFileSync(join(folder, 'scalasca.json'), 'utf8'));
  const byName = (wanted) => {
    const seconds = {};
    for (const [, { per_callpath = {} }] of Object.entries(metrics).filter(([name]) => wanted.test(name))) {
      for (const [path, { total }] of Object.entries(per_callpath)) {
        if (!path.includes('MPI_Init/') && !/MPI_Init(_thread)?$/.test(path))
          seconds[basename(path)] = (seconds[basename(path)] ?? 0) + total;
      }
    }
    return seconds;
  };
  return {
    path: byName(/^critical_path$/),
    costs: byName(/^delay_(?!ompidle)/),
    withIdle: byName(/^delay_/),
    waits: byName(/^(mpi_(latesender|latereceiver|barrier_wait|wait_nxn)|omp_ibarrier_wait)$/),
  };
}

/** Where Scalasca takes waiting for work: the calls in which its path spends time that ours does not. */
const missedByScalasca = {
  'scorep-b2-ring-rendezvous-oneway': /MPI_Waitall/,
  'scorep-c2-unidirectional-1k': /MPI_Waitall/,
  'scorep-h-collectives': /MPI_Scan/,
  'scorep-n-rma': /MPI_Win_/,
  'scorep-o-omp-locks': /omp_set_lock|critical \(/,
  'scorep-r-persistent': /MPI_Probe|MPI_Wait/,
  'motiv-mpi-pthreads': /pthread_join/,
};

/** Where ranks also wait in calls in which Scalasca never looks for waiting, and for how many seconds in all. */
const withLateMembers = { 'scorep-lammps': 0.003, 'school-mpi-io': 0.0127, 'scorep-h-collectives': 0.2 };

/** The analysis, with only those waits in collectives that Scalasca knows. */
function withoutLateMembers(analysis) {
  const waits = analysis.layer(waitsLayer);
  const columns = Object.keys(waitSchema).map((name) => [name, waits[name].slice()]);
  const kept = [...waits.pattern].flatMap((pattern, wait) => (pattern === Pattern.lateMember ? [] : wait));
  const first = waits.first.map((row) => firstAtLeast(kept, row));
  Object.assign(
    waits,
    asPaged(waitSchema, { ...reorderedTable(waitSchema, Object.fromEntries(columns), kept), first }),
  );
  return analysis;
}

/** Scalasca finds no cause for some of its waiting, and idle threads multiply that difference. */
const lostByScalasca = 'motiv-partdiff-run7-hybrid';

describe.skipIf(sharedIsMissing)('against Scalasca', () => {
  const traces = join(sharedFolder, 'traces');
  const folders = (sharedIsMissing ? [] : readdirSync(traces, { recursive: true }))
    .filter((path) => basename(path) === 'scalasca.json')
    .map((path) => [basename(dirname(path)), join(traces, dirname(path))]);

  test.each(folders.filter(([name]) => !(name in missedByScalasca) && name !== 'scorep-p-omp-tasks'))(
    '%s: each function is within 1% of the total',
    async (trace, folder) => {
      const analysis = await analyse(folder);
      const [found, expected] = [
        ours(trace in withLateMembers ? withoutLateMembers(analysis) : analysis),
        scalasca(folder),
      ];
      for (const kind of ['path', 'costs', ...(trace === lostByScalasca ? [] : ['withIdle'])]) {
        const total = sumOf(Object.values(expected[kind]), (seconds) => seconds);
        for (const name of Object.keys({ ...found[kind], ...expected[kind] }))
          expect(
            Math.abs((found[kind][name] ?? 0) - (expected[kind][name] ?? 0)),
            `${kind} of ${name}`,
          ).toBeLessThanOrEqual(total / 100);
      }
    },
  );

  test.each(folders.filter(([name]) => name in missedByScalasca))(
    '%s: the path avoids the waiting that Scalasca misses',
    async (name, folder) => {
      const inCalls = ({ path }) =>
        sumOf(Object.entries(path), ([call, seconds]) => (missedByScalasca[name].test(call) ? seconds : 0));
      expect(inCalls(ours(await analyse(folder)))).toBeLessThan(inCalls(scalasca(folder)) - 1e-4);
    },
  );

  test.each(folders.filter(([name]) => name in withLateMembers))(
    '%s: late members are found too',
    async (name, folder) => {
      const { seconds } = (await analyse(folder)).layer(waitTotalsLayer);
      expect(seconds.lateMember / withLateMembers[name]).toBeCloseTo(1, 1);
    },
  );

  test('start-up takes no share of the impact: a delay of 50 ms idles 15 ranks', async () => {
    const { regions } = (await analyse(recorded('scorep-a-chain-eager'))).query(criticalPathProfile, {});
    const { imbalance, intraPartition, interPartition } = regions.find(({ name }) => name === 'injected_delay');
    expect(imbalance).toBeCloseTo((0.05 * 15) / 16, 3);
    expect(intraPartition + interPartition).toBeCloseTo(15 * 0.05, 1);
  });

  test('in a hybrid run, the costs add up to Scalasca’s waits, where its own fall short', async () => {
    const folder = publicTrace(`otf2/${lostByScalasca}`);
    const { waits, costs } = scalasca(folder);
    const total = (byName) => sumOf(Object.values(byName), (seconds) => seconds);
    expect(total(ours(await analyse(folder)).costs)).toBeCloseTo(total(waits), 2);
    expect(total(waits) - total(costs)).toBeGreaterThan(0.15);
  });

  test('with tasks, the path is as long as the run, where Scalasca’s is longer', async () => {
    const analysis = await analyse(recorded('scorep-p-omp-tasks'));
    const { trace } = analysis;
    expect(analysis.query(criticalPathProfile, {}).seconds).toBe(trace.secondsAt(trace.extent.whole.to));
    expect(ours(analysis).costs.compute).toBeGreaterThan(0.6);
  });

  test('the costs of Early Scan are there, and those of idle threads are apart', async () => {
    const scan = recorded('scorep-h-collectives');
    expect(ours(withoutLateMembers(await analyse(scan))).costs.compute - scalasca(scan).costs.compute).toBeCloseTo(
      0.6,
      1,
    );
    const { costs, withIdle } = ours(await analyse(recorded('scorep-o-omp-locks')));
    expect(withIdle.compute - costs.compute).toBeCloseTo(0.3, 1);
    expect(costs.compute).toBeCloseTo(0.288 + 0.36 + 0.192 + 0.24 + 0.192, 1);
  });
});

describe.skipIf(sharedIsMissing)('against what the programs were made to do', () => {
  test.each(['', '--distance 2 --ring', '--torus 4', '--allreduce 7', '--kernels 300 --functions 40'])(
    'the path of make-otf2 %s holds exactly its computation',
    async (options) => {
      const { trace, truth } = await makeOtf2(`--ranks 16 --iterations 40 --delay 5:9:8000000 ${options}`);
      const { regions } = new Analysis(trace).query(criticalPathProfile, {});
      expect(regions.find(({ name }) => name === 'compute').inclusive).toBeCloseTo(
        truth.seconds.computeOnCriticalPath,
        10,
      );
    },
  );

  test.each([
    'scorep-a-chain-eager',
    'scorep-b2-ring-rendezvous-oneway',
    'derived-a-clock-skew',
    'eztrace-a-chain-eager',
  ])('%s: rank 5 is the costliest cause, and every long wait leads back to it', async (name) => {
    const analysis = await analyse(recorded(name), true);
    const [first] = analysis.query(delayCosts, {}).causes.filter(({ startup }) => !startup);
    expect(first.rank).toBe(5);
    expect(first.shortTerm + first.longTerm).toBeGreaterThan(0.65);
    const long = rowsOf(analysis.layer(waitsLayer)).filter(
      ({ start, end, pattern }) => pattern < 2 && analysis.trace.seconds(end - start) > 0.04,
    );
    expect(long.length).toBeGreaterThan(5);
    for (const { row } of long)
      expect(analysis.query(whyWait, { wait: row }).origin).toMatchObject({ location: 5, name: first.region });
  });

  test.each(['scorep-p-omp-tasks', 'eztrace-l-hybrid'])('%s: the profile shows no rounding errors', async (name) => {
    const { regions } = (await analyse(recorded(name), true)).query(criticalPathProfile, {});
    const times = regions.flatMap(({ imbalance, intraPartition, interPartition }) => [
      imbalance,
      intraPartition,
      interPartition,
    ]);
    expect(times.filter((seconds) => seconds !== 0 && seconds < 1e-12)).toEqual([]);
  });

  test('in coupled programs, the ocean waits for the atmosphere: an imbalance between partitions', async () => {
    const { regions, ranks } = (await analyse(recorded('scorep-q-mpmd'))).query(criticalPathProfile, {});
    const named = (wanted) => regions.find(({ name }) => name === wanted);
    expect(ranks[0].rank).toBe(7);
    expect(named('atmosphere_dynamics').inclusive).toBeCloseTo(0.28, 1);
    expect(named('atmosphere_physics').inclusive).toBeCloseTo(0.16, 1);
    expect(named('compute').interPartition).toBeCloseTo(5 * 0.2, 1);
    expect(named('compute').intraPartition).toBeCloseTo(0.12, 1);
  });

  test.each(['casita-sptc-cuda', 'casita-cloverleaf-openacc', 'fastotf2-mi300-hip'])(
    '%s: an unbroken path runs through kernels',
    async (name) => {
      const analysis = await analyse(publicTrace(`otf2/${name}`), true);
      const { locations } = analysis.trace.definitions;
      const pieces = rowsOf(analysis.layer(criticalPathLayer));
      expect(pieces.slice(1).map(({ start }) => start)).toEqual(pieces.slice(0, -1).map(({ end }) => end));
      expect(pieces.some(({ location }) => locations[location].kind === 'stream')).toBe(true);
      expect(locations[pieces[0].location].kind).toBe('thread');
      expect(analysis.layer(dependenciesLayer).kind).toContain(dependencyKinds.indexOf('launch'));
    },
  );
});

describe.skipIf(sharedIsMissing)('in parts', () => {
  const close = (value) => {
    if (typeof value === 'number') return expect.closeTo(value, 9);
    if (Array.isArray(value)) return value.map(close);
    return value && typeof value === 'object'
      ? Object.fromEntries(Object.entries(value).map(([name, each]) => [name, close(each)]))
      : value;
  };

  test.each(['scorep-l-hybrid', 'scorep-m-completion-calls', 'scorep-q-mpmd', 'casita-cloverleaf-openacc'])(
    '%s has the same costs and profile',
    async (name) => {
      const trace = await openTrace(name.startsWith('casita') ? publicTrace(`otf2/${name}`) : recorded(name));
      const [whole, parted] = [1, 5].map((parts) => {
        const analysis = new Analysis(trace, {}, parts);
        const [costs, profile] = [analysis.query(delayCosts, {}), analysis.query(criticalPathProfile, {})];
        costs.causes.sort((a, b) => a.rank - b.rank || a.regionIndex - b.regionIndex || a.startup - b.startup);
        profile.regions.sort((a, b) => a.region - b.region);
        return { costs, profile };
      });
      expect(whole.costs.causes.length).toBeGreaterThan(0);
      expect(parted).toEqual(close(whole));
    },
  );
});
