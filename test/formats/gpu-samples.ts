import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { inScratchFolder } from '../support/open-trace';

// Small files as GPU profilers write them. Times are nanoseconds.

export const ALL_REDUCE = 'ncclDevKernel_AllReduce_Sum_f32_RING_LL';

export const globalId = (pid, tid = 0) => (1n << 48n) | (BigInt(pid) << 24n) | BigInt(tid);

const NAMED_BY_ID = new Set(['nameId', 'textId', 'demangledName', 'contentId']);

/** `{ table: rows }` as an export of Nsight Systems. A column that refers to a string is given its text. */
export function nsightFile(tables, sql = '') {
  return inScratchFolder((folder) => {
    const database = new sqlite.Database(join(folder, 'export'));
    database.exec(
      'PRAGMA page_size = 512; BEGIN; CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT NOT NULL)',
    );
    const ids = new Map();
    const idOf = (text) =>
      ids.get(text) ??
      ids.set(text, database.run('INSERT INTO StringIds (value) VALUES (?)', text).lastInsertRowid).get(text);
    for (const [table, rows] of Object.entries<object[]>(tables)) {
      const columns = [...new Set(rows.flatMap(Object.keys))];
      database.exec(`CREATE TABLE ${table} (${columns.map((column) => `"${column}"`)})`);
      for (const row of rows) {
        const values = columns.map((column) =>
          NAMED_BY_ID.has(column) && row[column] ? idOf(row[column]) : (row[column] ?? null),
        );
        database.run(`INSERT INTO ${table} VALUES (${columns.map(() => '?')})`, values);
      }
    }
    database.exec(`COMMIT; ${sql}`);
    database.close();
    return readFileSync(join(folder, 'export'));
  });
}

/** Joins the rows of tables with the same names. */
export function joinTables(...parts) {
  const tables = {};
  for (const [table, rows] of parts.flatMap(Object.entries)) tables[table] = [...(tables[table] ?? []), ...rows];
  return tables;
}

/** In each of three steps, a process computes for `work`, and then joins an all-reduce that ends at 900. */
export function trainingTables(pid, deviceId, work) {
  const [globalTid, onStream] = [globalId(pid, pid), { globalPid: globalId(pid), deviceId, streamId: 7 }];
  return joinTables(
    ...[0, 1000, 2000].map((at) => ({
      NVTX_EVENTS: [
        { start: at, end: at + 950, eventType: 59, text: `ProfilerStep#${at / 1000}`, globalTid },
        { start: at + 1, end: at + 9, eventType: 59, text: `aten::mm, seq = ${at}, op_id = ${at}`, globalTid },
        { start: at + 10, end: at + 19, eventType: 59, textId: 'ncclAllReduce', globalTid },
      ],
      CUPTI_ACTIVITY_KIND_RUNTIME: [
        { start: at + 2, end: at + 8, nameId: 'cudaLaunchKernel_v7000', correlationId: at + 1, globalTid },
        { start: at + 12, end: at + 18, nameId: 'cuLaunchKernelEx', correlationId: at + 2, globalTid },
        { start: at + 20, end: at + 910, nameId: 'cudaStreamSynchronize_ptsz_v7000', correlationId: at + 3, globalTid },
      ],
      CUPTI_ACTIVITY_KIND_KERNEL: [
        { start: at + 10, end: at + 10 + work, demangledName: 'gemm', correlationId: at + 1, ...onStream },
        { start: at + 10 + work, end: at + 900, demangledName: ALL_REDUCE, correlationId: at + 2, ...onStream },
      ],
      CUPTI_ACTIVITY_KIND_SYNCHRONIZATION: [{ syncType: 3, correlationId: at + 3, ...onStream }],
    })),
  );
}

/** Calls are `[table, name, start, end, columns]`. */
export function mpiTables(rank, calls, pid = 100 + rank) {
  const globalTid = globalId(pid, pid);
  return joinTables(
    { MPI_RANKS: [{ globalTid, rank }] },
    ...calls.map(([table, name, start, end, columns]) => ({
      [`MPI_${table}_EVENTS`]: [{ start, end, globalTid, textId: `MPI_${name}`, ...columns }],
    })),
  );
}

export function nsightSample() {
  const exchange = (rank) => {
    const message = { commHandle: 9, remoteRank: 1 - rank, tag: 0, size: 8 };
    return mpiTables(rank, [
      ['P2P', 'Irecv', 3000, 3010, { ...message, requestHandle: 1 }],
      ['P2P', 'Isend', 3020, 3030, { ...message, requestHandle: 2 }],
      ['START_WAIT', 'Waitall', 3040, 3100, { requestHandle: 1 }],
      ['START_WAIT', 'Waitall', 3040, 3100, { requestHandle: 2 }],
      ['COLLECTIVES', 'Bcast', 3200, 3300, { commHandle: 9, rootRank: 0, size: 8 }],
    ]);
  };
  return nsightFile(joinTables(trainingTables(100, 0, 300), trainingTables(101, 1, 700), exchange(0), exchange(1)));
}

/** One process of rocprofv3, which copies, computes for `work`, and then joins an all-reduce that ends at 900. */
export function rocprofProcess({ pid = 900, hostname = 'node', boot = 5e12, work = 300, gpu = 0 } = {}) {
  const record = (kind, operation, internal, start, end, more = {}) => ({
    kind,
    operation,
    thread_id: pid,
    correlation_id: { internal, external: 0 },
    start_timestamp: boot + start,
    end_timestamp: boot + end,
    ...more,
  });
  const dispatch = (kernel_id) => ({
    dispatch_info: { kernel_id, agent_id: { handle: 50 + gpu }, queue_id: { handle: 3 } },
  });
  const copy = { src_agent_id: { handle: 40 }, dst_agent_id: { handle: 50 + gpu }, bytes: 64 };
  return {
    metadata: { node: { hostname }, pid, init_time: boot, command: ['train', '--token', 'hunter2'] },
    agents: [
      { id: { handle: 40 }, type: 1, gpu_index: -1 },
      ...[0, 1].map((index) => ({ id: { handle: 50 + index }, type: 2, gpu_index: index })),
    ],
    strings: {
      buffer_records: [
        { kind: 'HIP_RUNTIME_API', operations: ['hipMemcpy', 'hipLaunchKernel', 'hipDeviceSynchronize'] },
        { kind: 'MARKER_CORE_API', operations: ['roctxRangePushA'] },
        { kind: 'MEMORY_COPY', operations: ['MEMORY_COPY_NONE', 'MEMORY_COPY_HOST_TO_DEVICE'] },
      ],
      marker_api: [{ key: 9, value: 'forward' }],
    },
    kernel_symbols: [
      { kernel_id: 1, kernel_name: '_Z4gemmv.kd', formatted_kernel_name: 'gemm()' },
      { kernel_id: 2, kernel_name: ALL_REDUCE },
    ],
    buffer_records: {
      kernel_dispatch: [record(3, 2, 3, 100 + work, 900, dispatch(2)), record(3, 2, 2, 100, 100 + work, dispatch(1))],
      hip_api: [record(0, 0, 1, 0, 50), record(0, 1, 2, 60, 70), record(0, 1, 3, 80, 90), record(0, 2, 4, 95, 910)],
      marker_api: [record(1, 0, 9, 55, 75)],
      memory_copy: [record(2, 1, 1, 10, 40, copy)],
      scratch_memory: [{ text: '}]' }],
    },
  };
}

export const rocprofFile = (...processes) => JSON.stringify({ 'rocprofiler-sdk-tool': processes });

function varint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

/** Pairs of a field's number and its value. As in protobuf, zeros are left out. */
function message(...fields) {
  return Buffer.concat(
    fields.flatMap(([number, value]) => {
      if (typeof value === 'number' || typeof value === 'bigint')
        return value ? [varint(number << 3), varint(value)] : [];
      return [varint((number << 3) | 2), varint(Buffer.byteLength(value)), Buffer.from(value)];
    }),
  );
}

/** `lines` is `{ name: [[name, start, end, stats]] }`. The value of `hlo_op` is written as a reference. */
function plane(name, lines, lineStart, ownStats = {}) {
  const [events, stats] = [new Map(), new Map()];
  const idIn = (ids, text) => ids.get(text) ?? ids.set(text, ids.size).get(text);
  const statsOf = (number, values = {}) =>
    Object.entries(values).map(([key, value]) => [
      number,
      message(
        [1, idIn(stats, key)],
        key === 'hlo_op' ? [7, idIn(stats, value)] : [typeof value === 'string' ? 5 : 3, value],
      ),
    ]);
  const eventOf = ([text, start, end, values]) => [
    4,
    message([1, idIn(events, text)], [2, 1000 * start], [3, 1000 * (end - start)], ...statsOf(4, values)),
  ];
  const written = Object.entries<[]>(lines).map(([line, own]) => [
    3,
    message([2, line], [3, lineStart], ...own.map(eventOf)),
  ]);
  const planeStats = statsOf(6, ownStats);
  const entries = (number, ids) =>
    [...ids].map(([text, id]) => [number, message([1, id], [2, message([1, id], [2, text])])]);
  return [1, message([2, name], ...written, ...entries(4, events), ...entries(5, stats), ...planeStats)];
}

/** The planes of one process of JAX with two GPUs, of which the second computes for longer. */
export const jaxPlanes = {
  ...Object.fromEntries(
    [300, 700].map((work, gpu) => [
      `/device:GPU:${gpu}`,
      {
        'Stream #13(Compute)': [
          ['MemcpyH2D', 50, 90, { memcpy_details: 'kind_src:pinned kind_dst:device size:64' }],
          ['fusion_1', 100, 100 + work, { correlation_id: 10 + gpu, hlo_op: 'fusion.1' }],
          [ALL_REDUCE, 100 + work, 900, { correlation_id: 20 + gpu, hlo_op: 'all-reduce.2' }],
        ],
        'XLA Modules': [['jit_step', 100, 900]],
      },
    ]),
  ),
  '/host:CPU': {
    ...Object.fromEntries(
      [0, 1].map((gpu) => [
        `execute/${gpu}`,
        [
          ['fusion_1', 10, 20, { correlation_id: 10 + gpu }],
          ['cuLaunchKernelEx', 30, 40, { correlation_id: 20 + gpu }],
        ],
      ]),
    ),
    python: [['train', 0, 950, { step_num: 4 }]],
  },
};

export const xplaneFile = (planes = jaxPlanes, startOfProfile = 1_700_000_000_000_000_001n, lineStart = 500n) =>
  message(
    ...Object.entries(planes).map(([name, lines]) => plane(name, lines, lineStart)),
    plane('Task Environment', {}, 0, { profile_start_time: startOfProfile }),
    [4, 'host'],
  );

/** The Chrome JSON that JAX writes beside it. */
export const jaxEvents = (planes = jaxPlanes) =>
  Object.entries(planes).flatMap(([plane, lines], pid) => [
    ...Object.entries<[]>(lines).flatMap(([line, events], tid) => [
      ...events.map(([name, start, end, stats = {}]) => {
        const args = Object.fromEntries(Object.entries(stats).map(([key, value]) => [key, String(value)]));
        return { ph: 'X', name, pid, tid, ts: start / 1000, dur: (end - start) / 1000, args };
      }),
      { ph: 'M', name: 'thread_name', pid, tid, args: { name: line } },
    ]),
    { ph: 'M', name: 'process_name', pid, args: { name: plane } },
  ]);
