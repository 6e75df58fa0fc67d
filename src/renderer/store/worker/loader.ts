import { LRUCache } from 'lru-cache';
import { type AnalysisOptions, defaultOptions } from '../../../shared/analysis/options';
import { type DrawingWork, keyOfNeed, type Need } from '../../../shared/scene/source';
import type { ChunkStore } from './chunk-store';
import type { EngineChannel } from './engine-channel';
import { byteSizeOf } from './measure';
import { timing } from './schedule';

const MEMORY_BYTES = 512 << 20;
/** While one request is answered, the other is on its way. */
const [TILE_REQUESTS, TILES_PER_REQUEST] = [2, 32];
/** IndexedDB takes milliseconds for each tile, so an engine on this machine is much quicker with so many. */
const MANY_TILES = 16;
const RETRY_MS = 10_000;
const MOST_RECORDS_OF_VIEW = 128;

/** A query waits for its layers, so each has a lane of its own and holds up nothing else. */
const laneOf = (need: Need): string => (need.kind === 'chunk' ? 'chunks' : need.query);

interface Lane {
  queue: Need[];
  requests: number;
}

/** These change with every move or click, and would only fill the store. */
const fleeting = new Set<DrawingWork>([
  'twinShares',
  'functionMixes',
  'callAt',
  'messageDetails',
  'searchShares',
  'searchedRegions',
  'searchMarks',
]);

const isFleeting = (need: Need) => (need.kind === 'chunk' ? need.chunk.kind === 'skim' : fleeting.has(need.query));

/** Brings chunks and answers into memory: from IndexedDB, or else from the engine. */
export class Loader {
  /** Some picture may lack a part. */
  hasFailed = false;
  isEngineNear = false;
  private options = defaultOptions;
  private optionsKey = JSON.stringify(defaultOptions);
  private readonly memory = new LRUCache<string, { value: unknown }>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: byteSizeOf,
  });
  private readonly lanes = new Map<string, Lane>();
  private readonly loading = new Set<string>();
  /** What the present view had to ask the engine for. It is stored only if the view stays. */
  private readonly unstored = new Map<string, unknown>();

  constructor(
    private readonly engine: EngineChannel,
    private readonly store: Promise<ChunkStore>,
    private readonly onLoaded: (isLaneDone: boolean) => void,
    private readonly warn: (message: string) => void,
  ) {}

  setOptions(options: AnalysisOptions): void {
    [this.options, this.optionsKey] = [options, JSON.stringify(options)];
  }

  peek(need: Need): unknown {
    return this.memory.get(this.keyOf(need))?.value;
  }

  /** In order. What an earlier view wanted and is not yet under way is dropped. */
  want(needs: Need[]): void {
    for (const lane of this.lanes.values()) lane.queue = [];
    for (const need of needs) {
      if (this.loading.has(this.keyOf(need))) continue;
      const lane = this.lanes.get(laneOf(need)) ?? { queue: [], requests: 0 };
      this.lanes.set(laneOf(need), lane);
      lane.queue.push(need);
    }
    for (const lane of this.lanes.values()) this.advance(lane);
  }

  get unstoredCount(): number {
    return this.unstored.size;
  }

  leaveView(): void {
    if (this.unstored.size > timing.fewRecordCount) this.unstored.clear();
  }

  async storeView(): Promise<void> {
    const store = await this.store;
    for (const [key, value] of this.unstored) store.write(key, value);
    this.unstored.clear();
    await store.flush();
  }

  private offer(store: ChunkStore, key: string, value: unknown): void {
    if (store.isHolding) store.write(key, value);
    else if (this.unstored.size < MOST_RECORDS_OF_VIEW) this.unstored.set(key, value);
  }

  private keyOf(need: Need): string {
    return need.kind === 'chunk' ? keyOfNeed(need) : keyOfNeed(need) + this.optionsKey;
  }

  private advance(lane: Lane): void {
    // The answer for one view is soon outdated, so those are asked for one at a time.
    while (lane.queue.length > 0 && lane.requests < (lane.queue[0].kind === 'answer' ? 1 : TILE_REQUESTS)) {
      const needs = lane.queue.splice(0, lane.queue[0].kind === 'answer' ? 1 : TILES_PER_REQUEST);
      const batch = new Map(needs.map((need) => [this.keyOf(need), need]));
      for (const key of batch.keys()) if (this.loading.has(key) || this.memory.has(key)) batch.delete(key);
      const keys = [...batch.keys()];
      for (const key of keys) this.loading.add(key);
      lane.requests++;
      this.load(batch, this.options).then(() => {
        for (const key of keys) this.loading.delete(key);
        lane.requests--;
        this.advance(lane);
        this.onLoaded(lane.requests === 0);
      });
    }
  }

  /** The needs are of one lane. */
  private async load(batch: Map<string, Need>, options: AnalysisOptions): Promise<void> {
    const store = await this.store;
    const usesStore = !this.isEngineNear || batch.size < MANY_TILES;
    if (usesStore) await this.takeStored(store, batch);
    const needs = [...batch.values()];
    const [first] = needs;
    if (!first) return;
    try {
      const values = await (first.kind === 'chunk'
        ? this.engine.chunks(needs.flatMap((need) => (need.kind === 'chunk' ? need.chunk : [])))
        : this.engine.answers(
            first.query,
            needs.flatMap((need) => (need.kind === 'chunk' ? [] : need)),
            options,
          ));
      for (const [at, key] of [...batch.keys()].entries()) {
        this.memory.set(key, { value: values[at] });
        if (usesStore && !isFleeting(needs[at])) this.offer(store, key, values[at]);
      }
    } catch (error) {
      this.hasFailed = true;
      for (const key of batch.keys()) this.memory.set(key, { value: null }, { ttl: RETRY_MS });
      this.warn(`A part of the timeline cannot be drawn: ${(error as Error).message}`);
    }
  }

  /** Removes from the batch what the store has. */
  private async takeStored(store: ChunkStore, batch: Map<string, Need>): Promise<void> {
    const take = async (key: string) => {
      const value = await store.read(key);
      if (value === undefined) return;
      this.memory.set(key, { value });
      batch.delete(key);
    };
    await Promise.all([...batch.keys()].map(take));
  }
}
