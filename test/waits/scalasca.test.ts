import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { metricNames } from '../../src/shared/analysis/waits/metrics';
import { severitiesLayer } from '../../src/shared/analysis/waits/severities-layer';
import { waitTotalsLayer } from '../../src/shared/analysis/waits/totals-layer';
import { regionsOfPath } from '../../src/shared/trace/call-tree';
import { openTrace } from '../support/open-trace';
import { sharedFolder, sharedIsMissing } from '../support/shared-files';
import { analyse } from './list-waits';

const ours = {
  mpi_latesender: ['lateSender'],
  mpi_latesender_wo: ['lateSenderWrongOrder'],
  mpi_lswo_same: ['wrongOrderSameSource'],
  mpi_lswo_different: ['wrongOrderOtherSource'],
  mpi_latereceiver: ['lateReceiver'],
  mpi_barrier_wait: ['waitAtBarrier'],
  mpi_barrier_completion: ['barrierCompletion'],
  mpi_wait_nxn: ['waitAtNxN'],
  mpi_nxn_completion: ['nxnCompletion'],
  mpi_earlyreduce: ['earlyReduce'],
  mpi_latebroadcast: ['lateBroadcast'],
  mpi_earlyscan: ['earlyScan'],
  mpi_init_completion: ['initCompletion'],
  mpi_finalize_wait: ['waitAtFinalize'],
  omp_fork: ['ompFork'],
  omp_management: ['ompFork', 'ompJoin'],
  omp_ebarrier_wait: ['ompExplicitBarrier'],
  omp_ibarrier_wait: ['ompImplicitBarrier'],
  omp_lock_contention_critical: ['ompCriticalContention'],
  omp_lock_contention_api: ['ompLockContention'],
};

/** Where Scalasca misses waits that the programs were made to have. recorded.test.ts checks those instead. */
const differences = {
  'scorep-b2-ring-rendezvous-oneway': ['mpi_latereceiver'],
  'scorep-c-unidirectional': ['mpi_latereceiver'],
  'scorep-c2-unidirectional-1k': ['mpi_latereceiver'],
  'scorep-p-omp-tasks': ['omp_ibarrier_wait'],
  'scorep-r-persistent': [
    'mpi_latesender',
    'mpi_latereceiver',
    'mpi_barrier_wait',
    'mpi_wait_nxn',
    'mpi_latebroadcast',
  ],
  // Some ranks enter MPI_Init before the trace's declared start, and Scalasca then reports nothing.
  'derived-a-clock-skew': ['mpi_init_completion'],
};

const traces = join(sharedFolder, 'traces');
const folders = sharedIsMissing
  ? []
  : readdirSync(traces, { recursive: true })
      .filter((file) => file.endsWith('scalasca.json'))
      .map(dirname);

describe.skipIf(sharedIsMissing)('on raw times, each wait equals that of Scalasca', () => {
  it.each(folders)('%s, in all and by location and call path', async (folder) => {
    const { metrics, locations } = JSON.parse(readFileSync(join(traces, folder, 'scalasca.json'), 'utf8'));
    const trace = await openTrace(join(traces, folder));
    const analysis = analyse(trace);
    const severities = analysis.layer(severitiesLayer);
    const { seconds } = analysis.layer(waitTotalsLayer);
    const { regions, processes } = trace.definitions;
    const mismatches = [];
    for (const [name, parts] of Object.entries(ours)) {
      if (differences[folder.split('/').at(-1)]?.includes(name)) continue;
      const { total = 0, per_callpath = {} } = metrics[name] ?? {};
      const compare = (where, actual, expected) => {
        if (Math.abs(actual - expected) > total * 1e-4 + 1e-11)
          mismatches.push(`${name} ${where}: ${actual} for ${expected}`);
      };
      compare(
        'in all',
        parts.reduce((sum, part) => sum + seconds[part], 0),
        total,
      );

      const cells = new Map();
      for (let row = 0; row < severities.length; row++) {
        if (!parts.includes(metricNames[severities.metric[row]])) continue;
        const path = regionsOfPath(trace.callTree, severities.path[row]).map((region) => regions[region].name);
        const key = `${severities.location[row]} ${path.join('/')}`;
        cells.set(key, (cells.get(key) ?? 0) + trace.seconds(severities.ticks[row]));
      }
      for (const [index, { rank, thread }] of locations.entries()) {
        // Scalasca puts a worker's calls under those of its master.
        const prefix = `${processes[rank].firstLocation + thread} `;
        for (const [key, actual] of cells) {
          if (!key.startsWith(prefix)) continue;
          const path = key.slice(prefix.length);
          const same = Object.entries(per_callpath).filter(
            ([theirs]) => theirs === path || theirs.endsWith(`/${path}`),
          );
          compare(
            `at ${key}`,
            actual,
            same.reduce((sum, [, { per_location }]) => sum + per_location[index], 0),
          );
        }
      }
    }
    expect(mismatches).toEqual([]);
  });
});
