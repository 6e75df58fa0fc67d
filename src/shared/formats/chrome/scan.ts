import type { DefectKind } from '../../trace/health';
import { BatchMemory, doublesIn } from '../bytes/batches';
import { type ByteWindow, withWindow } from '../bytes/byte-window';
import type { Batch, Scan } from '../format';
import { Container, type EventSink, RUN_BYTES } from './container';
import { TraceEvent } from './event';
import { ROW_WORDS, storeEvent } from './event-rows';

/** What comes with a batch of events. Every file gives at least one batch. */
export interface Findings {
  file: number;
  /** Where in the file the batch's bytes lie. */
  offset: number;
  /** Those that are new, in the order of their ids. */
  names: string[];
  properties: [key: string, value: string][];
  defects: [kind: DefectKind, position: number][];
}

const SHORTEST_EVENT = '{"ph":"X"}'.length;
const BATCH_WORDS = ROW_WORDS * (Math.ceil(RUN_BYTES / SHORTEST_EVENT) + 1);

class EventBatches implements EventSink {
  readonly event = new TraceEvent();
  private rows!: Int32Array;
  private doubles!: Float64Array;
  private used = 0;
  /** Where the batch's bytes begin in the window, once it has an event. */
  private start = 0;
  private sentNames = 0;
  private properties: Findings['properties'] = [];
  private defects: Findings['defects'] = [];

  constructor(
    private readonly file: number,
    private readonly window: ByteWindow,
    private readonly memory: BatchMemory,
    private readonly use: (batch: Batch<Findings>) => void | Promise<void>,
  ) {}

  add(at: number): boolean {
    if (this.used === 0) this.begin(at);
    storeEvent(this.event, at, this.start, this.rows, this.doubles, this.used);
    this.used += ROW_WORDS;
    return true;
  }

  property(key: string, value: string): void {
    this.properties.push([key, value]);
  }

  defect(kind: DefectKind, position: number): void {
    this.defects.push([kind, position]);
  }

  flush(): void | Promise<void> {
    const { window, file, used, properties, defects } = this;
    if (used === 0) this.begin(window.at);
    const names = this.event.names.texts.slice(this.sentNames);
    this.sentNames += names.length;
    [this.used, this.properties, this.defects] = [0, [], []];
    return this.use({
      bytes: this.memory.copy(window.bytes.subarray(this.start, window.at)),
      rows: this.rows.subarray(0, used),
      note: { file, offset: window.offset + this.start, names, properties, defects },
    });
  }

  private begin(at: number): void {
    // Whole words are copied much faster.
    this.start = at & ~7;
    this.rows = this.memory.rows(BATCH_WORDS);
    this.doubles = doublesIn(this.rows);
  }
}

/** Makes a row of each event, for one file after another. */
export const scan: Scan<Findings> = async ({ files: paths }, { files, progress }, use) => {
  const memory = new BatchMemory();
  for (const [file, path] of paths.entries()) {
    const onProgress = (fraction: number) => progress((file + fraction) / paths.length);
    await withWindow(files, path, onProgress, async (window) => {
      const batches = new EventBatches(file, window, memory, use);
      await new Container(window, batches.event, batches).read();
      await batches.flush();
    });
  }
  return null;
};
