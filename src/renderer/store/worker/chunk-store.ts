import { sumOf } from '../../../shared/base/lists';
import type { Manifest } from '../../../shared/index/manifest';
import type { TraceIdentity } from '../../../shared/rpc/protocol';
import { byteSizeOf, checksumOf } from './measure';
import { chunksOf, database, freeStoredTrace, listStoredTraces, type StoredChunk } from './stored-traces';

const TRACE_BUDGET = 2 ** 30;
const TOTAL_BUDGET = 3 * 2 ** 30;
const BATCH_BYTES = 8 << 20;
const HELD_BYTES = 128 << 20;

/** One trace's part of IndexedDB. Nothing here fails: what cannot be read is a miss, and what cannot be written is skipped. */
export class ChunkStore {
  /** Nothing more is written. */
  isFull = false;
  /** Until the first `flush`, writes wait, so that they take no time from the first picture and the analysis. */
  isHolding = true;
  private batch: StoredChunk[] = [];
  private batchBytes = 0;
  private writing: Promise<unknown>;
  /** So that a miss costs nothing. */
  private knownKeys: Promise<Set<string>> | undefined;

  constructor(
    private readonly identity: TraceIdentity,
    private readonly warn: (message: string) => void,
  ) {
    this.writing = this.register().catch((error) => this.giveUp(error));
  }

  async readManifest(): Promise<Manifest | null> {
    return (await database.manifests.get(this.identity.id).catch(() => null))?.manifest ?? null;
  }

  writeManifest(manifest: Manifest): void {
    this.enqueue(0, () => database.manifests.put({ id: this.identity.id, manifest }));
  }

  async keys(): Promise<Set<string>> {
    const keys = await chunksOf(this.identity.id)
      .primaryKeys()
      .catch(() => []);
    return new Set(keys.map(([, key]) => key));
  }

  /** Undefined if it is missing or damaged. */
  async read(key: string): Promise<unknown> {
    return (await this.stored).has(key) ? this.readAtOnce(key) : undefined;
  }

  /** Does not wait for the list of keys. */
  async readAtOnce(key: string): Promise<unknown> {
    const chunk = await database.chunks.get([this.identity.id, key]).catch(() => undefined);
    return chunk && checksumOf(chunk.value) === chunk.checksum ? chunk.value : undefined;
  }

  /** Resolves when there is room for more. */
  async write(key: string, value: unknown): Promise<void> {
    if (this.isFull) return;
    this.batch.push({ trace: this.identity.id, key, value, checksum: checksumOf(value) });
    this.batchBytes += byteSizeOf(value);
    if (this.batchBytes >= (this.isHolding ? HELD_BYTES : BATCH_BYTES)) await this.flush();
  }

  /** Writes at once, over a value of `oldBytes`. */
  replace(key: string, value: Uint8Array, oldBytes: number): void {
    const chunk = { trace: this.identity.id, key, value, checksum: checksumOf(value) };
    this.enqueue(value.length - oldBytes, () => database.chunks.put(chunk));
  }

  async flush(): Promise<void> {
    this.isHolding = false;
    const { batch, batchBytes } = this;
    [this.batch, this.batchBytes] = [[], 0];
    if (batch.length > 0) this.enqueue(batchBytes, () => database.chunks.bulkPut(batch));
    await this.writing;
    const stored = await this.stored;
    for (const { key } of batch) stored.add(key);
  }

  private get stored(): Promise<Set<string>> {
    this.knownKeys ??= this.keys();
    return this.knownKeys;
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
