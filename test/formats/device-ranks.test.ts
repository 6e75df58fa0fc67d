import { describe, expect, it } from 'vitest';
import { rankNumbers } from '../../src/shared/trace/rank-numbers';
import { ALL_REDUCE } from './gpu-samples';
import { callsOf, defectsOf, openEvents, openFiles, reportOf, rowsOf, samplesOf } from './read';

const slice = (name, pid, tid, ts, dur, cat?, args?) => ({ ph: 'X', name, pid, tid, ts, dur, cat, args });
const named = (pid, name) => ({ ph: 'M', name: 'process_name', pid, args: { name } });

/** One step of PyTorch, which computes for `work` and then joins an all-reduce. `id` is its first correlation id. */
const step = (host, device, work, { at = 0, id = 1 } = {}) => [
  slice('aten::mm', host, 5000, at, 5, 'cpu_op'),
  slice('cudaLaunchKernel', host, 5000, at + 1, 3, 'cuda_runtime', { correlation: id }),
  slice('cudaLaunchKernel', host, 5000, at + 6, 3, 'cuda_runtime', { correlation: id + 1 }),
  slice('gemm', device, 7, at + 10, work, 'kernel', { correlation: id }),
  slice(ALL_REDUCE, device, 7, at + 10 + work, 890 - work, 'kernel', { correlation: id + 1 }),
];
const profile = (traceEvents, rank?) =>
  JSON.stringify({ schemaVersion: 1, distributedInfo: rank === undefined ? undefined : { rank }, traceEvents });
const computeOf = (trace) => reportOf(trace).devices.map(({ rank, compute }) => [rank, Math.round(compute * 1e6)]);

describe('ranks of PyTorch that were merged into one file', () => {
  it.for([
    ['the order of their pids', [...step(51, 1, 700), ...step(50, 0, 300)]],
    ['their correlation ids', [...step(50, 1, 300), ...step(51, 0, 700, { id: 11 })]],
    ['the ranks in their pids', [...step('rank0 51', 'rank0 3', 300), ...step('rank1 50', 'rank1 2', 700)]],
    [
      'the ranks in their names',
      [
        ...step(51, 0, 300),
        ...step(50, 1, 700),
        named(51, 'RANK 0 - CPU'),
        named(0, 'RANK 0 - GPU'),
        named(50, 'RANK 1 - CPU'),
        named(1, 'RANK 1 - GPU'),
      ],
    ],
  ])('get their devices by %s', async ([, events]) => {
    const trace = await openFiles({ 'merged.json': profile(events, 0) });
    expect(computeOf(trace)).toEqual([
      [0, 300],
      [1, 700],
    ]);
    expect(reportOf(trace).waits.waitAtNxN).toBeCloseTo(400e-6, 9);
  });

  it.for([
    [8, [0, 1]],
    [7, [1, 1]],
  ])('give a device to a host without one if that knows %i launches where another knows 10', async ([known, ranks]) => {
    const steps = Array.from({ length: 5 }, (_, index) => ({ at: 1000 * index, id: 2 * index }));
    const events = steps.flatMap((options) => [...step(50, 0, 300, options), ...step(51, 1, 700, options)]);
    const isLost = ({ pid, args }) => pid === 50 && args?.correlation < 10 - known;
    expect(computeOf(await openEvents(events.filter((event) => !isLost(event)))).map(([rank]) => rank)).toEqual(ranks);
  });

  it('are not seen in one process with two devices', async () => {
    const trace = await openEvents([...step(50, 0, 300), ...step(50, 1, 700, { at: 20, id: 11 })]);
    expect(rowsOf(trace)).toEqual([['Thread 5000', 'GPU 0, stream 7', 'GPU 1, stream 7']]);
  });
});

describe("a profiler's cycles", () => {
  it.for([true, false])(
    'share the rows of their rank, without the pause between them; ranks stated: %s',
    async (isStated) => {
      const files = [0, 1].flatMap((rank) =>
        [0, 1].map((cycle) => [
          `node_${50 + rank}.170000000${cycle}000.pt.trace.json`,
          profile(step(50 + rank, 0, 300 + 400 * rank, { at: 1e6 * cycle }), isStated ? rank : undefined),
        ]),
      );
      const trace = await openFiles(Object.fromEntries(files));
      expect(rowsOf(trace).map(({ length }) => length)).toEqual([2, 2]);
      expect(callsOf(trace, 1000)[1]).toEqual([
        'gemm 10-310',
        `${ALL_REDUCE} 310-900`,
        'gemm 910-1210',
        `${ALL_REDUCE} 1210-1800`,
      ]);
      expect(defectsOf(trace)).toEqual({ pauseLeftOut: 1, inferredCollective: 2 });
      expect(trace.definitions.markers).toMatchObject([{ text: 'Pause of 999 ms left out', time: 900_000 }]);
      expect(reportOf(trace).waits.waitAtNxN).toBeCloseTo(800e-6, 9);
    },
  );

  it('are told from two runs of a rank by their pids', async () => {
    const trace = await openFiles({
      'a.json': profile(step(50, 0, 300), 0),
      'b.json': profile(step(60, 0, 300, { at: 5000 }), 0),
    });
    expect(defectsOf(trace)).toMatchObject({ severalRuns: 1 });
  });

  it.for([
    ['overlap in time', 'a.json', 'b.json', 100],
    ['are named like two runs', 'before.json', 'after.json', 5000],
    ['are named after two ranks', 'rank0.json', 'rank1.json', 5000],
  ])('are not seen in files of one pid that %s', async ([, one, other, at]) => {
    const trace = await openFiles({ [one]: profile(step(1, 0, 300)), [other]: profile(step(1, 0, 300, { at })) });
    expect(rankNumbers(trace.definitions)).toEqual([0, 1]);
  });
});

it("reads PyTorch's allocations as a counter for each device", async () => {
  const allocation = (ts, args) => ({
    ph: 'i',
    name: '[memory]',
    cat: 'cpu_instant_event',
    s: 't',
    pid: 50,
    tid: 5000,
    ts,
    args,
  });
  const trace = await openEvents([
    ...step(50, 0, 300),
    allocation(1, { 'Device Type': 1, 'Device Id': 2, Bytes: 8, 'Total Allocated': 108 }),
    ...[16, -4].map((Bytes, at) => allocation(2 + at, { 'Device Type': 0, 'Device Id': -1, Bytes })),
  ]);
  expect(samplesOf(trace)).toEqual([
    'Allocated memory, GPU 2=108',
    'Memory allocated since the start, CPU=16',
    'Memory allocated since the start, CPU=12',
  ]);
  expect(String(callsOf(trace))).not.toContain('[memory]');
});

describe('a pid that is no process', () => {
  const flow = (ph, pid, tid, ts) => ({ ph, pid, tid, ts, id: 0, cat: 'flow', name: 'dep' });

  it("is a device or an API in rocprof's JSON", async () => {
    const trace = await openEvents([
      slice('range', 5, 77, 0, 600),
      slice('hipMemcpy', 2, 77, 1, 9),
      slice('CopyHostToDevice', 1, 0, 2, 7),
      slice('hipLaunchKernel', 2, 77, 10, 5),
      slice('saxpy', 7, 0, 20, 500),
      slice('hipDeviceSynchronize', 2, 77, 16, 510),
      flow('s', 2, 77, 12),
      flow('t', 7, 0, 20),
      ...Object.entries({ 1: 'COPY', 2: 'CPU HIP API', 5: 'Markers and Ranges', 6: 'GPU0', 7: 'GPU1' }).map(
        ([pid, name]) => named(pid, name),
      ),
    ]);
    expect(rowsOf(trace)).toEqual([['Thread 77', 'GPU 1, copies', 'GPU 1, queue 0']]);
    expect(callsOf(trace, 1000).flat()).toEqual([
      'range 0-600',
      'range/hipMemcpy 1-10',
      'range/hipLaunchKernel 10-15',
      'range/hipDeviceSynchronize 16-526',
      'Memcpy HtoD (Host -> Device) 2-9',
      'saxpy 20-520',
    ]);
    expect(reportOf(trace)).toMatchObject({
      trace: { messages: 0 },
      waits: { waitForDevice: expect.closeTo(504e-6, 9) },
    });
  });

  it("is the devices in the autograd profiler's export", async () => {
    const [host, devices] = ['CPU functions', 'CUDA functions'];
    const trace = await openEvents([
      slice('add', host, 1, 0, 9),
      slice('add', devices, 3, 5, 95),
      flow('s', host, 1, 0),
      flow('f', devices, 3, 5),
    ]);
    expect([rowsOf(trace), computeOf(trace)]).toEqual([[['Thread 1', 'GPU 3']], [[0, 95]]]);
  });

  it("is a tensor in Horovod's timeline", async () => {
    const tensor = (pid) => [
      named(pid, `grad_${pid}`),
      slice('NEGOTIATE_ALLREDUCE', pid, 0, 40 * pid, 10),
      slice('MPI_ALLREDUCE', pid, 0, 40 * pid + 10, 20),
    ];
    const trace = await openEvents([...tensor(1), ...tensor(2)]);
    expect(rowsOf(trace)).toEqual([['grad_1', 'grad_2']]);
    expect(reportOf(trace).waits.waitAtNxN).toBeFalsy();
  });
});

describe("Extrae's streams", () => {
  const labels = (call, kernel) =>
    `EVENT_TYPE\n9 ${call} CUDA library call\nVALUES\n1 cudaLaunch\n4 cudaDeviceSynchronize\n\nEVENT_TYPE\n9 ${kernel} CUDA kernel\nVALUES\n1 stencil\n`;
  // The host names the kernel too, and the stream repeats the host's call that synchronises.
  const records = (call, kernel) => `#Paraver (01/01/2026 at 10:00):200_ns:1(1):1:1(2:1),0
1:1:1:1:1:0:10:1
1:1:1:1:2:0:20:2
2:1:1:1:1:10:${call}:1:${kernel}:1
3:1:1:1:1:10:10:1:1:1:2:20:20:0:1
2:1:1:1:1:11:${call}:0:${kernel}:0
2:1:1:1:1:12:${call}:4
1:1:1:1:2:20:110:1
2:1:1:1:2:20:${kernel}:1
2:1:1:1:2:110:${kernel}:0
2:1:1:1:2:111:${call}:4
2:1:1:1:2:112:${call}:0
2:1:1:1:1:112:${call}:0
1:1:1:1:1:112:200:1
`;

  it.for([
    [63000000, 63000006, '', 'Thread 2'],
    [63000001, 63000019, 'LEVEL THREAD SIZE 2\nTHREAD 1.1.1\nCUDA-D2.S1-node\n', 'GPU 1, stream 1'],
  ])('hold only kernels, with the types %i and %i', async ([call, kernel, rows, name]) => {
    const trace = await openFiles({ 'a.prv': records(call, kernel), 'a.pcf': labels(call, kernel), 'a.row': rows });
    expect(trace.definitions.locations[1]).toMatchObject({ kind: 'stream', name });
    expect(callsOf(trace)[1]).toEqual(['stencil 20-110']);
    expect(String(callsOf(trace)[0])).not.toContain('stencil');
    expect(reportOf(trace)).toMatchObject({
      trace: { messages: 0 },
      waits: { waitForDevice: expect.closeTo(98e-9, 12) },
    });
  });
});
