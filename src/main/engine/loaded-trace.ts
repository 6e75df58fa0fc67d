import type { ChunkKey, TraceEvent } from '../../shared/protocol';
import type { WholeIndex } from './analysis-jobs';
import type { Cache } from './cache';
import { Layers } from './layers';
import { isUnchanged, type Located } from './locate';
import type { JobOptions, Threads } from './threads';
import { isDamagedIndex, TraceIndex } from './trace-index';

export type TraceListener = (event: TraceEvent) => void;

/** A trace this small is done before a thread could have started. */
const INLINE_BYTES = 24 << 20;

export const isSmall = (located: Located) => located.format !== null && located.bytes < INLINE_BYTES;

/** A trace that the engine has open, shared by all who opened it. */
export class LoadedTrace {
  readonly listeners = new Set<TraceListener>();
  readonly layers: Layers;
  readonly jobs: JobOptions;
  index: TraceIndex;
  private readonly closing = new AbortController();

  constructor(
    readonly located: Located,
    private readonly cache: Cache,
    private readonly threads: Threads,
    mayRunInline: boolean,
  ) {
    this.jobs = { inline: mayRunInline && isSmall(located), signal: this.closing.signal };
    this.layers = new Layers(cache.enter(located.identity), threads, this.jobs);
    this.index = this.newIndex((event) => {
      for (const listener of this.listeners) listener(event);
    });
  }

  listen(listener: TraceListener): void {
    this.listeners.add(listener);
    for (const event of this.index.history) listener(event);
  }

  chunk(key: ChunkKey): Promise<Uint8Array> {
    return this.repairing((index) => index.chunk(key));
  }

  withIndex<Result>(use: (index: WholeIndex) => Promise<Result>): Promise<Result> {
    return this.repairing(async (index) => {
      const { key, folder, manifest } = await index.whole;
      return use({ key, folder, manifest });
    });
  }

  async close(): Promise<void> {
    this.closing.abort(new Error('The trace was closed.'));
    await this.index.whole.catch(() => {});
    await this.layers.settled();
    this.index.discard(false);
  }

  private newIndex(onEvent: TraceListener): TraceIndex {
    return new TraceIndex(this.located, this.cache, this.threads, this.jobs, onEvent);
  }

  /** An index is a cache. Indexing gives the same bytes every time, so a damaged one is replaced unnoticed. */
  private async repairing<Result>(use: (index: TraceIndex) => Promise<Result>): Promise<Result> {
    const { index } = this;
    try {
      return await use(index);
    } catch (error) {
      if (!isDamagedIndex(error) || this.located.format === null) throw error;
      if (this.index === index) {
        if (!isUnchanged(this.located))
          throw new Error(`${this.located.identity.path} has changed or is gone; open it again.`);
        index.discard(true);
        this.cache.enter(this.located.identity);
        this.index = this.newIndex(() => {});
      }
      return use(this.index);
    }
  }
}
