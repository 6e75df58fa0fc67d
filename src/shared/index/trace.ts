import { type CallTree, GrowingCallTree } from '../trace/call-tree';
import { type ClockMap, correctedTime, correctTimes, rawTime, timeColumns } from '../trace/clock-map';
import type { Definitions, LocationIndex, Ticks } from '../trace/definitions';
import { describeDefects, type HealthIssue } from '../trace/health';
import { asPaged, pagedTable } from '../trace/paged-table';
import { allocateSteps, type Steps } from '../trace/steps';
import { allocateTable, type Column, columnOf, type LocatedTable } from '../trace/table';
import { type AllRows, type Rows, schemas, type TableName } from '../trace/tables';
import { Block, type PageSpan } from './block';
import { type PageKind, type ReadableStore, type Statistics, statisticsSchema } from './directory';
import { type Extent, extentOf, type Manifest } from './manifest';
import { PieceReader } from './piece-reader';
import { TableReader } from './table-codec';

interface StoredBlock {
  block: Block;
  store: ReadableStore;
}

function addToCalls(call: Int32Array, rows: number, firstCall: number): void {
  for (let row = 0; row < rows; row++) if (call[row] >= 0) call[row] += firstCall;
}

/** A whole index, open for reading. Times go in and come out on its `clock`, except where a method says raw. */
export class Trace {
  readonly definitions: Definitions;
  /** On raw times, whatever the clock: `extent.whole.from` is the zero of all times that users see. */
  readonly extent: Extent;
  private readonly firstRowsByTable: Partial<Record<TableName, Int32Array>> = {};

  private readonly decoded = new Map<TableName, unknown>();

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
    const span = paged ? this.pagesOf(location, name, from, to) : this.pagesOf(location, name);
    const schema = schemas[name];
    const rows = allocateTable(schema, this.rowCount(location, span));
    for (let page = span.first, at = 0; page < span.end; page++)
      at += new TableReader(this.bytesOf(location, page)).readInto(schema, rows, at);
    for (const column of timeColumns(schema))
      correctTimes(this.clock, location, columnOf(rows, column), 0, rows.length);
    for (const column in schema) this.renumber(location, column, columnOf(rows, column), rows.length);
    return rows;
  }

  /** One table of all locations, on raw clocks. Its rows are decoded when they are read. */
  paged<Name extends TableName>(name: Name): AllRows<Name> {
    const decoded = this.decoded.get(name) as LocatedTable<(typeof schemas)[Name]> | undefined;
    if (decoded) return asPaged(schemas[name], decoded);
    const [locations, pages, firstRow] = [[] as LocationIndex[], [] as number[], [0]];
    for (let location = 0; location < this.byLocation.length; location++) {
      const { first, end } = this.pagesOf(location, name);
      for (let page = first; page < end; page++) {
        firstRow.push(firstRow[pages.length] + this.blockOf(location).pages.rows[page]);
        locations.push(location);
        pages.push(page);
      }
    }
    const reader = new PieceReader(schemas[name], {
      firstRow: Int32Array.from(firstRow),
      placeOf: (piece) => {
        const { block, store } = this.byLocation[locations[piece]];
        return { store, offset: block.pages.offset[pages[piece]], bytes: block.pages.bytes[pages[piece]] };
      },
      translate: (piece, column, values, rows) => this.renumber(locations[piece], column, values, rows),
    });
    return pagedTable(schemas[name], this.firstRows(name), (column) => reader.sourceOf(column));
  }

  /** Keeps a table in memory for `paged`. That suits a small trace of many locations, whose pages are too short to decode often. */
  decode(name: TableName): void {
    const [schema, first] = [schemas[name], this.firstRows(name)];
    const rows = allocateTable(schema, first[first.length - 1]);
    const renumbered = ['call', 'path'].filter((column) => column in schema);
    for (let location = 0; location < this.byLocation.length; location++) {
      const [from, to] = [first[location], first[location + 1]];
      if (from === to) continue;
      for (let page = this.pagesOf(location, name).first, at = from; at < to; page++)
        at += new TableReader(this.bytesOf(location, page)).readInto(schema, rows, at);
      for (const column of renumbered)
        this.renumber(location, column, columnOf(rows, column).subarray(from, to), to - from);
    }
    this.decoded.set(name, { ...rows, first });
  }

  /** Where the rows of each location begin in a table of all locations, and last where they end. */
  firstRows(name: TableName): Int32Array {
    let first = this.firstRowsByTable[name];
    if (first) return first;
    first = this.firstRowsByTable[name] = new Int32Array(this.byLocation.length + 1);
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

  /** From what a block stores to the trace's call tree and numbering of calls. */
  private renumber(location: LocationIndex, column: string, values: Column, rows: number): void {
    if (column === 'call') addToCalls(values as Int32Array, rows, this.firstRows('calls')[location]);
    if (column === 'path') this.blockOf(location).mergePaths(values as Int32Array, 0, rows);
  }

  private bytesOf(location: LocationIndex, page: number): Uint8Array {
    const { block, store } = this.byLocation[location];
    return store.read(block.pages.offset[page], block.pages.bytes[page]);
  }
}
