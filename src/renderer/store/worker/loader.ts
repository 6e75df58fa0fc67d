import { LRUCache } from 'lru-cache';
import { type AnalysisOptions, defaultOptions } from '../../../shared/analysis/options';
import type { QueryName } from '../../../shared/query/queries';
import { keyOfNeed, type Need } from '../../../shared/scene/source';
import type { ChunkStore } from './chunk-store';
import { byteSizeOf } from './measure';
import type { WindowService } from './service';

const MEMORY_BYTES = 512 << 20;
const TILES_AT_ONCE = 16;
const RETRY_MS = 10_000;

/** A query waits for its layers, so each has a lane of its own and holds up nothing else. */
const laneOf = (need: Need): string => ('chunk' in need ? 'chunks' : need.query);

const isTile = (need: Need): boolean => 'chunk' in need || 'block' in (need.parameters as object);

/** These change with every move or click, and would only fill the store. */
const fleeting = new Set<QueryName>([
  'arrowsIn',
  'collectivesIn',
  'callDetails',
  'messageDetails',
  'searchShares',
  'searchedRegions',
  'searchMarks',
]);

/** Brings chunks and answers into memory: from IndexedDB, or else from the engine. */
export class Loader {
  private options = defaultOptions;
  private optionsKey = JSON.stringify(defaultOptions);
  private readonly memory = new LRUCache<string, { value: unknown }>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: byteSizeOf,
  });
  private readonly lanes = new Map<string, { queue: Need[]; loading: Set<string> }>();

  constructor(
    private readonly window: WindowService,
    private readonly store: Promise<ChunkStore>,
    private readonly onLoaded: (isLaneDone: boolean) => void,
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
    for (const need of needs.toReversed()) {
      const lane = this.lanes.get(laneOf(need)) ?? { queue: [], loading: new Set() };
      this.lanes.set(laneOf(need), lane);
      lane.queue.push(need);
    }
    for (const lane of this.lanes.values()) this.advance(lane);
  }

  private keyOf(need: Need): string {
    return 'chunk' in need ? keyOfNeed(need) : keyOfNeed(need) + this.optionsKey;
  }

  private advance(lane: { queue: Need[]; loading: Set<string> }): void {
    // The answer for one view is soon outdated, so those are asked for one at a time.
    while (lane.queue.length > 0 && lane.loading.size < (isTile(lane.queue[0]) ? TILES_AT_ONCE : 1)) {
      const need = lane.queue.pop() as Need;
      const key = this.keyOf(need);
      if (lane.loading.has(key) || this.memory.has(key)) continue;
      lane.loading.add(key);
      this.load(need, key, this.options).then(() => {
        lane.loading.delete(key);
        this.advance(lane);
        this.onLoaded(lane.loading.size === 0);
      });
    }
  }

  private async load(need: Need, key: string, options: AnalysisOptions): Promise<void> {
    const store = await this.store;
    try {
      const isKept = 'chunk' in need || !fleeting.has(need.query);
      let value = isKept ? await store.read(key) : undefined;
      if (value === undefined) {
        value = await ('chunk' in need
          ? this.window.chunk(need.chunk)
          : this.window.query(need.query, need.parameters, options));
        if (isKept) store.offer(key, value);
      }
      this.memory.set(key, { value });
    } catch (error) {
      this.memory.set(key, { value: null }, { ttl: RETRY_MS });
      this.window.warn(`A part of the timeline cannot be drawn: ${(error as Error).message}`);
    }
  }
}
