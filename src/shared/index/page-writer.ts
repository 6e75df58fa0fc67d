import { callTreeSchema, GrowingCallTree } from '../trace/call-tree';
import { timeColumns } from '../trace/clock-map';
import type { Definitions, Ticks, TimeRange } from '../trace/definitions';
import { type Steps, stepSchema } from '../trace/steps';
import { columnOf, GrowingTable, reorderedTable, rowsOf, type Schema, type Table } from '../trace/table';
import { type Rows, schemas, type TableName } from '../trace/tables';
import type { BlockSink } from './build-block';
import { ByteWriter } from './byte-writer';
import { type PageKind, pageSchema, slotOf, statisticsSchema, type WritableStore } from './directory';
import { ExtentFinder } from './extent-finder';
import type { BlockInfo } from './manifest';
import { RunStatistics } from './run-statistics';
import { encodeTable } from './table-codec';

const WRITE_BYTES = 1 << 20;
/** To read one time, its page is decoded. */
export const MOST_ROWS = 8192;

/** Encodes the builder's pages into a block's file, and lists them. */
export class PageWriter implements BlockSink {
  stepCount = 0;
  readonly tree = new GrowingCallTree();
  readonly finder: ExtentFinder;
  private member = 0;
  private readonly pages = new GrowingTable(pageSchema);
  private readonly statistics = new RunStatistics();
  private readonly out = new ByteWriter();
  /** Statistics go last and together, so that a profile reads and checks only a small part of the file. */
  private readonly lastPages = new ByteWriter();
  /** Bytes in the store. */
  private written = 0;

  constructor(
    definitions: Definitions,
    private readonly store: WritableStore,
  ) {
    this.finder = new ExtentFinder(definitions.regions, this.tree);
  }

  steps(steps: Steps): void {
    const page = this.addPage('steps', stepSchema, steps, steps.time[0], steps.time[steps.length - 1]);
    // A walk through the tree passes the common ancestor of all it visits, and ancestors have lower indexes.
    const highest = this.statistics.add(steps, this.tree.nodes.length);
    this.pages.rows.path[page] = steps.path[0];
    this.pages.rows.leastDepth[page] = this.tree.nodes.rows.depth[highest];
    this.stepCount += steps.length;
    if (this.statistics.isFull) this.endRun();
  }

  rows<Name extends TableName>(name: Name, rows: Rows<Name>): void {
    const schema = schemas[name];
    for (let from = 0; from < rows.length; from += MOST_ROWS) {
      const page = rows.length > MOST_ROWS ? rowsOf(schema, rows, from, from + MOST_ROWS) : rows;
      const times = columnOf(page, timeColumns(schema)[0]);
      this.addPage(name, schema, page, times[0], times[page.length - 1]);
    }
    this.finder.addRows(name, rows);
  }

  endLocation(range: TimeRange): void {
    this.endRun();
    this.finder.addLocation(range);
    this.member++;
  }

  /** Appends the directory, and returns where it lies. */
  finish(): BlockInfo['directory'] {
    this.flush();
    const { rows, length } = this.pages;
    for (let page = 0; page < length; page++) if (rows.stepPages[page] > 0) rows.offset[page] += this.written;
    this.store.append(this.lastPages.view());
    this.written += this.lastPages.length;
    const order = Int32Array.from({ length }, (_, page) => page).sort((a, b) => rows.slot[a] - rows.slot[b] || a - b);
    encodeTable(callTreeSchema, this.tree.nodes.view(), this.out);
    encodeTable(pageSchema, reorderedTable(pageSchema, rows, order), this.out);
    const directory = { offset: this.written, length: this.out.length };
    this.flush();
    return directory;
  }

  private endRun(): void {
    const { stepPages, start, end } = this.statistics;
    if (stepPages === 0) return;
    const page = this.addPage('statistics', statisticsSchema, this.statistics.take(), start, end);
    this.pages.rows.stepPages[page] = stepPages;
  }

  private addPage<S extends Schema>(kind: PageKind, schema: S, table: Table<S>, start: Ticks, end: Ticks): number {
    const out = kind === 'statistics' ? this.lastPages : this.out;
    const at = out.length;
    encodeTable(schema, table, out);
    const page = this.pages.add();
    const { rows } = this.pages;
    rows.slot[page] = slotOf(this.member, kind);
    rows.offset[page] = out === this.out ? this.written + at : at;
    rows.bytes[page] = out.length - at;
    rows.rows[page] = table.length;
    rows.start[page] = start;
    rows.end[page] = end;
    if (this.out.length >= WRITE_BYTES) this.flush();
    return page;
  }

  private flush(): void {
    this.store.append(this.out.view());
    this.written += this.out.length;
    this.out.length = 0;
  }
}
