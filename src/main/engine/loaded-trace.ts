import type { ChunkKey } from '../../shared/index/chunk-key';
import { runsOf } from '../../shared/index/read-chunk';
import type { TraceListener } from '../../shared/rpc/protocol';
import { TRACE_CLOSED } from '../../shared/rpc/protocol';
import type { Cache } from './cache';
import { Layers } from './layers';
import { checkUnchanged, type Origin } from './origin';
import { Preview } from './preview';
import type { JobOptions, Threads } from './threads';
import { isDamagedIndex, TraceIndex } from './trace-index';
import type { WholeIndex } from './whole-index';

/** A trace that the engine has open, shared by all who opened it. */
export class LoadedTrace {
  readonly listeners = new Set<TraceListener>();
  readonly layers: Layers;
  readonly jobs: JobOptions;
  index: TraceIndex;
  private readonly closing = new AbortController();

  constructor(
    readonly origin: Origin,
    private readonly cache: Cache,
    threads: Threads,
    { buildId, mayRunInline, isViewed }: { buildId: string; mayRunInline: boolean; isViewed: boolean },
  ) {
    this.jobs = { inline: mayRunInline && origin.isSmall, signal: this.closing.signal };
    this.layers = new Layers(origin.indexFolder ?? cache.enter(origin.identity), buildId, threads, this.jobs, isViewed);
    const onEvent: TraceListener = (event) => {
      for (const listener of this.listeners) listener(event);
    };
    this.index = this.newIndex(onEvent, isViewed ? new Preview() : undefined);
  }

  listen(listener: TraceListener): void {
    this.listeners.add(listener);
    for (const event of this.index.history) listener(event);
  }

  chunks(keys: ChunkKey[]): Promise<Uint8Array[]> {
    return this.repairing(async (index) => (await Promise.all(runsOf(keys).map((run) => index.read(run)))).flat());
  }

  withIndex<Result>(use: (index: WholeIndex) => Promise<Result>): Promise<Result> {
    return this.repairing(async (index) => {
      const { decoded: _, ...whole } = await index.whole;
      return this.layers.repairing(() => use(whole));
    });
  }

  async close(): Promise<void> {
    this.closing.abort(new Error(TRACE_CLOSED));
    await this.index.whole.catch(() => {});
    await this.layers.settled();
    this.index.discard(false);
  }

  private newIndex(onEvent: TraceListener, preview?: Preview): TraceIndex {
    return new TraceIndex(this.origin, this.cache, this.jobs, onEvent, preview);
  }

  /** An index is a cache. Indexing gives the same bytes every time, so a damaged one is replaced unnoticed. */
  private async repairing<Result>(use: (index: TraceIndex) => Promise<Result>): Promise<Result> {
    const { index } = this;
    // The user's folder is read for as long as it is open, and `idlewave index` may write it again.
    if (this.origin.indexFolder !== null) return use(index).finally(() => checkUnchanged(this.origin));
    try {
      return await use(index);
    } catch (error) {
      if (!isDamagedIndex(error)) throw error;
      // A query may outlast its trace, whose cache the user is then free to remove.
      this.closing.signal.throwIfAborted();
      if (this.index === index) {
        checkUnchanged(this.origin);
        index.discard(true);
        this.cache.enter(this.origin.identity);
        this.index = this.newIndex(() => {});
      }
      return use(this.index);
    }
  }
}
