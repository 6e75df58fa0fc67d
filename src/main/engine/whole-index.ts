import { LRUCache } from 'lru-cache';
import { Trace } from '../../shared/index/trace';
import { decodeManifest, type IndexFolder, storeOf } from './index-folder';

/** A whole index, as any thread can open it. */
export interface WholeIndex {
  /** New at each opening, since a folder can be written again. */
  key: string;
  folder: IndexFolder;
  /** Encoded, in shared memory. */
  manifest: Uint8Array;
  events: number;
}

/** Those that this thread has opened. */
const traces = new LRUCache<string, Trace>({ max: 4 });

export function traceOf({ key, folder, manifest: bytes }: WholeIndex): Trace {
  let trace = traces.get(key);
  if (!trace) {
    const manifest = decodeManifest(bytes);
    trace = Trace.open(
      manifest,
      manifest.blocks.map((_, block) => storeOf(folder, block)),
    );
    traces.set(key, trace);
  }
  return trace;
}

export function forgetTrace(key: string): void {
  traces.delete(key);
}
