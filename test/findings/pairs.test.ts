import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { findingNeeds } from '../../src/shared/findings/context';
import { findingsOf as diagnosed, findingsLayer } from '../../src/shared/findings/diagnosis/findings-layer';
import { openTrace } from '../support/open-trace';
import { inPairs, sharedIsMissing } from '../support/shared-files';

const kindOfPair = {
  'allreduce-noise': 'noiseAmplified',
  'alltoallv-imbalance': 'imbalance',
  'busy-master': 'busyMaster',
  'coarse-tasks': 'tasks',
  'coupled-groups': 'groupSizes',
  'gather-output': 'serialWork',
  'halo-order': 'exchangeOrder',
  'hybrid-serial': 'serialCode',
  'hybrid-static': 'imbalance',
  'moving-imbalance': 'movingLoad',
  'needless-barrier': 'barrier',
  'neighbour-imbalance': 'imbalance',
  'odd-even-reduce': 'imbalance',
  'polling-imbalance': 'imbalance',
  'serial-setup': 'serialWork',
  'short-pipeline': 'pipeline',
  'slow-node': 'slowNode',
  'subcomm-checkpoint': 'serialWork',
  'tiny-messages': 'smallMessages',
};

/** What would amount to a pair's `wrongAdvice`, in any sentence of any finding. */
const wrongWords = {
  'allreduce-noise': /rank \d|repartition|move some|latency|network/i,
  'alltoallv-imbalance': /bandwidth|algorithm|overlap|MPI_Ialltoall/i,
  'busy-master': /imbalance|add .*workers|align_query|network/i,
  'coarse-tasks': /overloaded|slow|load_scene/i,
  'coupled-groups': /slow|imbalance|faster/i,
  'gather-output': /network|bandwidth|advance_fields|non-blocking|MPI_I[a-z]{4,}/,
  'halo-order': /rank [07]\b|bandwidth/i,
  'hybrid-serial': /healthy|load imbalance|more threads/i,
  'hybrid-static': /load imbalance|healthy|OpenMP runtime/i,
  'moving-imbalance': /healthy|noise|slow/i,
  'needless-barrier': /overloaded|slower|latency|imbalance in \w+_forces/i,
  'neighbour-imbalance': /slow|transfer|healthy|rank 0|log_progress/i,
  'odd-even-reduce': /healthy|slow|rank \d|prepare_tables/i,
  'polling-imbalance': /healthy|drain_inbox|MPI_Iprobe|rank 1|compact_queue/i,
  'serial-setup': /non-blocking|MPI_Isend|network|relax|rank 6|update_boundary/i,
  'short-pipeline': /imbalance|rank \d|network|MPI_Allreduce/i,
  'slow-node': /imbalance|MPI_Allreduce|rank 0|print_status/i,
  'subcomm-checkpoint': /rank [02]\b|noise|delay|transport|react/i,
  'tiny-messages': /bandwidth(?! would not)|imbalance|healthy/i,
};

const truthOf = (pair) => JSON.parse(readFileSync(inPairs(pair, 'truth.json'), 'utf8'));
const allFindingsOf = async (pair, run, layer = findingsLayer) =>
  new Analysis(await openTrace(inPairs(pair, run))).layer(layer);
const isAboutRun = ({ section }) => section === 'run';
const findingsOf = async (...choice) => (await allFindingsOf(...choice)).filter(isAboutRun);

describe.skipIf(sharedIsMissing)('programs recorded before and after a fix', () => {
  test.each(Object.entries(kindOfPair))('%s is told as %s, with the measured gain', async (pair, kind) => {
    const { functions, ranks, gain } = truthOf(pair);
    const findings = await allFindingsOf(pair, 'before');
    for (const { title, message, advice } of findings)
      expect([title, message, advice].join(' ')).not.toMatch(wrongWords[pair]);
    const [top, ...others] = findings.filter(isAboutRun);
    expect(top).toMatchObject({
      kind,
      subject: { ranks: ranks.length > 0 ? ranks : null, file: expect.stringContaining('program.c') },
    });
    expect(functions).toContain(top.subject.region);
    expect(top.message).toMatch(/\(program\.c:\d+\)/);
    expect(Math.abs(top.saving.share - gain)).toBeLessThan(0.03);
    // What else a program has is small, and its symptoms are not told again.
    for (const { saving } of others) expect(saving.share).toBeLessThan(0.07);
  });

  test.each(['polling-imbalance', 'hybrid-static', 'short-pipeline', 'gather-output'])(
    '%s is told from a sample too',
    async (pair) => {
      const sampled = {
        name: 'sampled',
        needs: findingNeeds,
        compute: (input) => diagnosed(input, 0.7 * input.trace.events),
      };
      const [top] = await findingsOf(pair, 'before', sampled);
      expect(top).toMatchObject({ kind: kindOfPair[pair], saving: { isSampled: true } });
      expect(Math.abs(top.saving.share - truthOf(pair).gain)).toBeLessThan(0.05);
    },
  );

  test.each(['control-compute', 'control-overlap'])('%s is healthy', async (pair) => {
    expect(await findingsOf(pair, 'before')).toMatchObject([{ kind: 'healthy' }]);
  });
});
