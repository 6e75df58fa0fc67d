import type { DeviceEvents } from '../gpu/device-events';
import type { NcclCalls } from './nccl';
import { ofThread, type Tables, times } from './tables';

const EventType = { mark: 34, nestedRange: 59, freeRange: 60 } as const;

const TABLE = 'NVTX_EVENTS';
const columns = {
  ...times,
  ...ofThread,
  endingTid: 'endGlobalTid & 0xffffff',
  type: 'eventType',
  text: { text: 'text' },
  textId: 'textId',
  payload: { bytes: 'binaryData' },
};

/** The ranges and marks of the program and its libraries. Other rows only name domains, categories and threads. */
export function readNvtx(tables: Tables, events: DeviceEvents, nccl: NcclCalls): void {
  const { file } = tables;
  const payloads = nccl.payloadsOf(tables);
  for (const row of tables.rows(TABLE, columns)) {
    const { start, type } = row;
    if (type !== EventType.mark && type !== EventType.nestedRange && type !== EventType.freeRange) continue;
    const end = type === EventType.mark ? start : row.end;
    if (!file.accepts(start, end ?? start, TABLE)) continue;
    const process = file.process(row.pid ?? 0);
    // A range that another thread ends, or none, says nothing of what its first thread does meanwhile.
    const isShared = type === EventType.freeRange && (end === null || (row.endingTid ?? row.tid) !== row.tid);
    const track = isShared ? process.lane('NVTX ranges') : process.thread(row.tid ?? 0);
    const text = row.text ?? tables.string(row.textId);
    events.addRange(track, text, start, end);
    if (row.payload && text.startsWith('nccl')) nccl.addCall(track, text, start, payloads(row.payload));
  }
}
