import { firstAbove } from '../../base/sorted';
import { copyName, type DeviceEvents } from '../gpu/device-events';
import type { NcclCalls } from './nccl';
import { ofThread, pidIn, type Tables, times } from './tables';

const onStream = { pid: pidIn('globalPid'), device: 'deviceId', stream: 'streamId', correlation: 'correlationId' };
const activity = { ...times, ...onStream };

/** By `copyKind`, and by `srcKind` or `dstKind`. The last three copies are of unified memory. */
const directions = [
  '',
  'HtoD',
  'DtoH',
  'HtoA',
  'AtoH',
  'AtoA',
  'AtoD',
  'DtoA',
  'DtoD',
  'HtoH',
  'PtoP',
  'HtoD',
  'DtoH',
  'DtoD',
];
const memories = ['Pageable', 'Pinned', 'Device', 'Array', 'Managed', 'Device Static', 'Managed Static'];

const SyncType = { event: 1, streamWaitsForEvent: 2, stream: 3 } as const;

/** Kernels, copies and memsets, and then the calls that launched them. */
export function readCuda(tables: Tables, events: DeviceEvents, nccl: NcclCalls): void {
  const { file } = tables;
  function* activities<Wanted extends Record<string, string>>(kind: string, columns: Wanted) {
    const table = `CUPTI_ACTIVITY_KIND_${kind}`;
    for (const row of tables.rows(table, { ...columns, ...activity })) {
      const { start, end, pid, device, stream } = row as Record<keyof typeof activity, number>;
      if (file.accepts(start, end, table))
        yield [row, file.process(pid ?? 0).stream(device ?? 0, stream ?? 0)] as const;
    }
  }

  for (const [row, stream] of activities('KERNEL', { name: 'demangledName', shortName: 'shortName' })) {
    const part = events.addKernel(
      stream,
      tables.string(row.name ?? row.shortName),
      row.start,
      row.end,
      row.correlation,
    );
    if (part) nccl.addKernel(part, row.correlation);
  }
  for (const [row, stream] of activities('GRAPH_TRACE', { graph: 'graphId' })) {
    events.addKernel(stream, `CUDA graph ${row.graph ?? ''}`.trim(), row.start, row.end, row.correlation);
    file.unsorted.defect('wholeGraph', file.name);
  }
  for (const [row, stream] of activities('MEMCPY', {
    bytes: 'bytes',
    kind: 'copyKind',
    from: 'srcKind',
    to: 'dstKind',
  })) {
    const name = copyName(
      directions[row.kind] || 'Unknown',
      memories[row.from] ?? 'Unknown',
      memories[row.to] ?? 'Unknown',
    );
    events.addCopy(stream, name, row.start, row.end, row.correlation, row.bytes);
  }
  for (const [row, stream] of activities('MEMSET', { bytes: 'bytes', memory: 'memKind' }))
    events.addCopy(
      stream,
      `Memset (${memories[row.memory] ?? 'Device'})`,
      row.start,
      row.end,
      row.correlation,
      row.bytes,
    );

  const table = 'CUPTI_ACTIVITY_KIND_RUNTIME';
  for (const row of tables.rows(table, { ...times, ...ofThread, name: 'nameId', correlation: 'correlationId' })) {
    if (!file.accepts(row.start, row.end, table)) continue;
    const thread = file.process(row.pid ?? 0).thread(row.tid ?? 0);
    events.addRuntimeCall(thread, tables.string(row.name), row.start, row.end, row.correlation);
    nccl.addRuntimeCall(thread, row.start, row.correlation);
  }
  readSyncs(tables, events);
}

/** By process and event: the calls that recorded it, in their order, and the stream of each. An event is used again and again. */
function readEventRecords(tables: Tables): Map<string, { calls: number[]; streams: Map<number, number> }> {
  const records: ReturnType<typeof readEventRecords> = new Map();
  for (const { pid, event, stream, correlation } of tables.rows('CUPTI_ACTIVITY_KIND_CUDA_EVENT', {
    ...onStream,
    event: 'eventId',
  })) {
    const own = records.get(`${pid} ${event}`) ?? { calls: [] as number[], streams: new Map() };
    records.set(`${pid} ${event}`, own);
    own.calls.push(correlation);
    own.streams.set(correlation, stream);
  }
  for (const { calls } of records.values()) calls.sort((one, other) => one - other);
  return records;
}

/** A wait for all streams needs no record, and a wait for an unknown event is left to the analysis. */
function readSyncs(tables: Tables, { links }: DeviceEvents): void {
  const eventRecords = readEventRecords(tables);
  const columns = { ...onStream, type: 'syncType', event: 'eventId' };
  for (const { pid, stream, correlation: call, type, event } of tables.rows(
    'CUPTI_ACTIVITY_KIND_SYNCHRONIZATION',
    columns,
  )) {
    const process = tables.file.processes.get(pid);
    const own = process?.usedStream(stream);
    if (type === SyncType.stream && own) links.addSync({ call, waiting: null, awaited: own });
    const waiting = type === SyncType.event ? null : type === SyncType.streamWaitsForEvent ? own : undefined;
    const records = waiting !== undefined && eventRecords.get(`${pid} ${event}`);
    if (!records) continue;
    // Correlation ids rise in the order of a process's calls.
    const eventCall = records.calls[firstAbove(records.calls, call) - 1];
    const awaited = process?.usedStream(records.streams.get(eventCall) as number);
    if (awaited) links.addSync({ call, waiting, awaited, eventCall });
  }
}
