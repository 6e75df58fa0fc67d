import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { busFactor } from '../../src/shared/analysis/device-time/bandwidth';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { queries } from '../../src/shared/query/registry/queries';
import { communicationOfKernel, parseKernelPatterns } from '../../src/shared/trace/kernel-patterns';
import { openFiles } from '../formats/read';
import { run } from '../support/command';
import { inScratchFolder } from '../support/open-trace';
import { seededRandom } from '../support/random';
import { ALL_REDUCE, analysisOf, filesOf, findingsOf, inMilliseconds, RankFile } from './kineto';
import { faults, simulateJob } from './simulated-job';

const inMs = () => new RankFile(1000);
const reportOf = async (...ranks) => (await analysisOf(...ranks)).query(queries.deviceReport, {});
const reasonsOf = ({ idleReasons }) =>
  Object.fromEntries(
    Object.entries(idleReasons).flatMap(([reason, seconds]) => (seconds ? [[reason, inMilliseconds(seconds)]] : [])),
  );

it('splits the time of random devices as counting each microsecond does', async () => {
  for (let seed = 1; seed <= 10; seed++) {
    const random = seededRandom(seed);
    const file = new RankFile();
    const names = ['gemm', ALL_REDUCE, 'Memcpy HtoD (Pinned -> Device)'];
    const running = Array.from({ length: 330 }, () => new Set());
    for (let count = 0; count < 30; count++) {
      const [name, start] = [names[random.below(3)], random.below(300)];
      const end = start + 1 + random.below(25);
      file.activity(name, start, end, undefined, random.below(3));
      for (let time = start; time < end; time++) running[time].add(name);
    }
    const span = running.slice(
      running.findIndex(({ size }) => size),
      running.findLastIndex(({ size }) => size) + 1,
    );
    const counted = [...names, undefined].map(
      (name) => span.filter((now) => names.find((each) => now.has(each)) === name).length,
    );
    const [device] = (await reportOf(file)).devices;
    const { compute, exposedCommunication, exposedCopy, idle, communication } = device;
    expect(
      [compute, exposedCommunication, exposedCopy, idle, communication].map((seconds) => Math.round(seconds * 1e6)),
    ).toEqual([...counted, span.filter((now) => now.has(ALL_REDUCE)).length]);
  }
});

describe('a device is idle', () => {
  const after = (middle, launched, start = launched) =>
    reportOf(middle(inMs().kernel('a', 0, 0, 2)).kernel('b', launched, start, start + 1));
  const synced = (file) => {
    file.call('cudaDeviceSynchronize', 0.5, 2);
    return file;
  };
  it.each([
    ['for input', (file) => file.loader(1, 7), 7, 7, { input: 5 }],
    ['while the host launches', (file) => file, 2.9, 2.9, { launching: 0.9 }],
    ['while the host is away for more than 1 ms', (file) => file, 3.1, 3.1, { hostCode: 1.1 }],
    ['after a sync, for as long as that took', synced, 6, 6, { hostSync: 1.5, hostCode: 2.5 }],
    ['while the host communicates', (file) => file.range('gloo:barrier', 2, 6), 6, 6, { otherRank: 4 }],
    ['for 40 µs between queued kernels', (file) => file, 1, 2.04, { startLatency: 0.04 }],
    ['for longer than that, without a reason', (file) => file, 1, 2.06, { unknown: 0.06 }],
  ])('%s', async (_, middle, launched, start, reasons) => {
    expect(reasonsOf((await after(middle, launched, start)).devices[0])).toEqual(reasons);
  });
});

it('books a kernel on the step that launched it, and makes one function of all steps', async () => {
  const file = inMs()
    .range('ProfilerStep#7', 0, 10)
    .range('ProfilerStep#8', 10, 20)
    .kernel('a', 1, 8, 15)
    .kernel('b', 11, 15, 18);
  const analysis = await analysisOf(file);
  const { devices, iterations } = analysis.query(queries.analyze, {});
  expect(devices[0].steps.map(({ step, compute, kernels }) => [step, inMilliseconds(compute), kernels])).toEqual([
    [7, 7, 1],
    [8, 3, 1],
  ]);
  expect([iterations.marker, iterations.count]).toEqual(['ProfilerStep', 2]);
});

it('gives each device of a process its row', async () => {
  const file = inMs().activity('a', 0, 5, undefined, 7, {}, 0).activity('a', 0, 3, undefined, 7, {}, 1);
  expect((await reportOf(file)).devices.map(({ rank, device, compute }) => [rank, device, compute])).toEqual([
    [0, 0, 0.005],
    [0, 1, 0.003],
  ]);
});

it('rolls kernel time up to the innermost operator and to every annotation, also one among Python frames', async () => {
  const file = inMs().range('model', 0, 9).slice('python_function', '__enter__', 0.5, 1.5).range('layer', 1, 5);
  file.operator('aten::linear', 2, 4).operator('aten::addmm', 2, 4).kernel('gemm', 3, 3, 7).kernel('relu', 6, 7, 8);
  file.slice('gpu_user_annotation', 'model', 3, 8, { pid: 0, tid: 7 });
  const analysis = await analysisOf(file);
  const { operators, annotations, secondsWithoutOperator } = analysis.query(queries.deviceReport, {}).kernelTime;
  const listed = (list) => list.map(({ name, seconds }) => `${name} ${inMilliseconds(seconds)}`);
  expect([listed(operators), listed(annotations), secondsWithoutOperator]).toEqual([
    ['aten::addmm 4'],
    ['model 5', 'layer 4'],
    0.001,
  ]);
  expect(analysis.query(queries.functionProfile, {}).find(({ name }) => name === 'model').calls).toBe(1);
});

describe('bandwidth', () => {
  const args = {
    'Collective name': 'allreduce',
    'In msg nelems': 1e6,
    dtype: 'Float',
    'Group size': 4,
    'Process Group Name': '0',
  };
  const rankFrom = (start) => inMs().kernel(ALL_REDUCE, start, start, 10, 7, args);

  it('leaves the waiting out', async () => {
    const [{ algorithmBandwidth, busBandwidth, includesWaiting }] = (await reportOf(...[0, 2, 8, 5].map(rankFrom)))
      .bandwidths;
    expect([algorithmBandwidth, busBandwidth, includesWaiting]).toEqual([2e9, 3e9, false]);
  });

  it('is a lower bound where ranks are missing, which Health says', async () => {
    const { bandwidths, trace, waits } = new Analysis(await openFiles(filesOf([rankFrom(0)], 4))).query(
      queries.analyze,
      {},
    );
    expect(bandwidths).toMatchObject([{ ranks: 4, algorithmBandwidth: 4e8, includesWaiting: true }]);
    expect([trace.health.map(({ kind }) => kind), waits.waitAtNxN]).toEqual([
      ['missingRank', 'unmatchedCollective'],
      null,
    ]);
  });

  it('has the factors of the NCCL tests', () => {
    expect(['allreduce', 'allgather', 'reduceScatter', 'alltoall', 'bcast'].map((name) => busFactor(name, 8))).toEqual([
      1.75, 0.875, 0.875, 0.875, 1,
    ]);
  });
});

it('does not match unnamed collectives that only sometimes overlap', async () => {
  const rankOf = (starts) => starts.reduce((file, start) => file.kernel(ALL_REDUCE, start, start, start + 2), inMs());
  const { trace } = (await analysisOf(rankOf([0, 10, 20, 30]), rankOf([1, 15, 25]))).query(queries.analyze, {});
  expect(trace.health).toMatchObject([{ kind: 'unmatchedCollective', count: 7 }]);
});

it('reports a kernel that is recorded over later ones of its stream', async () => {
  const { trace } = (await analysisOf(inMs().kernel('a', 0, 0, 9).kernel('b', 1, 2, 3))).query(queries.analyze, {});
  expect(trace.health).toMatchObject([{ kind: 'overrunningKernel', count: 1 }]);
});

describe('the table of communication kernels', () => {
  it.each([
    ['ncclKernel_SendRecv_RING_SIMPLE_Sum_int8_t(ncclDevComm*)', 'alltoall'],
    ['ncclDevKernel_ReduceScatter_Sum_bf16_RING_LL', 'reduceScatter'],
    ['ncclSymkDevKernel_AllReduce_RSxLDMC_AGxSTMC_sum_bf16', 'allreduce'],
    ['ncclDevKernel_Generic_4(ncclDevComm*)', 'unknown'],
    ['void rcclGenericKernel<1>', 'unknown'],
    ['mscclKernel_Sum_half_LL', 'unknown'],
    ['void deep_ep::internode_ll::dispatch<true>', 'alltoall'],
    ['void deep_ep::internode::get_dispatch_layout<256>', undefined],
    ['void vllm::cross_device_reduce_2stage<half, 8>', 'allreduce'],
    ['multimem_all_gather_kernel', 'allgather'],
    ['twoshotAllreduceKernel', 'allreduce'],
    ['void at::native::reduce_kernel<512, 1>', undefined],
    ['scatter_gather_elementwise_kernel', undefined],
  ])('%s: %s', (name, operation) => expect(communicationOfKernel(name)?.operation).toBe(operation));

  it.each(['allreduce', 'my_kernel allreduce'])('refuses the line "%s"', (line) => {
    expect(() => parseKernelPatterns(`# mine\n${line}`, 'kernels.txt')).toThrow(/^Line 2 of kernels.txt/);
  });

  it("takes a user's lines from the data folder, also for a trace that is cached", () =>
    inScratchFolder(async (folder) => {
      for (const name of ['data', 'trace']) mkdirSync(join(folder, name));
      const files = filesOf([0, 3].map((start) => inMs().kernel('void ring<2>(int)', start, start, 4)));
      for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, 'trace', name), text);
      const analyze = async () => JSON.parse((await run(['analyze', join(folder, 'trace'), '--json'], folder)).stdout);
      expect((await analyze()).devices[0].communication).toBe(0);
      writeFileSync(join(folder, 'data', 'communication-kernels.txt'), '\ufeff# Ours\r\n\r\nall_reduce\tring<2>(\r\n');
      const { devices, waits } = await analyze();
      expect([devices[0].communication, waits.waitAtNxN]).toEqual([0.004, 0.003]);
    }));
});

describe('findings', () => {
  it('count the time before the first kernel and after the last', async () => {
    const [top] = findingsOf(await analysisOf(inMs().operator('aten::linear', 0, 40).activity('gemm', 0.5, 4)));
    expect([top.kind, top.subject.region]).toEqual(['hostCode', 'aten::linear']);
  });

  it.each([
    [0.5, true],
    [2, false],
  ])('with %d ms of 10 in collectives of ranks that the trace lacks, give gains: %s', async (length, hasGain) => {
    const file = inMs()
      .loader(0, 5)
      .kernel('gemm', 5, 5, 10 - length)
      .kernel(ALL_REDUCE, 6, 10 - length, 10);
    const input = findingsOf(new Analysis(await openFiles(filesOf([file], 2)))).find(({ kind }) => kind === 'input');
    expect(input?.saving?.basis ?? '').toMatch(hasGain ? /ranks that the trace lacks/ : /^$/);
  });

  it('never mention MPI in a run without it', () =>
    inScratchFolder(async (folder) => {
      const { job, fault } = faults.slowGpu(seededRandom(1));
      mkdirSync(join(folder, 'trace'));
      for (const [name, text] of Object.entries(filesOf(simulateJob({ ...job, ...fault }, 1).files)))
        writeFileSync(join(folder, 'trace', name), text);
      const { stdout } = await run(['analyze', join(folder, 'trace')], folder);
      expect(stdout).toMatch(/computes longer than the others.*GPU time.*gemm_backward/s);
      expect(stdout).not.toMatch(/MPI/);
    }));
});
