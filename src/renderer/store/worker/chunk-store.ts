import { sumOf } from '../../../shared/base/lists';
import type { Manifest } from '../../../shared/index/manifest';
import { decode, encode } from '../../../shared/rpc/codec';
import type { TraceIdentity } from '../../../shared/rpc/protocol';
import { checksumOf } from './measure';
import { chunksOf, database, freeStoredTrace, listStoredTraces } from './stored-traces';

const TRACE_BUDGET = 2 ** 30;
const TOTAL_BUDGET = 3 * 2 ** 30;

/** One trace's part of IndexedDB. Nothing here fails: what cannot be read is a miss, and what cannot be written is skipped. */
export class ChunkStore {
  /** Nothing more is written. */
  isFull = false;
  private writing: Promise<unknown>;
  /** So that a miss costs nothing. */
  private readonly keys: Promise<Set<string>>;
  /** Of the records that were read or written. */
  private readonly sizes = new Map<string, number>();

  constructor(
    private readonly identity: TraceIdentity,
    private readonly warn: (message: string) => void,
  ) {
    this.keys = chunksOf(identity.id)
      .primaryKeys()
      .catch(() => [])
      .then((keys) => new Set(keys.map(([, key]) => key)));
    this.writing = this.register().catch((error) => this.giveUp(error));
  }

  async readManifest(): Promise<Manifest | null> {
    return (await database.manifests.get(this.identity.id).catch(() => null))?.manifest ?? null;
  }

  writeManifest(manifest: Manifest): void {
    this.enqueue(0, () => database.manifests.put({ id: this.identity.id, manifest }));
  }

  /** Undefined if it is missing or damaged. */
  async read(key: string): Promise<unknown> {
    if (!(await this.keys).has(key)) return undefined;
    const chunk = await database.chunks.get([this.identity.id, key]).catch(() => undefined);
    if (!(chunk?.value instanceof Uint8Array)) return undefined;
    this.sizes.set(key, chunk.value.length);
    return checksumOf(chunk.value) === chunk.checksum ? decode(chunk.value) : undefined;
  }

  /** Replaces any record of the same key. */
  async write(records: Map<string, unknown>): Promise<void> {
    if (this.isFull) return;
    let growth = 0;
    const chunks = [...records].map(([key, record]) => {
      const value = encode(record);
      growth += value.length - (this.sizes.get(key) ?? 0);
      this.sizes.set(key, value.length);
      return { trace: this.identity.id, key, value, checksum: checksumOf(value) };
    });
    if (chunks.length > 0) this.enqueue(growth, () => database.chunks.bulkPut(chunks));
    await this.writing;
    const keys = await this.keys;
    for (const { key } of chunks) keys.add(key);
  }

  private async register(): Promise<void> {
    const { id, path } = this.identity;
    await database.transaction('rw', database.traces, async () => {
      const bytes = (await database.traces.get(id))?.bytes ?? 0;
      await database.traces.put({ ...this.identity, bytes, lastUsed: Date.now() });
    });
    for (const other of await listStoredTraces())
      if (other.path === path && other.id !== id) await freeStoredTrace(other.id);
  }

  private enqueue(bytes: number, put: () => Promise<unknown>): void {
    const commit = async (totalBudget: number) => {
      if (this.isFull) return;
      await this.evictOthers(totalBudget - bytes);
      await database.transaction('rw', database.tables, async () => {
        // Without a record, the user has freed the trace or another has evicted it.
        const trace = await database.traces.get(this.identity.id);
        this.isFull = !trace || trace.bytes + bytes > TRACE_BUDGET;
        if (trace && !this.isFull)
          await Promise.all([put(), database.traces.put({ ...trace, bytes: trace.bytes + bytes })]);
      });
    };
    // The disk may have less room than the budget, so a second try goes without the other traces.
    this.writing = this.writing
      .then(() => commit(TOTAL_BUDGET).catch(() => commit(0)))
      .catch((error) => this.giveUp(error));
  }

  private async evictOthers(room: number): Promise<void> {
    const traces = await listStoredTraces();
    let bytes = sumOf(traces, (trace) => trace.bytes);
    for (const trace of traces.reverse()) {
      if (bytes <= room || trace.id === this.identity.id) continue;
      await freeStoredTrace(trace.id);
      bytes -= trace.bytes;
    }
  }

  private giveUp(error: Error): void {
    this.isFull = true;
    this.warn(
      `The window cannot store this trace (${error.name}), so it will open more slowly next time. Free some disk space.`,
    );
  }
}
