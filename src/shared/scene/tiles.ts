import { unpackRow, wordsOf } from '../index/packed-rows';
import { summaryTileWidth } from '../index/summaries';
import type { TileAddress } from '../query/timeline/share-tile';
import type { Lookup, Need } from './source';

/** A tile, or the coarser one that stands in for it: then each of its cells is `spread` cells wide. */
interface FoundTile {
  packed: Int32Array;
  spread: number;
}

/** How many levels up a stand-in is sought. */
const COARSEST_STAND_IN = 12;

/** One level of summary tiles or share tiles, read a location at a time. */
export class TileLevel {
  /** Some cells have nothing to show yet. */
  hasHoles = false;
  private readonly found = new Map<number, Map<number, FoundTile | null>>();
  private readonly unasked = new Set<string>();
  /** Whole tiles' rows, side by side; and the row of a stand-in. */
  private words = new Int32Array(0);
  private coarseWords = new Int32Array(0);

  constructor(
    private readonly lookup: Lookup,
    readonly level: number,
    private readonly needOf: (address: TileAddress) => Need,
    private readonly bytesPerCell: number,
  ) {}

  /** Finds the tiles that hold a stretch of time. Unless `isWanted`, it makes do with those at hand. */
  request(block: number, from: number, to: number, isWanted = true): void {
    const ticks = summaryTileWidth(this.lookup.source.outline.plans[block]) * 2 ** this.level;
    const tiles = this.found.get(block) ?? new Map();
    this.found.set(block, tiles);
    for (let x = Math.floor(from / ticks); x <= Math.floor(to / ticks); x++) {
      if (tiles.has(x) && !(isWanted && this.unasked.size > 0 && this.unasked.delete(`${block} ${x}`))) continue;
      if (!isWanted) this.unasked.add(`${block} ${x}`);
      tiles.set(x, this.find(block, x, isWanted));
    }
  }

  /** The bytes of `count` cells, as far as they were requested, until the next call. Null if they are all zero. */
  read(block: number, member: number, firstCell: number, count: number): Uint8Array | null {
    const width = summaryTileWidth(this.lookup.source.outline.plans[block]);
    const rowWords = ((width * this.bytesPerCell) / 4) | 0;
    const firstTile = Math.floor(firstCell / width);
    const tiles = (Math.ceil((firstCell + count) / width) - firstTile) | 0;
    if (this.words.length < tiles * rowWords) this.words = new Int32Array(tiles * rowWords);
    let hasAny = false;
    for (let nth = 0; nth < tiles; nth++) {
      const tile = this.found.get(block)?.get(firstTile + nth);
      const at = nth * rowWords;
      const isWritten =
        tile?.spread === 1
          ? unpackRow(tile.packed, member, this.words, at)
          : tile && this.spreadRow(tile, member, firstTile + nth, this.words.subarray(at, at + rowWords));
      if (isWritten) hasAny = true;
      else this.words.fill(0, at, at + rowWords);
    }
    const offset = (firstCell - firstTile * width) * this.bytesPerCell;
    return hasAny ? new Uint8Array(this.words.buffer, offset, count * this.bytesPerCell) : null;
  }

  /** Makes the row of tile `x` from its part of a stand-in. */
  private spreadRow({ packed, spread }: FoundTile, member: number, x: number, into: Int32Array): boolean {
    if (this.coarseWords.length < into.length) this.coarseWords = new Int32Array(into.length);
    if (!unpackRow(packed, member, this.coarseWords, 0)) return false;
    const width = ((into.length * 4) / this.bytesPerCell) | 0;
    const offset = (x - Math.floor(x / spread) * spread) * width;
    const shift = Math.log2(spread) | 0;
    if (this.bytesPerCell === 1) {
      const [from, to] = [new Uint8Array(this.coarseWords.buffer), new Uint8Array(into.buffer, into.byteOffset, width)];
      for (let cell = 0; cell < width; cell++) to[cell] = from[(offset + cell) >> shift];
    } else {
      for (let word = 0; word < into.length; word++)
        into[word] = this.coarseWords[2 * ((offset + (word >> 1)) >> shift) + (word & 1)];
    }
    return true;
  }

  private find(block: number, x: number, isWanted: boolean): FoundTile | null {
    for (let up = 0; up <= COARSEST_STAND_IN; up++) {
      const need = this.needOf({ block, level: this.level + up, x: Math.floor(x / 2 ** up) });
      const own = up === 0 && isWanted ? this.lookup.want(need) : this.lookup.source.peek(need);
      const bytes = (own ?? this.lookup.source.peekSkim(need)) as Uint8Array | undefined;
      if (bytes) return { packed: wordsOf(bytes), spread: 2 ** up };
    }
    this.hasHoles = true;
    return null;
  }
}
