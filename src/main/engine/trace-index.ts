import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { sumOf } from '../../shared/base/lists';
import type { BlockInfo, Manifest, Outline } from '../../shared/index/manifest';
import type { ChunkRun } from '../../shared/index/read-chunk';
import type { TraceEvent } from '../../shared/rpc/protocol';
import { isRefusedWrite } from '../disk/disk-files';
import { remove } from '../disk/housekeeping';
import type { Cache } from './cache';
import { closeCheckedFiles, DAMAGED_INDEX } from './checked-file';
import { Chunks } from './chunks';
import { forgetOnAllThreads } from './forgetting';
import { decodeManifest, encodeManifest, type IndexFolder, readManifest, writeManifest } from './index-folder';
import { builderOf, type Origin } from './origin';
import type { Preview } from './preview';
import { sharedCopy } from './shared-memory';
import type { JobOptions } from './threads';
import type { WholeIndex } from './whole-index';

export const isDamagedIndex = (error: unknown) => error instanceof Error && error.message === DAMAGED_INDEX;

/** One index of a trace: found whole, or being written. Its blocks can be read as soon as they are there. */
export class TraceIndex {
  readonly whole: Promise<WholeIndex & { decoded: Manifest }>;
  /** What a listener that comes late must be told. */
  history: TraceEvent[] = [];
  private readonly key = randomUUID();
  private folder: IndexFolder;
  private chunks: Chunks | null = null;
  private blocks: BlockInfo[] = [];
  private readonly arrivals = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly origin: Origin,
    private readonly cache: Cache,
    private readonly jobs: JobOptions,
    private readonly onEvent: (event: TraceEvent) => void,
    private readonly preview?: Preview,
  ) {
    const found = origin.indexFolder ?? cache.wholeIndexOf(origin.identity.id);
    this.folder = { path: found ?? '', trusted: false, held: {} };
    // Not at once: the caller has yet to answer with the trace's identity.
    this.whole = new Promise(setImmediate).then(() => this.findOrBuild());
    this.whole.catch((error) => this.emit({ type: 'failed', message: error.message }));
  }

  async read(run: ChunkRun): Promise<Uint8Array[]> {
    const { block } = run.first;
    const skimmed = this.chunks && this.preview?.read(run, this.chunks.cells);
    if (skimmed) return skimmed;
    if (!this.blocks[block]) await Promise.race([once(this.arrivals, String(block)), this.whole]);
    const info = this.blocks[block];
    if (!info || !this.chunks) throw new Error(`The trace has no block ${block}.`);
    return this.chunks.read(run, info);
  }

  /** Frees its memory, and with `isDamaged` the cached files too. */
  discard(isDamaged: boolean): void {
    forgetOnAllThreads(this.key);
    const isPartial = Object.keys(this.folder.held).length > 0;
    if (this.origin.indexFolder === null && (isDamaged || isPartial)) remove(this.folder.path);
  }

  private async findOrBuild() {
    const { origin } = this;
    if (this.folder.path) {
      try {
        const bytes = readManifest(this.folder.path);
        return this.finish(decodeManifest(bytes), bytes);
      } catch (error) {
        if (!isDamagedIndex(error) || origin.indexFolder !== null) throw error;
        remove(this.folder.path);
      } finally {
        closeCheckedFiles();
      }
    }
    const folder = { path: this.cache.newIndexOf(origin.identity.id), trusted: true, held: {} };
    this.folder = folder;
    try {
      const manifest = await builderOf(origin)({
        ...this.jobs,
        folder,
        mayHold: true,
        preview: this.preview,
        emit: (event) => this.emit(event),
      });
      const bytes = encodeManifest(manifest);
      const isKept = Object.keys(folder.held).length === 0 && this.keep(bytes);
      if (!isKept)
        this.emit({
          type: 'warning',
          message: `The cache in ${this.cache.folder} is full or read-only, so this trace is held in memory and will be read again next time.`,
        });
      return this.finish(manifest, bytes);
    } catch (error) {
      remove(folder.path);
      throw error;
    }
  }

  private keep(manifest: Uint8Array): boolean {
    try {
      writeManifest(this.folder.path, manifest);
      return true;
    } catch (error) {
      if (isRefusedWrite(error)) return false;
      throw error;
    }
  }

  private finish(manifest: Manifest, bytes: Uint8Array) {
    this.blocks = manifest.blocks;
    this.begin(manifest);
    this.history = this.history.filter(({ type }) => type === 'warning');
    this.emit({ type: 'indexed', manifest });
    const events = sumOf(manifest.blocks, (block) => block.events);
    const ranks = manifest.definitions.processes.length;
    return { events, ranks, key: this.key, folder: this.folder, manifest: sharedCopy(bytes), decoded: manifest };
  }

  private begin(outline: Outline): void {
    this.chunks ??= new Chunks(this.folder, outline.definitions.regions);
  }

  private emit(event: TraceEvent): void {
    if (event.type === 'outline') this.begin(event.outline);
    if (event.type === 'block') {
      this.blocks[event.index] = event.block;
      this.preview?.drop(event.index);
      this.arrivals.emit(String(event.index));
    }
    if (event.type !== 'progress') this.history.push(event);
    this.onEvent(event);
  }
}
