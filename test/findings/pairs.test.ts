import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { findingNeeds } from '../../src/shared/findings/context';
import { findingsOf as diagnosed, findingsLayer } from '../../src/shared/findings/diagnosis/findings-layer';
import { openTrace } from '../support/open-trace';
import { sharedFolder, sharedIsMissing } from '../support/shared-files';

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

const pathOf = (pair, name) => join(sharedFolder, 'traces/pairs', pair, name);
const truthOf = (pair) => JSON.parse(readFileSync(pathOf(pair, 'truth.json'), 'utf8'));
const findingsOf = async (pair, run, layer = findingsLayer) =>
  new Analysis(await openTrace(pathOf(pair, run))).layer(layer).filter(({ section }) => section === 'run');

describe.skipIf(sharedIsMissing)('programs recorded before and after a fix', () => {
  test.each(Object.entries(kindOfPair))('%s is told as %s, with the measured gain', async (pair, kind) => {
    const { functions, ranks, gain } = truthOf(pair);
    const [top, ...others] = await findingsOf(pair, 'before');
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
