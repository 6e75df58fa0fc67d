import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { queries } from '../../src/shared/query/registry/queries';
import { openTrace } from '../support/open-trace';
import { publicTrace, recorded, sharedIsMissing } from '../support/shared-files';
import { findingsOf, pathOf } from './kineto';

/** By the name of its expected file: the trace, and the kind of its top finding. */
const traces = {
  'b200-tensor-parallel': ['gpu/b200-tensor-parallel.json.gz', 'launches'],
  'cuda-graphs-nccl': ['gpu/cuda-graphs-nccl.json.gz', 'exposedCommunication'],
  dlrm: ['gpu/dlrm', 'launches'],
  'kineto-2rank': ['chrome/kineto-2rank', 'exposedCommunication'],
  'kineto-nccl': ['chrome/kineto-nccl', 'launches'],
  'kineto-rocm': ['chrome/kineto-rocm', 'hostCode'],
  'kineto-simple-add': ['chrome/kineto-simple-add', 'hostCode'],
  'nsys-nccl-2gpu': ['gpu/nsys-nccl-2gpu.sqlite', 'hostSync'],
  'rocprofv3-908': ['gpu/rocprofv3-908.json.gz', 'exposedCommunication'],
  'xplane-tw003': ['gpu/xplane-tw003.xplane.pb', 'hostCode'],
  'qwen-h100': ['gpu/qwen-h100.json.gz', 'kernels'],
  'qwen-mi300': ['gpu/qwen-mi300.json.gz', 'kernels'],
  'resnet-w0': ['gpu/resnet-w0.json.gz', 'input'],
  'resnet-w4': ['gpu/resnet-w4.json.gz', 'launches'],
  'sync-stream-wait': ['gpu/sync-stream-wait.json.gz', 'hostCode'],
  'timeline-AR': ['gpu/timeline-AR.json.gz', 'slowRank'],
  'vllm-decode': ['gpu/vllm-decode.json.gz', 'kernels'],
};

/** What else is known of a trace. */
const checks = {
  dlrm(analysis, { collectives }) {
    const { waits, criticalPath } = analysis.query(queries.analyze, {});
    expect(waits.waitAtNxN).toBeCloseTo(collectives.waitingSeconds, 9);
    expect(criticalPath.ranks.map(({ rank }) => rank).sort()).toEqual([4, 7]);
  },
  'resnet-w0': (analysis) => expect(findingsOf(analysis)[0].saving.share).toBeCloseTo(0.33, 1),
  'timeline-AR'(analysis, { whatIf, steps }) {
    const [{ subject, saving }, rest] = findingsOf(analysis);
    // Only the pauses between the recorded steps, 202 s on every rank, have no cause in the trace.
    for (const { idleReasons } of analysis.query(queries.deviceReport, {}).devices)
      expect(idleReasons.unknown).toBeLessThan(0.15 * 2253);
    expect(rest.title).toBe('Some idle time of the GPU has no cause in the trace');
    expect(subject.ranks).toEqual([0]);
    const published = whatIf.meanReplayedStepSeconds - whatIf.meanIdealStepSeconds;
    expect(Math.abs(saving.seconds / steps.length / published - 1)).toBeLessThan(0.05);
  },
};

const near = (seconds) => expect.closeTo(seconds, 7);
const withSeconds = (list) => list.map(({ name, seconds, kernels }) => ({ name, kernels, seconds: near(seconds) }));

describe.skipIf(sharedIsMissing)('real traces', () => {
  it.each(Object.entries(traces))('%s', { timeout: 120_000 }, async (name, [path, kind]) => {
    const expected = JSON.parse(readFileSync(publicTrace(`gpu/expected/${name}.json`), 'utf8'));
    const analysis = new Analysis(await openTrace(publicTrace(path)));
    const { devices } = analysis.query(queries.deviceReport, {});
    const tops = devices.map(({ topKernels, topOperators }, at) => ({
      ...devices[at],
      topKernels: topKernels.slice(0, 3),
      topOperators: topOperators.slice(0, 3),
    }));
    expect(tops).toMatchObject(
      expected.ranks.map((rank) => ({
        seconds: near(rank.spanSeconds),
        compute: near(rank.computeSeconds),
        communication: near(rank.communicationSeconds),
        exposedCommunication: near(rank.exposedCommunicationSeconds),
        exposedCopy: near(rank.exposedCopySeconds),
        idle: near(rank.idleSeconds),
        kernels: rank.kernels,
        topKernels: withSeconds(rank.topKernels),
        topOperators: withSeconds(rank.topOperators),
        steps: rank.steps.map(({ name, seconds, kernels }) => ({
          step: Number(/\d+/.exec(name)),
          seconds: near(seconds),
          ...(kernels && { kernels }),
        })),
      })),
    );
    if (kind) expect(findingsOf(analysis)[0].kind).toBe(kind);
    checks[name]?.(analysis, expected);
  });

  it('predicts the measured gain of a faster loader on one rank', async () => {
    const analysis = new Analysis(await openTrace(recorded('torch-gloo-2rank/before')));
    const [{ subject, saving }] = findingsOf(analysis);
    expect([subject.rank, saving.share]).toEqual([1, expect.closeTo(0.886, 2)]);
    expect(pathOf(analysis)['enumerate(DataLoader)']).toBeGreaterThan(1290);
  });

  it('names the slow stage of a pipeline whose messages have no peers, and predicts nothing', async () => {
    const [top] = findingsOf(new Analysis(await openTrace(recorded('torch-gloo-pipeline'))));
    expect(top).toMatchObject({ subject: { ranks: [2], region: 'stage_forward' }, saving: null });
  });
});
