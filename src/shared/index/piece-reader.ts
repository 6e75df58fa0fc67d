import { firstAbove } from '../base/sorted';
import { NONE } from '../trace/definitions';
import type { ColumnSource } from '../trace/paged-column';
import type { Schema } from '../trace/table';
import type { ReadableStore } from './directory';
import { decodeColumn, headerBytes, layoutOf, type TableLayout } from './table-codec';

/** A long table as encoded pieces, in the order of its rows. Piece `p` holds rows `firstRow[p]` to `firstRow[p + 1] - 1`. */
export interface Pieces {
  firstRow: ArrayLike<number>;
  placeOf(piece: number): { store: ReadableStore; offset: number; bytes: number };
  /** Turns a piece's stored values into the table's, in place. */
  translate?(piece: number, name: string, values: Float64Array | Int32Array, rows: number): void;
}

/** A piece up to this size is read at once for all its columns. */
const SMALL_PIECE_BYTES = 4096;
const HEAD_BYTES_KEPT = 1 << 20;

/** Reads single columns of a table that is stored in pieces. */
export class PieceReader {
  /** By piece: its header, or all of a small one. */
  private readonly heads = new Map<number, { bytes: Uint8Array; layout: TableLayout }>();
  private headBytes = 0;

  constructor(
    private readonly schema: Schema,
    private readonly pieces: Pieces,
  ) {}

  sourceOf(name: string): ColumnSource {
    const { firstRow } = this.pieces;
    // Rows are mostly asked for in order, and differences can only be summed from the start of their piece.
    let decoded = NONE;
    let values: Float64Array | Int32Array | undefined;
    return (from, to, into) => {
      for (let row = from; row < to; ) {
        if (!values || row < firstRow[decoded] || row >= firstRow[decoded + 1]) {
          const piece = firstAbove(firstRow, row) - 1;
          const rows = firstRow[piece + 1] - firstRow[piece];
          const room = values && values.length >= rows ? values : null;
          values = undefined;
          values = this.decode(piece, name, rows, room ?? new (into.constructor as Int32ArrayConstructor)(rows));
          decoded = piece;
        }
        const end = Math.min(to, firstRow[decoded + 1]);
        into.set(values.subarray(row - firstRow[decoded], end - firstRow[decoded]), row - from);
        row = end;
      }
    };
  }

  private decode(piece: number, name: string, rows: number, into: Float64Array | Int32Array) {
    const { store, offset, bytes } = this.pieces.placeOf(piece);
    let head = this.heads.get(piece);
    if (!head) {
      if (this.headBytes > HEAD_BYTES_KEPT) {
        this.heads.clear();
        this.headBytes = 0;
      }
      const start = store.read(offset, bytes <= SMALL_PIECE_BYTES ? bytes : headerBytes(this.schema)).slice();
      head = { bytes: start, layout: layoutOf(this.schema, start) };
      this.heads.set(piece, head);
      this.headBytes += start.length;
    }
    const place = head.layout.columns[name];
    if (place.width === 0 || bytes <= SMALL_PIECE_BYTES) decodeColumn(head.bytes, place.offset, place, rows, into, 0);
    else decodeColumn(store.read(offset + place.offset, rows * place.width), 0, place, rows, into, 0);
    this.pieces.translate?.(piece, name, into, rows);
    return into;
  }
}
