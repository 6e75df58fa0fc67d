import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { communicationLayer } from '../../src/shared/analysis/matching/communication-layer';
import { Analysis } from '../../src/shared/analysis/runner/analysis';
import { rankNumbers } from '../../src/shared/trace/rank-numbers';
import { inScratchFolder, openTrace } from '../support/open-trace';
import { ALL_REDUCE, globalId, joinTables, mpiTables, nsightFile, nsightSample, trainingTables } from './gpu-samples';
import { callsOf, contentOf, defectsOf, messagesOf, openContent, openFiles, reportOf, rowsOf } from './read';

const open = async (...parts) => openContent(await nsightFile(joinTables(...parts)));
const tablesOf = (trace) => new Analysis(trace, { clockCorrection: false }).layer(communicationLayer);
const nanoseconds = (seconds) => Math.round(seconds * 1e9);
const startedAt = (time) => ({
  TARGET_INFO_SESSION_START_TIME: [{ utcEpochNs: 1_700_000_000_000_000_001n + BigInt(time) }],
});
const [globalTid, onStream] = [globalId(5, 5), { globalPid: globalId(5), deviceId: 0, streamId: 7 }];

describe('CUDA and NVTX', () => {
  it('joins kernels to their launches within each process, and matches NCCL between them', async () => {
    const trace = await open(trainingTables(21, 1, 700), trainingTables(30, 0, 300));
    expect(rowsOf(trace)).toEqual([
      ['Thread 30', 'GPU 0, stream 7'],
      ['Thread 21', 'GPU 1, stream 7'],
    ]);
    expect(callsOf(trace)[0].slice(0, 6)).toEqual([
      'ProfilerStep 0-950',
      'ProfilerStep/aten::mm 1-9',
      'ProfilerStep/aten::mm/cudaLaunchKernel 2-8',
      'ProfilerStep/ncclAllReduce 10-19',
      'ProfilerStep/ncclAllReduce/cuLaunchKernelEx 12-18',
      'ProfilerStep/cudaStreamSynchronize 20-910',
    ]);
    const { devices, waits, iterations } = reportOf(trace);
    expect(devices.map(({ compute }) => nanoseconds(compute))).toEqual([900, 2100]);
    expect(nanoseconds(waits.waitAtNxN)).toBe(1200);
    expect(iterations.count).toBe(3);
  });

  it('names copies by their memories, and warns of graphs without kernels', async () => {
    const trace = await open({
      CUPTI_ACTIVITY_KIND_MEMCPY: [{ start: 0, end: 5, bytes: 8, copyKind: 2, srcKind: 2, dstKind: 0, ...onStream }],
      CUPTI_ACTIVITY_KIND_MEMSET: [{ start: 5, end: 6, bytes: 8, ...onStream }],
      CUPTI_ACTIVITY_KIND_GRAPH_TRACE: [{ start: 7, end: 9, graphId: 2, ...onStream }],
    });
    expect(callsOf(trace)).toEqual([
      ['Memcpy DtoH (Device -> Pageable) 0-5', 'Memset (Device) 5-6', 'CUDA graph 2 7-9'],
    ]);
    expect(defectsOf(trace)).toEqual({ wholeGraph: 1 });
  });

  it('follows a stream that waits for the latest record of an event', async () => {
    const calls = [
      'cudaLaunchKernel',
      'cudaEventRecord',
      'cudaLaunchKernel',
      'cudaEventRecord',
      'cudaStreamWaitEvent',
      'cudaLaunchKernel',
    ];
    const trace = await open({
      CUPTI_ACTIVITY_KIND_RUNTIME: calls.map((nameId, id) => ({
        start: 2 * id,
        end: 2 * id + 1,
        nameId,
        correlationId: id,
        globalTid,
      })),
      CUPTI_ACTIVITY_KIND_KERNEL: [
        { start: 20, end: 110, demangledName: 'unrelated', correlationId: 0, ...onStream },
        { start: 20, end: 100, demangledName: 'awaited', correlationId: 2, ...onStream, streamId: 8 },
        { start: 120, end: 200, demangledName: 'waiting', correlationId: 5, ...onStream, streamId: 9 },
      ],
      CUPTI_ACTIVITY_KIND_CUDA_EVENT: [
        { eventId: 4, correlationId: 3, ...onStream, streamId: 8 },
        { eventId: 4, correlationId: 1, ...onStream },
      ],
      CUPTI_ACTIVITY_KIND_SYNCHRONIZATION: [{ syncType: 2, eventId: 4, correlationId: 4, ...onStream, streamId: 9 }],
    });
    const onPath = reportOf(trace).criticalPath.regions.flatMap(({ name, exclusive }) => (exclusive > 0 ? name : []));
    expect(onPath).toContain('awaited');
    expect(onPath).not.toContain('unrelated');
  });

  it('keeps ranges that other threads end, and processes without a device, on lanes', async () => {
    const range = { start: 0, end: 50, eventType: 60, text: 'request', globalTid };
    const trace = await open(trainingTables(5, 0, 300), {
      NVTX_EVENTS: [
        { ...range, endGlobalTid: globalId(5, 6) },
        { ...range, eventType: 59, text: 'load', globalTid: globalId(4, 4) },
        { ...range, eventType: 75, text: 'a domain' },
      ],
      ThreadNames: [{ globalTid, nameId: 'python' }],
    });
    expect(rowsOf(trace)).toEqual([['Thread 5 (python)', 'GPU 0, stream 7', 'Process 4, Thread 4', 'NVTX ranges']]);
    expect(callsOf(trace).slice(2)).toEqual([['load 0-50'], ['request 0-50']]);
  });

  it.for([
    ['a thread each', 6, 2],
    ['one thread', 5, 1],
  ])('sees replicas in communicating devices only if they have threads of their own: %s', async ([, tid, ranks]) => {
    const second = trainingTables(5, 1, 700);
    for (const row of Object.values<object[]>(second).flat()) {
      if (row.correlationId) row.correlationId += 500;
      if (row.globalTid) row.globalTid = globalId(5, tid);
    }
    const { trace, devices } = reportOf(await open(trainingTables(5, 0, 300), second));
    expect([trace.ranks, devices.length]).toEqual([ranks, 2]);
  });
});

describe("NCCL's payloads", () => {
  const NVTX_PAYLOAD_SCHEMA_ENTRIES = [
    { schemaId: 77, type: 18, name: 'NCCL communicator ID', offset: null },
    { schemaId: 77, type: 22, name: 'Message size [bytes]', offset: 8 },
    { schemaId: 77, type: 5, name: 'Peer rank', offset: 16 },
  ];

  function withPayloads(tables, textId, kernel, peer = 0) {
    const binaryData = new Uint8Array(
      new BigUint64Array([1n, 77n, 24n, 56n, 2n ** 63n + 1n, 4096n, BigInt(peer)]).buffer,
    );
    for (const row of tables.NVTX_EVENTS) if (row.textId) Object.assign(row, { textId, binaryData });
    for (const row of tables.CUPTI_ACTIVITY_KIND_KERNEL)
      if (row.demangledName === ALL_REDUCE) row.demangledName = kernel;
    return tables;
  }

  it('give a collective its communicator and its size', async () => {
    const ranks = [300, 700].map((work, rank) =>
      withPayloads(trainingTables(5 + rank, rank, work), 'ncclAllGather', 'ncclDevKernel_Generic'),
    );
    const trace = await open(...ranks, { NVTX_PAYLOAD_SCHEMA_ENTRIES });
    const { sent, received, communicator } = tablesOf(trace).collectives;
    expect([sent.get(0), received.get(0), trace.definitions.communicators[communicator.get(0)].name]).toEqual([
      4096,
      8192,
      'NCCL communicator 8000000000000001',
    ]);
    expect(defectsOf(trace)).toEqual({});
  });

  it('make a message of a single send', async () => {
    const ranks = ['ncclSend', 'ncclRecv'].map((call, rank) =>
      withPayloads(trainingTables(5 + rank, rank, 300), call, 'ncclDevKernel_SendRecv', 1 - rank),
    );
    expect(messagesOf(await open(...ranks, { NVTX_PAYLOAD_SCHEMA_ENTRIES }))).toEqual([
      '0@1310 > 1@1900',
      '0@2310 > 1@2900',
      '0@310 > 1@900',
    ]);
  });
});

describe('MPI', () => {
  const to = (remoteRank, more = {}) => ({ commHandle: 9, remoteRank, tag: 1, size: 8, ...more });

  it('aligns the files of ranks by the time of day, and orders them by rank', async () => {
    const trace = await openFiles({
      'report_90.sqlite': await nsightFile({ ...mpiTables(0, [['P2P', 'Send', 1, 11, to(1)]]), ...startedAt(100) }),
      'report_8.sqlite.gz': gzipSync(
        await nsightFile({ ...mpiTables(1, [['P2P', 'Recv', 0, 120, to(0)]]), ...startedAt(0) }),
      ),
      'report_8.nsys-rep': 'NVIDIA Tegra Profiler Report ',
    });
    expect(contentOf(trace)).toEqual({
      calls: [['MPI_Send 101-111'], ['MPI_Recv 0-120']],
      messages: ['0@101 > 1@120'],
      health: {},
    });
    expect(nanoseconds(reportOf(trace).waits.lateSender)).toBe(101);
  });

  it('makes one call of the rows of a wait, and completes requests that share a handle', async () => {
    const wait = (start, end, requestHandle) => ['START_WAIT', 'Waitall', start, end, { requestHandle }];
    const trace = await open(
      mpiTables(0, [
        ['P2P', 'Isend', 10, 11, to(1, { requestHandle: 7 })],
        ['P2P', 'Isend', 12, 13, to(1, { requestHandle: 7, tag: 2 })],
        wait(14, 15, 7),
        wait(14, 15, 7),
      ]),
      mpiTables(1, [
        ['P2P', 'Irecv', 0, 1, to(0, { requestHandle: 1, tag: 2 })],
        ['P2P', 'Irecv', 2, 3, to(0, { requestHandle: 2 })],
        ['START_WAIT', 'Test', 4, 5, { requestHandle: 1 }],
        wait(6, 20, 2),
        ['START_WAIT', 'Test', 21, 22, { requestHandle: 1 }],
      ]),
    );
    expect(callsOf(trace)[0]).toEqual(['MPI_Isend 10-11', 'MPI_Isend 12-13', 'MPI_Waitall 14-15']);
    expect(messagesOf(trace)).toEqual(['0@10 > 1@20', '0@12 > 1@22']);
    const { sends, calls } = tablesOf(trace);
    expect([...sends.call].map((call) => calls.enter.get(call))).toEqual([14, 14]);
  });

  it('reads persistent requests and both halves of MPI_Sendrecv, and skips MPI_PROC_NULL', async () => {
    const rankOf = (rank, init) =>
      mpiTables(rank, [
        ['P2P', init, 0, 1, to(1 - rank, { requestHandle: 3 })],
        ...[10, 20].flatMap((at) => [
          ['START_WAIT', 'Start', at, at + 1, { requestHandle: 3 }],
          ['START_WAIT', 'Wait', at + 2, at + 3, { requestHandle: 3 }],
        ]),
        ['P2P', 'Sendrecv', 30, 35, to(rank === 1 ? 0 : -2)],
        ['P2P', 'Sendrecv', 30, 35, to(rank === 0 ? 1 : -2)],
      ]);
    const trace = await open(rankOf(0, 'Send_init'), rankOf(1, 'Recv_init'));
    expect(messagesOf(trace)).toEqual(['0@10 > 1@13', '0@20 > 1@23', '1@30 > 0@35']);
  });

  it.for(['commUid', 'groupRootUid'])(
    'finds peers and members within a communicator that is known by its %s',
    async (column) => {
      // The halves are ranks 2 and 0, and 3 and 1. Each rank has a handle of its own.
      const rankOf = (rank) => ({
        ...mpiTables(rank, [
          ['P2P', rank < 2 ? 'Send' : 'Recv', 10, 20, to(rank < 2 ? 0 : 1, { commHandle: 50 + rank })],
          [
            'COLLECTIVES',
            'Allreduce',
            30 + 10 * rank,
            60 + 10 * (rank % 2),
            { commHandle: 50 + rank, size: 8, recvSize: 8 },
          ],
          ['COLLECTIVES', 'Iallreduce', 80, 81, { commHandle: 9, size: 4, recvSize: 4, requestHandle: 1 }],
          ['START_WAIT', 'Wait', 82, 90, { requestHandle: 1 }],
        ]),
        MPI_COMMUNICATORS: [
          {
            rank,
            timestamp: 5,
            commHandle: 50 + rank,
            parentHandle: 9,
            localRank: rank < 2 ? 1 : 0,
            size: 2,
            [column]: 2n ** 60n + BigInt(rank % 2),
          },
        ],
      });
      const trace = await open(...[0, 1, 2, 3].map(rankOf));
      expect(messagesOf(trace)).toEqual(['0@0 > 2@10', '1@0 > 3@10']);
      const { waits, trace: summary } = reportOf(trace);
      expect(nanoseconds(waits.waitAtNxN)).toBe(40);
      expect(summary.health).toEqual([]);
      expect([...tablesOf(trace).collectives.received]).toEqual([8, 4, 8, 4, 8, 4, 8, 4]);
    },
  );

  it('does not take a second communicator that is not recorded for that of all ranks', async () => {
    const rankOf = (rank) =>
      mpiTables(
        rank,
        [9, 10].map((commHandle) => [
          'COLLECTIVES',
          'Barrier',
          100 * commHandle + 10 * rank,
          100 * commHandle + 50,
          { commHandle },
        ]),
      );
    const { waits, trace } = reportOf(await open(rankOf(0), rankOf(1)));
    expect(nanoseconds(waits.waitAtBarrier)).toBe(10);
    expect(trace.health).toMatchObject([{ severity: 'warning' }]);
  });

  it('keeps the number of a single rank, and refuses two files of one rank', async () => {
    const file = await nsightFile(mpiTables(3, [['OTHER', 'Init', 0, 5]]));
    const trace = await openContent(file);
    expect([rankNumbers(trace.definitions), defectsOf(trace)]).toEqual([[3], { missingRank: 3 }]);
    await expect(openFiles({ 'before.sqlite': file, 'after.sqlite': file })).rejects.toThrow(/several traces/);
  });
});

describe('the file', () => {
  it.for(['', 'PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL'])(
    'is read without a change to its folder: %s',
    (sql) =>
      inScratchFolder(async (scratch) => {
        const folder = join(scratch, 'run');
        const bytes = await nsightFile(trainingTables(5, 0, 300), sql);
        // What another reader left behind.
        mkdirSync(join(folder, 'a.sqlite.lock'), { recursive: true });
        writeFileSync(join(folder, 'a.sqlite'), bytes, { mode: 0o444 });
        chmodSync(folder, 0o555);
        const changed = () => statSync(folder, { bigint: true }).ctimeNs;
        const before = changed();
        expect((await openTrace(folder)).events).toBe(24);
        expect([changed(), readdirSync(folder), readFileSync(join(folder, 'a.sqlite'))]).toEqual([
          before,
          ['a.sqlite', 'a.sqlite.lock'],
          bytes,
        ]);
        chmodSync(folder, 0o755);
      }),
  );

  it('gives the events before a cut', async () => {
    const trace = await openContent((await nsightSample()).subarray(0, -600));
    expect(defectsOf(trace)).toMatchObject({ truncatedFile: 1 });
    expect(callsOf(trace)[1]).toContain('gemm 10-310');
  });

  it('does not run a view that stands in for a table', async () => {
    const endless =
      'CREATE VIEW NVTX_EVENTS AS WITH RECURSIVE r(start) AS (SELECT 1 UNION ALL SELECT 1 FROM r) SELECT * FROM r';
    await expect(openContent(await nsightFile({}, endless))).rejects.toThrow(/holds no CUDA, NVTX or MPI events/);
  });

  it.for([
    [
      { "it's.nsys-rep": 'NVIDIA Tegra Profiler Report 2025' },
      /\n {2}nsys export --type sqlite .*--output '\S+\/it'\\''s\.sqlite' '\S+\/it'\\''s\.nsys-rep'$/,
    ],
    [{ 'a.nsys-rep': 'x', 'b.nsys-rep': 'x' }, /for report in \S+\/\*\.nsys-rep; do nsys export .* "\$report"; done$/],
    [{ 'a.db': 'SQLite format 3\0 rocpd_metadata' }, /rocprofv3 --output-format json/],
    [{ 'a.sqlite': 'SQLite format 3\0' }, /not exported by Nsight Systems/],
  ])('says what to do with %o', ([contents, message]) => expect(openFiles(contents)).rejects.toThrow(message));
});
