import { sumOf } from '../base/lists';
import { PAGE_ROWS } from '../trace/page-cache';
import { type PagedTable, pagedColumnOf, pagedTable } from '../trace/paged-table';
import { allocateTable, columnOf, GrowingTable, reorderedTable, rowsOf, type Schema, type Table } from '../trace/table';
import { ByteWriter } from './byte-writer';
import type { ReadableStore } from './directory';
import { PieceReader } from './piece-reader';
import { encodeTable } from './table-codec';

/** The name of a file, or the bytes themselves. */
export type StoredBytes = string | Uint8Array;

/** Where layers put the rows that are too many to keep in memory. */
export interface RowStorage {
  /** The caller may use `bytes` again. */
  keep(bytes: Uint8Array): StoredBytes;
  open(stored: StoredBytes): ReadableStore;
}

export const storeInMemory = (bytes: Uint8Array): ReadableStore => ({
  read: (offset, length) => bytes.subarray(offset, offset + length),
});

export const memoryStorage: RowStorage = {
  keep: (bytes) => bytes.slice(),
  open: (stored) => storeInMemory(stored as Uint8Array),
};

const pieceSchema = { firstRow: 'i32', file: 'i32', offset: 'i32', bytes: 'i32' } as const;

/** A table in storage, as plain data that threads pass on. Its locations' rows begin at `first`. */
export interface StoredRows {
  first: Int32Array;
  files: StoredBytes[];
  pieces: Table<typeof pieceSchema>;
}

export const noRows = (locations: number): StoredRows => ({
  first: new Int32Array(locations + 1),
  files: [],
  pieces: allocateTable(pieceSchema, 0),
});

export const PIECE_ROWS = 4 * PAGE_ROWS;
const FILE_BYTES = 16 << 20;

/** Those of finished tables, since growing a buffer anew for each part takes as long as encoding into it. */
const spareWriters: ByteWriter[] = [];
const MOST_SPARE_BYTES = 4 << 20;

/** Encodes the rows of a table into storage as they are found. */
export class RowWriter<S extends Schema> {
  /** The rows added so far. */
  length = 0;
  private readonly files: StoredBytes[] = [];
  private readonly pieces = new GrowingTable(pieceSchema);
  private readonly out = spareWriters.pop() ?? new ByteWriter();

  constructor(
    private readonly schema: S,
    private readonly storage: RowStorage,
  ) {}

  /** Adds rows `from` to `to - 1`. They follow those so far, unless a sweep through time says where they belong. */
  add(table: Table<S>, from = 0, to = table.length, firstRow = this.length): void {
    const { schema, out } = this;
    for (let start = from; start < to; start += PIECE_ROWS) {
      const offset = out.length;
      encodeTable(schema, rowsOf(schema, table, start, Math.min(to, start + PIECE_ROWS)), out);
      const piece = this.pieces.add();
      const { rows } = this.pieces;
      rows.firstRow[piece] = firstRow + start - from;
      rows.file[piece] = this.files.length;
      rows.offset[piece] = offset;
      rows.bytes[piece] = out.length - offset;
      if (out.length >= FILE_BYTES) this.flush();
    }
    this.length += to - from;
  }

  /** `first` says where the rows of each location begin, and last where they end. It need not count from 0. Nothing may be added later. */
  finish(first: Int32Array): StoredRows {
    this.flush();
    if (this.out.bytes.length <= MOST_SPARE_BYTES) spareWriters.push(this.out);
    const { rows, length } = this.pieces;
    const order = Array.from({ length }, (_, piece) => piece).sort((a, b) => rows.firstRow[a] - rows.firstRow[b]);
    return {
      first: first.map((row) => row - first[0]),
      files: this.files,
      pieces: reorderedTable(pieceSchema, rows, order),
    };
  }

  private flush(): void {
    if (this.out.length > 0) this.files.push(this.storage.keep(this.out.view()));
    this.out.length = 0;
  }
}

export function storeRows<S extends Schema>(
  schema: S,
  table: Table<S>,
  first: Int32Array,
  storage: RowStorage,
): StoredRows {
  const writer = new RowWriter(schema, storage);
  writer.add(table);
  return writer.finish(first);
}

export function storePagedRows<S extends Schema>(schema: S, table: PagedTable<S>, storage: RowStorage): StoredRows {
  const writer = new RowWriter(schema, storage);
  const piece = allocateTable(schema, PIECE_ROWS);
  for (let from = 0; from < table.length; from += PIECE_ROWS) {
    const to = Math.min(table.length, from + PIECE_ROWS);
    for (const name in schema) columnOf(piece, name).set(pagedColumnOf(table, name).slice(from, to));
    writer.add(piece, 0, to - from);
  }
  return writer.finish(table.first);
}

/** The tables of neighbouring runs of locations, as one. No row is read. */
export function joinRows(parts: StoredRows[]): StoredRows {
  const first = new Int32Array(sumOf(parts, (part) => part.first.length - 1) + 1);
  const pieces = allocateTable(
    pieceSchema,
    sumOf(parts, (part) => part.pieces.length),
  );
  let [location, piece, file] = [0, 0, 0];
  for (const part of parts) {
    const rowsBefore = first[location];
    for (const row of part.first.subarray(1)) first[++location] = rowsBefore + row;
    for (let own = 0; own < part.pieces.length; own++, piece++) {
      pieces.firstRow[piece] = rowsBefore + part.pieces.firstRow[own];
      pieces.file[piece] = file + part.pieces.file[own];
      pieces.offset[piece] = part.pieces.offset[own];
      pieces.bytes[piece] = part.pieces.bytes[own];
    }
    file += part.files.length;
  }
  return { first, files: parts.flatMap((part) => part.files), pieces };
}

export function openRows<S extends Schema>(
  schema: S,
  { first, files, pieces }: StoredRows,
  storage: RowStorage,
): PagedTable<S> {
  const stores = files.map((file) => storage.open(file));
  const firstRow = new Int32Array(pieces.length + 1).fill(first[first.length - 1]);
  firstRow.set(pieces.firstRow);
  const reader = new PieceReader(schema, {
    firstRow,
    placeOf: (piece) => ({
      store: stores[pieces.file[piece]],
      offset: pieces.offset[piece],
      bytes: pieces.bytes[piece],
    }),
  });
  return pagedTable(schema, first, (name) => reader.sourceOf(name));
}
