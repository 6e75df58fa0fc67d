import Dexie, { type Table } from 'dexie';
import type { Manifest } from '../../../shared/index/manifest';
import type { TraceIdentity } from '../../../shared/rpc/protocol';

export interface StoredTrace extends TraceIdentity {
  bytes: number;
  /** As `Date.now` gives it. */
  lastUsed: number;
}

export interface StoredChunk {
  trace: string;
  key: string;
  value: Uint8Array;
  checksum: number;
}

/** A cache, and nothing but: all of it can be had from the engine again. */
export const database = new Dexie('idlewave') as Dexie & {
  traces: Table<StoredTrace, string>;
  /** Written only once the whole trace is indexed. */
  manifests: Table<{ id: string; manifest: Manifest }, string>;
  chunks: Table<StoredChunk, [trace: string, key: string]>;
};

database.version(1).stores({ traces: 'id', manifests: 'id', chunks: '[trace+key]' });

export function chunksOf(id: string) {
  return database.chunks.where('[trace+key]').between([id, Dexie.minKey], [id, Dexie.maxKey]);
}

/** The most recently used comes first. */
export async function listStoredTraces(): Promise<StoredTrace[]> {
  return (await database.traces.toArray()).sort((a, b) => b.lastUsed - a.lastUsed);
}

/** A trace that is open goes on showing, but stores nothing more. */
export function freeStoredTrace(id: string): Promise<void> {
  return database.transaction('rw', database.tables, async () => {
    await Promise.all([database.traces.delete(id), database.manifests.delete(id), chunksOf(id).delete()]);
  });
}
