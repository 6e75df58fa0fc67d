import { LRUCache } from 'lru-cache';
import { type AnalysisOptions, defaultOptions } from '../../../shared/analysis/options';
import { grouped } from '../../../shared/base/lists';
import { type DrawingWork, keyOfNeed, type Need } from '../../../shared/scene/source';
import type { ChunkStore } from './chunk-store';
import type { EngineChannel } from './engine-channel';
import { byteSizeOf } from './measure';
import { timing } from './schedule';
import { sheetOf } from './sheets';

const MEMORY_BYTES = 512 << 20;
/** While one request is answered, the other is on its way. */
const TILES = { requests: 2, each: 32 };
/** So few that the user's next move hardly queues behind them. */
const TILES_AHEAD = { requests: 1, each: 16 };
/** The answer for one view is soon outdated. */
const ANSWERS = { requests: 1, each: 1 };
const RETRY_MS = 10_000;
/** Someone may look around for long before the first write. */
const MOST_HELD_BYTES = 128 << 20;
/** One write copies no more sheets than this. */
const SHEETS_PER_WRITE = 4;

/** The values in a record of the store, by their keys. */
type Sheet = Map<string, unknown>;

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

export const isFleeting = (need: Need): boolean =>
  need.kind === 'chunk' ? need.chunk.kind === 'skim' : fleeting.has(need.query);

/** Brings chunks and answers into memory: from IndexedDB, or else from the engine. */
export class Loader {
  /** Some picture may lack a part. */
  hasFailed = false;
  /** All that is loaded is stored, and not only what a view that stays has needed. */
  keepsAll = true;
  /** It grows whenever something has come into memory. */
  version = 0;
  /** What `storeLoaded` would write. */
  unstoredBytes = 0;
  private isAhead = false;
  private options = defaultOptions;
  private optionsKey = JSON.stringify(defaultOptions);
  private readonly memory = new LRUCache<string, { value: unknown }>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: byteSizeOf,
  });
  private readonly lanes = new Map<string, Lane>();
  private readonly loading = new Set<string>();
  /** What the engine has given since the last write, by sheet. */
  private readonly unstored = new Map<string, Sheet>();
  /** By sheet: the keys in its stored record, once that has been read or written. */
  private readonly contents = new Map<string, Set<string>>();
  private readonly reading = new Map<string, Promise<Sheet>>();
  private writing = Promise.resolve();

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
  want(needs: Need[], isAhead = false): void {
    this.isAhead = isAhead;
    for (const lane of this.lanes.values()) lane.queue = [];
    for (const need of needs) {
      if (this.loading.has(this.keyOf(need))) continue;
      const lane = this.lanes.get(laneOf(need)) ?? { queue: [], requests: 0 };
      this.lanes.set(laneOf(need), lane);
      lane.queue.push(need);
    }
    for (const lane of this.lanes.values()) this.advance(lane);
  }

  leaveView(): void {
    if (this.unstoredBytes > (this.keepsAll ? MOST_HELD_BYTES : timing.fewBytesCount)) this.takeUnstored();
  }

  /** Writes what the engine has given. */
  storeLoaded(): Promise<void> {
    const sheets = this.takeUnstored();
    // One at a time, or two would each replace what the other has added to a sheet.
    this.writing = this.writing.then(async () => {
      const store = await this.store;
      while (sheets.length > 0 && !store.isFull) {
        const records = new Map<string, Sheet>();
        for (const [name, added] of sheets.splice(0, SHEETS_PER_WRITE))
          records.set(name, new Map([...(await this.readSheet(name)), ...added]));
        await store.write(records);
        for (const [name, sheet] of records) this.contents.set(name, new Set(sheet.keys()));
      }
    });
    return this.writing;
  }

  private takeUnstored(): [name: string, added: Sheet][] {
    const sheets = [...this.unstored];
    this.unstored.clear();
    this.unstoredBytes = 0;
    return sheets;
  }

  private addUnstored(name: string, key: string, value: unknown): void {
    this.unstored.set(name, (this.unstored.get(name) ?? new Map()).set(key, value));
    this.unstoredBytes += byteSizeOf(value);
  }

  private keyOf(need: Need): string {
    return need.kind === 'chunk' ? keyOfNeed(need) : keyOfNeed(need) + this.optionsKey;
  }

  private advance(lane: Lane): void {
    const pace = lane.queue[0]?.kind === 'answer' ? ANSWERS : this.isAhead ? TILES_AHEAD : TILES;
    while (lane.queue.length > 0 && lane.requests < pace.requests) {
      const needs = lane.queue.splice(0, pace.each);
      const batch = new Map(needs.map((need) => [this.keyOf(need), need]));
      for (const key of batch.keys()) if (this.loading.has(key) || this.memory.has(key)) batch.delete(key);
      const keys = [...batch.keys()];
      for (const key of keys) this.loading.add(key);
      lane.requests++;
      this.load(batch, this.options).then(() => {
        for (const key of keys) this.loading.delete(key);
        lane.requests--;
        this.version++;
        this.advance(lane);
        this.onLoaded(lane.requests === 0);
      });
    }
  }

  /** The needs are of one lane. */
  private async load(batch: Map<string, Need>, options: AnalysisOptions): Promise<void> {
    const sheetNames = new Map([...batch].map(([key, need]) => [key, this.keyOf(sheetOf(need))]));
    await this.takeStored(batch, sheetNames);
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
        if (!isFleeting(needs[at])) this.addUnstored(sheetNames.get(key) as string, key, values[at]);
      }
    } catch (error) {
      this.hasFailed = true;
      for (const key of batch.keys()) this.memory.set(key, { value: null }, { ttl: RETRY_MS });
      this.warn(`A part of the timeline cannot be drawn: ${(error as Error).message}`);
    }
  }

  /** Removes from the batch what the store has. The rest of each sheet comes along, since it is likely to be next. */
  private async takeStored(batch: Map<string, Need>, sheetNames: Map<string, string>): Promise<void> {
    const take = async ([name, keys]: [string, string[]]) => {
      const known = this.contents.get(name);
      if (known && !keys.some((key) => known.has(key))) return;
      for (const [key, value] of await this.readSheet(name)) if (!this.memory.has(key)) this.memory.set(key, { value });
    };
    await Promise.all([...grouped(batch.keys(), (key) => sheetNames.get(key) as string)].map(take));
    for (const key of batch.keys()) if (this.memory.has(key)) batch.delete(key);
  }

  private readSheet(name: string): Promise<Sheet> {
    const read = async () => {
      const sheet = ((await (await this.store).read(name)) ?? new Map()) as Sheet;
      this.reading.delete(name);
      if (sheet.size > 0) this.contents.set(name, new Set(sheet.keys()));
      return sheet;
    };
    const reading = this.reading.get(name) ?? read();
    this.reading.set(name, reading);
    return reading;
  }
}
