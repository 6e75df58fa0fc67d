import { copyName, type DeviceEvents } from '../gpu/device-events';
import type { ProfiledFile, ProfiledProcess } from '../gpu/profiled-file';
import type { Step, Walker } from './walker';

// The fields that are read. Any of them may be missing, or of another type, in a damaged file.

interface Handle {
  handle?: number;
}

interface BufferRecord {
  kind: number;
  operation: number;
  thread_id?: number;
  correlation_id?: { internal?: number };
  start_timestamp: number;
  end_timestamp: number;
  dispatch_info?: { kernel_id?: number; agent_id?: Handle; queue_id?: Handle };
  src_agent_id?: Handle;
  dst_agent_id?: Handle;
  bytes?: number;
}

const GPU_AGENT = 2;

const textIn = (value: unknown) => (typeof value === 'string' ? value : '');
const numberIn = (value: unknown) => (typeof value === 'number' ? value : null);

/** Reads one element of `rocprofiler-sdk-tool`. Its records refer to lists that rocprofv3 writes before them. */
export class ProcessReader {
  host = '';
  /** Whether the lists came after the records, as in a file whose keys were sorted. Those then need a second pass. */
  hasSkippedRecords = false;
  private pid = 0;
  private hasSymbols = false;
  private readonly devices = new Map<unknown, number>();
  private readonly kernels = new Map<unknown, string>();
  private readonly markers = new Map<unknown, string>();
  /** By the kind of record. */
  private readonly operations: unknown[][] = [];

  constructor(
    private readonly events: DeviceEvents,
    private readonly file: ProfiledFile,
  ) {}

  firstPass(walker: Walker): Step {
    const strings: Record<string, Step> = {
      buffer_records: walker.records(({ operations }: { operations?: unknown }) => {
        this.operations.push(Array.isArray(operations) ? operations : []);
      }),
      marker_api: walker.records(({ key, value }: { key?: number; value?: string }) =>
        this.markers.set(key, textIn(value)),
      ),
    };
    const lists: Record<string, Step> = {
      metadata: walker.record(
        ({ pid, node, init_time }: { pid?: number; node?: { hostname?: string }; init_time?: number }) => {
          this.pid = numberIn(pid) ?? 0;
          this.host = textIn(node?.hostname);
          if (Number.isInteger(init_time)) this.file.origin ??= BigInt(init_time as number);
        },
      ),
      agents: walker.records((agent: { id?: Handle; type?: number; gpu_index?: number }) => {
        if (agent.type === GPU_AGENT)
          this.devices.set(agent.id?.handle, numberIn(agent.gpu_index) ?? this.devices.size);
      }),
      strings: walker.object((key) => (Object.hasOwn(strings, key) ? strings[key] : undefined)),
      kernel_symbols: walker.records(
        (symbol: { kernel_id?: number; formatted_kernel_name?: string; kernel_name?: string }) => {
          this.kernels.set(symbol.kernel_id, textIn(symbol.formatted_kernel_name) || textIn(symbol.kernel_name));
        },
      ),
    };
    return walker.object((key) => {
      this.hasSymbols ||= key === 'kernel_symbols';
      if (key !== 'buffer_records') return Object.hasOwn(lists, key) ? lists[key] : undefined;
      this.hasSkippedRecords = !this.hasSymbols || this.operations.length === 0;
      return this.hasSkippedRecords ? undefined : this.records(walker);
    });
  }

  secondPass(walker: Walker): Step {
    return walker.object((key) =>
      key === 'buffer_records' && this.hasSkippedRecords ? this.records(walker) : undefined,
    );
  }

  private records(walker: Walker): Step {
    const { file } = this;
    return walker.object((list) => {
      if (!/^(kernel_dispatch|memory_copy|(hip|hsa|marker|rccl)_api)$/.test(list)) return undefined;
      return walker.records((record: BufferRecord) => {
        const [first, last] = [
          numberIn(record.start_timestamp) ?? Number.NaN,
          numberIn(record.end_timestamp) ?? Number.NaN,
        ];
        if (Number.isInteger(first)) file.origin ??= BigInt(first);
        const [start, end] = [first - Number(file.origin), last - Number(file.origin)];
        if (first === 0) file.unsorted.defect('eventWithoutTime', `${list} of ${file.name}`);
        else if (file.accepts(start, end, list)) this.add(list, record, file.process(this.pid), start, end);
      });
    });
  }

  private add(list: string, record: BufferRecord, process: ProfiledProcess, start: number, end: number): void {
    const { events, devices } = this;
    const correlation = numberIn(record.correlation_id?.internal);
    const operation = textIn(this.operations[numberIn(record.kind) ?? 0]?.[numberIn(record.operation) ?? 0]);
    if (list === 'kernel_dispatch') {
      const { kernel_id, agent_id, queue_id } = record.dispatch_info ?? {};
      // Hundreds of HIP's streams may share a few queues.
      const queue = process.stream(devices.get(agent_id?.handle) ?? 0, `queue ${numberIn(queue_id?.handle) ?? 0}`);
      events.addKernel(queue, this.kernels.get(kernel_id) ?? '', start, end, correlation);
    } else if (list === 'memory_copy') {
      const [from, to] = (/(HOST|DEVICE)_TO_(HOST|DEVICE)/.exec(operation)?.slice(1) ?? []).map((side) =>
        side === 'HOST' ? 'Host' : 'Device',
      );
      const direction = from ? `${from[0]}to${to[0]}` : 'other';
      const device = devices.get(record.src_agent_id?.handle) ?? devices.get(record.dst_agent_id?.handle) ?? 0;
      const name = from ? copyName(direction, from, to) : 'Memcpy';
      events.addCopy(
        process.stream(device, `copies ${direction}`),
        name,
        start,
        end,
        correlation,
        numberIn(record.bytes) ?? 0,
      );
    } else {
      const thread = process.thread(numberIn(record.thread_id) ?? this.pid);
      if (list === 'marker_api') events.addRange(thread, this.markers.get(correlation) ?? operation, start, end);
      else if (list === 'rccl_api') events.addRange(thread, operation, start, end);
      else events.addRuntimeCall(thread, operation, start, end, correlation);
    }
  }
}
