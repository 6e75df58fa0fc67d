import { groupBy, grouped, sumOf } from '../../base/lists';
import { type KernelOperation, operationIn } from '../../trace/kernel-patterns';
import { viewOf } from '../bytes/batches';
import type { Part } from '../gpu/process-groups';
import type { Track, UnsortedProcess } from '../sorting/unsorted-trace';
import type { Tables } from './tables';

/** What NCCL attaches to the NVTX range of one of its calls. Older versions name no communicator. */
interface Payload {
  communicator?: bigint;
  bytes?: bigint;
  /** These three count within the communicator. */
  size?: bigint;
  rank?: bigint;
  peer?: bigint;
}

const fieldNames: Record<string, keyof Payload> = {
  'NCCL communicator ID': 'communicator',
  'Message size [bytes]': 'bytes',
  'No. of ranks': 'size',
  Rank: 'rank',
  'Peer rank': 'peer',
};

/** A payload follows a header that holds the id of its schema. */
const [SCHEMA_AT, HEADER_BYTES] = [8, 32];
/** NVTX's code for `int`. The other fields that are read have 64 bits. */
const INT = 5;

interface Call extends Payload {
  thread: Track;
  start: number;
  operation: KernelOperation;
}

/** Gives NCCL's kernels the communicator, the size and the peer of the calls that led to them. */
export class NcclCalls {
  private readonly calls: Call[] = [];
  private readonly kernels = new Map<UnsortedProcess, Map<number, Part[]>>();
  private readonly launches: { thread: Track; start: number; kernels: Part[] }[] = [];

  payloadsOf(tables: Tables): (bytes: Uint8Array) => Payload {
    const columns = { schema: 'schemaId', type: 'type', name: { text: 'name' }, offset: 'offset' };
    const fields = [...tables.rows('NVTX_PAYLOAD_SCHEMA_ENTRIES', columns)].filter(({ name }) =>
      Object.hasOwn(fieldNames, name ?? ''),
    );
    const schemas = grouped(fields, ({ schema }) => schema);
    return (bytes) => {
      const view = viewOf(bytes);
      const payload: Payload = {};
      const schema = bytes.length > HEADER_BYTES ? schemas.get(view.getUint32(SCHEMA_AT, true)) : undefined;
      for (const { type, name, offset } of schema ?? []) {
        const at = HEADER_BYTES + offset;
        if (!(offset >= 0 && at + (type === INT ? 4 : 8) <= bytes.length)) continue;
        payload[fieldNames[name as string]] =
          type === INT ? BigInt(view.getInt32(at, true)) : view.getBigUint64(at, true);
      }
      return payload;
    };
  }

  addCall(thread: Track, name: string, start: number, payload: Payload): void {
    this.calls.push({ ...payload, thread, start, operation: operationIn(name) });
  }

  /** Before the calls into the runtime. */
  addKernel(part: Part, correlation: number): void {
    const own = this.kernels.get(part.track.process) ?? new Map<number, Part[]>();
    this.kernels.set(part.track.process, own);
    if (!own.get(correlation)?.push(part)) own.set(correlation, [part]);
  }

  addRuntimeCall(thread: Track, start: number, correlation: number): void {
    const kernels = this.kernels.get(thread.process)?.get(correlation);
    if (kernels) this.launches.push({ thread, start, kernels });
  }

  /** Once every rank has its number. A launch serves the calls that its thread made since the one before. */
  finish(): void {
    const byStart = (one: { start: number }, other: { start: number }) => one.start - other.start;
    const communicators = grouped(this.calls.sort(byStart), ({ communicator }) => communicator);
    const members = new Map([...communicators].map(([id, calls]) => [id, membersOf(calls)]));
    const operations = grouped(
      this.calls.filter(({ operation }) => operation !== 'unknown'),
      ({ thread }) => thread,
    );
    for (const launches of groupBy(this.launches.sort(byStart), ({ thread }) => thread)) {
      const calls = operations.get(launches[0].thread) ?? [];
      let next = 0;
      for (const { start, kernels } of launches) {
        const first = next;
        while (next < calls.length && calls[next].start <= start) next++;
        // The kernels of a graph were asked for when it was captured.
        if (next > first && kernels.length === 1)
          describe(kernels[0], calls.slice(first, next), members.get(calls[first].communicator) as Members);
      }
    }
  }
}

interface Members {
  /** Null unless the communicator's creation was recorded. */
  size: number | null;
  processes: UnsortedProcess[];
  byRank: Map<bigint | undefined, UnsortedProcess>;
}

function membersOf(calls: Call[]): Members {
  const creations = calls.filter(({ size, rank }) => size !== undefined && rank !== undefined);
  return {
    size: creations.length > 0 ? Number(creations[0].size) : null,
    processes: [...new Set(calls.map(({ thread }) => thread.process))],
    byRank: new Map(creations.map(({ rank, thread }) => [rank, thread.process])),
  };
}

function describe(kernel: Part, calls: Call[], { size, processes, byRank }: Members): void {
  const [{ communicator, operation, peer }] = calls;
  if (calls.some((call) => call.communicator !== communicator)) return;
  const bytesOf = (wanted: KernelOperation) =>
    sumOf(calls, (call) => (call.operation === wanted ? Number(call.bytes ?? 0) : 0));
  // A single file shows nothing of how many ranks share a communicator.
  const count = communicator === undefined ? null : (size ?? (processes.length > 1 ? processes.length : null));
  if (communicator !== undefined) kernel.group = `NCCL communicator ${communicator.toString(16)}`;
  kernel.groupSize = count ?? undefined;
  if (operation === 'send' || operation === 'receive') {
    [kernel.sent, kernel.received] = [bytesOf('send'), bytesOf('receive')];
    const partner =
      byRank.get(peer) ?? (count === 2 ? processes.find((process) => process !== kernel.track.process) : undefined);
    if (calls.length === 1) Object.assign(kernel, { operation, peer: partner?.rankNumber ?? undefined });
  } else if (calls.every((call) => call.operation === operation)) {
    // The size is that of one rank's share.
    const share = bytesOf(operation);
    const whole = share * (count ?? 0);
    kernel.operation = operation;
    kernel.sent = operation === 'reduceScatter' || operation === 'alltoall' ? whole : share;
    kernel.received = operation === 'allgather' || operation === 'alltoall' ? whole : share;
  }
}
