import { type CallTree, GrowingCallTree } from '../trace/call-tree';
import { type ClockMap, correctedTime, correctTimes, rawTime, timeColumns } from '../trace/clock-map';
import type { Definitions, LocationIndex, Ticks } from '../trace/definitions';
import { describeDefects, type HealthIssue } from '../trace/health';
import { allocateSteps, type Steps } from '../trace/steps';
import { allocateColumn, allocateTable, columnOf, type Schema, type Table } from '../trace/table';
import { type AllRows, holdsMessages, isNarrow, type Rows, schemas, type TableName } from '../trace/tables';
import { Block, type PageSpan } from './block';
import { type PageKind, type ReadableStore, type Statistics, statisticsSchema } from './directory';
import { type Extent, extentOf, type Manifest } from './manifest';
import { allocateNarrowColumn } from './message-widths';
import { TableReader } from './table-codec';

interface StoredBlock {
  block: Block;
  store: ReadableStore;
}

function addToCalls(call: Int32Array, from: number, to: number, firstCall: number): void {
  for (let row = from; row < to; row++) if (call[row] >= 0) call[row] += firstCall;
}

/** A whole index, open for reading. Times go in and come out on its `clock`, except where a method says raw. */
export class Trace {
  readonly definitions: Definitions;
  /** On raw times, whatever the clock: `extent.whole.from` is the zero of all times that users see. */
  readonly extent: Extent;
  private readonly firstRowsByTable: Partial<Record<TableName, Int32Array>> = {};

  private constructor(
    readonly manifest: Manifest,
    readonly callTree: CallTree,
    private readonly byLocation: StoredBlock[],
    readonly clock: ClockMap | null,
  ) {
    this.definitions = manifest.definitions;
    this.extent = extentOf(manifest.blocks);
  }

  /** The paths of `knownTree` keep their indexes. */
  static open(manifest: Manifest, stores: ReadableStore[], knownTree?: CallTree): Trace {
    const tree = new GrowingCallTree();
    if (knownTree) tree.merge(knownTree);
    const byLocation = manifest.blocks.flatMap((info, index) => {
      const store = stores[index];
      const block = new Block(info, store.read(info.directory.offset, info.directory.length), tree);
      return new Array<StoredBlock>(info.locationCount).fill({ block, store });
    });
    return new Trace(manifest, tree.nodes.finish(), byLocation, null);
  }

  withClock(clock: ClockMap | null): Trace {
    return new Trace(this.manifest, this.callTree, this.byLocation, clock);
  }

  get events(): number {
    return this.manifest.blocks.reduce((sum, block) => sum + block.events, 0);
  }

  /** What reading found. The analyses add their own issues. */
  get health(): HealthIssue[] {
    return describeDefects([this.manifest.defects, ...this.manifest.blocks.map((block) => block.defects)]);
  }

  /** A duration in seconds. */
  seconds(ticks: number): number {
    return ticks / this.definitions.ticksPerSecond;
  }

  /** A point in time as users see it: seconds from the start of the trace. */
  secondsAt(time: Ticks): number {
    return this.seconds(time - this.extent.whole.from);
  }

  timeAt(seconds: number): Ticks {
    return this.extent.whole.from + Math.round(seconds * this.definitions.ticksPerSecond);
  }

  /** The directory that the location's page numbers refer to. */
  blockOf(location: LocationIndex): Block {
    return this.byLocation[location].block;
  }

  /** The file that holds the location's block. */
  storeOf(location: LocationIndex): ReadableStore {
    return this.byLocation[location].store;
  }

  /** The pages that touch [from, to]. */
  pagesOf(location: LocationIndex, kind: PageKind, from = -Infinity, to = Infinity): PageSpan {
    // Corrected times are rounded, so the inverse can be off by a tick.
    const slack = this.clock ? 1 : 0;
    return this.blockOf(location).pagesOf(
      location,
      kind,
      rawTime(this.clock, location, from) - slack,
      rawTime(this.clock, location, to) + slack,
    );
  }

  /** From the first step of a location to its last, or null if it has none. */
  rangeOf(location: LocationIndex): { from: Ticks; to: Ticks } | null {
    const { first, end } = this.pagesOf(location, 'steps');
    if (first === end) return null;
    const { pages } = this.blockOf(location);
    return {
      from: correctedTime(this.clock, location, pages.start[first]),
      to: correctedTime(this.clock, location, pages.end[end - 1]),
    };
  }

  readSteps(location: LocationIndex, page: number, into: Steps = allocateSteps()): Steps {
    this.blockOf(location).decodeSteps(this.bytesOf(location, page), into);
    correctTimes(this.clock, location, into.time, 0, into.length);
    return into;
  }

  /** Each page of steps that touches [from, to], in order, in one reused buffer. */
  *steps(location: LocationIndex, from = -Infinity, to = Infinity, into: Steps = allocateSteps()): Generator<Steps> {
    const { first, end } = this.pagesOf(location, 'steps', from, to);
    for (let page = first; page < end; page++) yield this.readSteps(location, page, into);
  }

  /** The rows of a page, or of those up to `end` one after another. Their durations are raw. */
  readStatistics(location: LocationIndex, page: number, end = page + 1): Statistics {
    const { block, store } = this.byLocation[location];
    const { offset, bytes } = block.pages;
    const statistics = allocateTable(statisticsSchema, this.rowCount(location, { first: page, end }));
    // They lie together in the file, so one read serves.
    const input = new TableReader(store.read(offset[page], offset[end - 1] + bytes[end - 1] - offset[page]));
    for (let row = 0; row < statistics.length; ) row += input.readInto(statisticsSchema, statistics, row);
    this.blockOf(location).mergePaths(statistics.path, 0, statistics.length);
    return statistics;
  }

  /** A location's rows in all pages that touch [from, to], so there may be rows outside it. */
  read<Name extends TableName>(name: Name, location: LocationIndex, from = -Infinity, to = Infinity): Rows<Name> {
    // Other tables refer to calls by row, and operations end long after they begin, so these come whole.
    const paged = name === 'records' || name === 'samples' || name === 'attributes';
    const rows = this.decode(
      schemas[name],
      location,
      paged ? this.pagesOf(location, name, from, to) : this.pagesOf(location, name),
    );
    this.translate(name, location, rows, 0, rows.length);
    return rows;
  }

  /** Room in shared memory for one table of all locations. */
  allocate<Name extends TableName>(name: Name): AllRows<Name> {
    const first = this.firstRows(name);
    const length = first[first.length - 1];
    const columns = Object.entries(schemas[name]).map(([column, type]) => [
      column,
      holdsMessages(name) && isNarrow(column)
        ? allocateNarrowColumn(this.manifest, column, length)
        : allocateColumn(type, length, SharedArrayBuffer),
    ]);
    return Object.fromEntries([['length', length], ...columns, ['first', first]]);
  }

  /** Fills such a table for locations `start` to `end - 1`. */
  load<Name extends TableName>(name: Name, into = this.allocate(name), start = 0, end = this.byLocation.length) {
    const table = into as Rows<Name>;
    for (let location = start; location < end; location++) {
      const [from, to] = [into.first[location], into.first[location + 1]];
      if (from === to) continue;
      this.decodeInto(schemas[name], location, this.pagesOf(location, name), table, from);
      this.translate(name, location, table, from, to);
    }
    return into;
  }

  private firstRows(name: TableName): Int32Array {
    let first = this.firstRowsByTable[name];
    if (first) return first;
    first = this.firstRowsByTable[name] = new Int32Array(new SharedArrayBuffer(4 * (this.byLocation.length + 1)));
    for (let location = 0; location < this.byLocation.length; location++) {
      first[location + 1] = first[location] + this.rowCount(location, this.pagesOf(location, name));
    }
    return first;
  }

  private rowCount(location: LocationIndex, { first, end }: PageSpan): number {
    let rows = 0;
    for (let page = first; page < end; page++) rows += this.blockOf(location).pages.rows[page];
    return rows;
  }

  private decode<S extends Schema>(schema: S, location: LocationIndex, span: PageSpan): Table<S> {
    const table = allocateTable(schema, this.rowCount(location, span));
    this.decodeInto(schema, location, span, table, 0);
    return table;
  }

  private decodeInto<S extends Schema>(
    schema: S,
    location: LocationIndex,
    span: PageSpan,
    table: Table<S>,
    at: number,
  ): void {
    for (let page = span.first; page < span.end; page++)
      at += new TableReader(this.bytesOf(location, page)).readInto(schema, table, at);
  }

  /** From what a block stores to the trace's clock, call tree and numbering of calls. */
  private translate<Name extends TableName>(
    name: Name,
    location: LocationIndex,
    rows: Rows<Name>,
    from: number,
    to: number,
  ): void {
    if (this.clock)
      for (const column of timeColumns(schemas[name]))
        correctTimes(this.clock, location, columnOf(rows, column), from, to);
    if ('call' in schemas[name])
      addToCalls(columnOf(rows, 'call') as Int32Array, from, to, this.firstRows('calls')[location]);
    if (name === 'calls') this.blockOf(location).mergePaths((rows as Rows<'calls'>).path, from, to);
  }

  private bytesOf(location: LocationIndex, page: number): Uint8Array {
    const { block, store } = this.byLocation[location];
    return store.read(block.pages.offset[page], block.pages.bytes[page]);
  }
}
