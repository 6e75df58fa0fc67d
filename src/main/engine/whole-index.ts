import { LRUCache } from 'lru-cache';
import { Trace } from '../../shared/index/trace';
import { dropAllPages } from '../../shared/trace/page-cache';
import { decodeManifest, type IndexFolder, storeOf } from './index-folder';

/** A whole index, as any thread can open it. */
export interface WholeIndex {
  /** New at each opening, since a folder can be written again. */
  key: string;
  folder: IndexFolder;
  /** Encoded, in shared memory. */
  manifest: Uint8Array;
  events: number;
  ranks: number;
}

interface Opened {
  trace: Trace;
  /** By the keys of their layers. */
  views: LRUCache<string, { result: unknown }>;
}

/** What this thread has opened. */
const traces = new LRUCache<string, Opened>({ max: 4 });

export function opened({ key, folder, manifest: bytes }: WholeIndex): Opened {
  let found = traces.get(key);
  if (!found) {
    const manifest = decodeManifest(bytes);
    const stores = manifest.blocks.map((_, block) => storeOf(folder, block));
    found = { trace: Trace.open(manifest, stores), views: new LRUCache({ max: 32 }) };
    traces.set(key, found);
  }
  return found;
}

export const traceOf = (index: WholeIndex): Trace => opened(index).trace;

export function forgetTrace(key: string): void {
  if (traces.delete(key)) dropAllPages();
}
