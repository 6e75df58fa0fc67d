import { describe, expect, it } from 'vitest';
import { queries } from '../../src/shared/query/registry/queries';
import { ALL_REDUCE, AUTOGRAD, analysisOf, inMilliseconds, MAIN, pathOf, RankFile, replayed, scaled } from './kineto';

const inMs = () => new RankFile(1000);
const LOADER = 'enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__';
const BACKWARD = 'autograd::engine::evaluate_function: MmBackward0';
const waitsOf = (analysis) => analysis.query(queries.analyze, {}).waits;

describe('one GPU, with a backward pass and an all-reduce', () => {
  function example() {
    const file = inMs().loader(0, 40).operator('forward', 40, 50).kernel('K1', 40, 40, 70);
    file.operator(BACKWARD, 50, 60, AUTOGRAD);
    file.activity('K2', 70, 90, file.call('cudaLaunchKernel', 52, 52, AUTOGRAD));
    file.activity(ALL_REDUCE, 90, 105, file.call('cudaLaunchKernel', 55, 55, AUTOGRAD), 20);
    file.operator('step', 60, 65).call('cudaStreamWaitEvent', 61);
    file.kernel('K3', 62, 105, 110).call('cudaDeviceSynchronize', 65, 110);
    return analysisOf(file);
  }

  it('splits the time of the device, and follows the path through both streams', async () => {
    const analysis = await example();
    const [{ seconds, compute, exposedCommunication, idle }] = analysis.query(queries.deviceReport, {}).devices;
    expect([seconds, compute, exposedCommunication, idle].map(inMilliseconds)).toEqual([70, 55, 15, 0]);
    expect(pathOf(analysis)).toEqual({ 'enumerate(DataLoader)': 40, K1: 30, K2: 20, [ALL_REDUCE]: 15, K3: 5 });
  });

  it.each([
    [[], 110],
    [[[LOADER, 0]], 70],
    [[[ALL_REDUCE, 0]], 95],
    [
      [
        ['K1', 0.1],
        ['K2', 0.1],
      ],
      75,
    ],
    [[[BACKWARD, 2]], 110],
    [[[BACKWARD, 10]], 157],
  ])('replays %j in %d ms', async (changes, milliseconds) => {
    expect(scaled(await example(), ...changes)).toBe(milliseconds);
  });
});

describe('two ranks over Gloo', () => {
  function example() {
    const rankOf = (loading) => {
      const posted = loading + 20;
      const file = inMs()
        .loader(0, loading)
        .operator('aten::mm', loading, posted)
        .operator('c10d::allreduce_', posted, posted);
      return file.range('gloo:all_reduce', posted, 75, MAIN + 2).operator('optimizer', 75, 80);
    };
    return analysisOf(rankOf(10), rankOf(50));
  }

  it('follows the all-reduce through its worker, back to the slow loader', async () => {
    const analysis = await example();
    const { waits, delays, criticalPath } = analysis.query(queries.analyze, {});
    expect(inMilliseconds(waits.waitAtNxN)).toBe(40);
    expect(pathOf(analysis)).toEqual({
      'enumerate(DataLoader)': 50,
      'aten::mm': 20,
      'gloo:all_reduce': 5,
      optimizer: 5,
    });
    expect(criticalPath.ranks[0].rank).toBe(1);
    expect(delays.causes).toMatchObject([{ rank: 1, region: LOADER }]);
    const { origin } = analysis.query(queries.whyWait, { wait: 0 });
    expect([origin.name, origin.location, inMilliseconds(origin.excess)]).toEqual([LOADER, 2, 40]);
  });

  it.each([
    [1, 1, 80],
    [1, 0.2, 40],
    [1, 0, 40],
    [0, 0, 80],
  ])("replays rank %d's loader times %d in %d ms", async (rank, factor, milliseconds) => {
    expect(scaled(await example(), [LOADER, factor, [rank]])).toBe(milliseconds);
  });

  it('follows a message whose peer the operator names', async () => {
    const inputs = (peer) => ({ 'Concrete Inputs': ['', '', `${peer}`, '0'] });
    const sender = inMs()
      .range('produce', 0, 30)
      .operator('c10d::send', 30, 31, MAIN, inputs(1))
      .range('gloo:send', 30.5, 32);
    const receiver = inMs()
      .operator('c10d::recv_', 0, 1, MAIN, inputs(0))
      .range('gloo:recv', 0.5, 32)
      .range('consume', 32, 40);
    const analysis = await analysisOf(sender, receiver);
    expect(pathOf(analysis)).toMatchObject({ produce: 30, consume: 8 });
    expect(scaled(analysis, ['produce', 0.5])).toBe(25);
  });
});

describe('a stream that waits for another', () => {
  it('does so as recorded, even where it did not have to', async () => {
    const file = inMs().kernel('first', 0, 0, 10);
    const event = file.call('cudaEventRecord', 1);
    file.kernel('unrelated', 2, 10, 12).operator('pause', 3, 20);
    const correlation = file.call('cudaStreamWaitEvent', 19);
    const args = {
      cuda_sync_kind: 'Stream Wait Event',
      wait_on_stream: 7,
      wait_on_cuda_event_record_corr_id: event,
      correlation,
    };
    file.slice('cuda_sync', 'Stream Wait Event', 19, 19, { pid: 0, tid: 20, args }).kernel('second', 20, 20, 30, 20);
    expect(scaled(await analysisOf(file), ['pause', 0])).toBe(20);
  });

  it.each([
    [0.04, 15.04],
    [0.06, 20.06],
  ])('is inferred if it begins within 50 µs of the end, here %d ms', async (after, milliseconds) => {
    const file = inMs()
      .kernel('first', 0, 0, 10)
      .kernel('second', 1, 10 + after, 20 + after, 20);
    expect(scaled(await analysisOf(file), ['first', 0.5])).toBe(milliseconds);
  });

  it('keeps faster kernels from overtaking an all-reduce that was done in time', async () => {
    const file = inMs().kernel('backward', 0, 0, 10).kernel(ALL_REDUCE, 1, 10, 20, 20).kernel('more', 2, 10, 30);
    file.call('cudaStreamWaitEvent', 3);
    expect(scaled(await analysisOf(file.kernel('update', 4, 30, 35)), ['more', 0])).toBe(25);
  });
});

it('stays on a stream whose kernels overlap, and finds the launch of each', async () => {
  const file = inMs()
    .operator('aten::a', 0, 1)
    .kernel('a', 0, 0, 10)
    .operator('aten::b', 1, 2)
    .kernel('b', 1.5, 9, 20)
    .kernel('c', 3, 19, 25);
  const analysis = await analysisOf(file);
  expect(pathOf(analysis)).toEqual({ a: 9, b: 10, c: 6 });
  expect(scaled(analysis, ['b', 0.5])).toBe(20);
  const { devices, kernelTime } = analysis.query(queries.deviceReport, {});
  expect([inMilliseconds(devices[0].compute), kernelTime.operators.map(({ name }) => name)]).toEqual([
    25,
    ['aten::b', 'aten::a'],
  ]);
});

it("does not tie a graph's later kernels to the call that is still launching it", async () => {
  const file = inMs();
  const graph = file.call('cudaGraphLaunch', 0, 9);
  for (const start of [1, 5.001, 9.002]) file.activity('node', start, start + 4, graph);
  expect(pathOf(await analysisOf(file))).toMatchObject({ cudaGraphLaunch: 1, node: 12 });
});

describe('the host', () => {
  it('waits in a sync that did not hold it up, once it is faster', async () => {
    const file = inMs().kernel('gemm', 0, 0, 10).operator('slow', 0, 20).operator('after', 21, 25);
    file.call('cudaStreamSynchronize', 20, 21);
    const analysis = await analysisOf(file);
    expect([waitsOf(analysis).waitForDevice, scaled(analysis, ['slow', 0])]).toEqual([0, 15]);
  });

  it('does not wait for a stream that it did not synchronise', async () => {
    const file = inMs()
      .kernel('short', 0, 0, 10)
      .kernel('other', 0.1, 0.1, 10.005, 20)
      .kernel('other', 0.2, 10.006, 11, 20);
    file.call('cudaStreamSynchronize', 1, 10.01);
    expect(pathOf(await analysisOf(file.operator('after', 10.01, 20)))).toMatchObject({ short: 10 });
  });

  it.each([
    ['Pageable', 9, 12],
    ['Pinned', 0, 17],
  ])('in a copy to %s memory waits %d ms', async (memory, waited, milliseconds) => {
    const file = inMs().kernel('gemm', 0, 0, 10).operator('after', 12, 17);
    file.activity(`Memcpy DtoH (Device -> ${memory})`, 10, 12, file.call('cudaMemcpyAsync', 1, 12));
    const analysis = await analysisOf(file);
    expect([inMilliseconds(waitsOf(analysis).waitForDevice), scaled(analysis, ['gemm', 0.5])]).toEqual([
      waited,
      milliseconds,
    ]);
  });

  it.each([
    [1000, true],
    [700, false],
  ])('with %d launches pending, waits for room in the queue: %s', async (depth, waits) => {
    const file = new RankFile();
    for (let kernel = 0, now = 0; kernel < 2000; kernel++) {
      const returns = Math.max(now + 2, 100 * (kernel - depth) + 6);
      file.activity('gemm', 5 + 100 * kernel, 105 + 100 * kernel, file.call('cudaLaunchKernel', now, returns));
      now = returns + 1;
    }
    expect(scaled(await analysisOf(file), ['gemm', 0.25]) < 60).toBe(waits);
  });
});

it('takes no notice of a helper thread that sleeps until after the run', async () => {
  const file = inMs().operator('aten::mm', 0, 1).kernel('gemm', 0, 0, 10);
  const analysis = await analysisOf(file.slice('python_function', 'threading.py(1): wait', 0, 50, { tid: MAIN + 9 }));
  expect([pathOf(analysis), replayed(analysis), scaled(analysis, ['gemm', 0.5])]).toEqual([{ gemm: 10 }, 10, 5]);
});
