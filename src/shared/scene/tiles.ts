import { WORDS_PER_CELL } from '../index/cells';
import { summaryTileWidth } from '../index/summaries';
import type { TileAddress } from '../query/timeline/share-tile';
import type { Lookup, Need } from './source';

/** A tile, or the coarser one that stands in for it: then each of its cells is `spread` cells wide. */
interface FoundTile {
  cells: Uint8Array | Uint32Array;
  spread: number;
}

/** How many levels up a stand-in is sought. */
const COARSEST_STAND_IN = 12;

export const summaryNeed = ({ block, level, x }: TileAddress): Need => ({
  chunk: { kind: 'summary', block, level, x },
});

function wordsOf(bytes: Uint8Array): Uint32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

/** One level of summary tiles or share tiles, read a location at a time. */
export class TileLevel {
  /** Some cells have nothing to show yet. */
  hasHoles = false;
  private readonly found = new Map<number, Map<number, FoundTile | null>>();
  private readonly unasked = new Set<string>();

  constructor(
    private readonly lookup: Lookup,
    readonly level: number,
    private readonly needOf: (address: TileAddress) => Need,
    /** `WORDS_PER_CELL` for summaries, 1 for shares. */
    private readonly stride: number,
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

  /** Fills `into` with cells from `firstCell` on, as far as they were requested. False if they are all zero. */
  read(block: number, member: number, firstCell: number, into: Uint8Array | Uint32Array): boolean {
    const { stride } = this;
    const width = summaryTileWidth(this.lookup.source.outline.plans[block]);
    const endCell = firstCell + into.length / stride;
    into.fill(0);
    for (let x = Math.floor(firstCell / width); x * width < endCell; x++) {
      const tile = this.found.get(block)?.get(x);
      if (!tile) continue;
      const [from, to] = [Math.max(firstCell, x * width), Math.min(endCell, (x + 1) * width)];
      const { cells, spread } = tile;
      const origin = (member - Math.floor(x / spread)) * width;
      if (spread === 1)
        into.set(cells.subarray((origin + from) * stride, (origin + to) * stride), (from - firstCell) * stride);
      for (let cell = from; cell < to && spread > 1; cell++) {
        const source = (origin + Math.floor(cell / spread)) * stride;
        for (let word = 0; word < stride; word++) into[(cell - firstCell) * stride + word] = cells[source + word];
      }
    }
    for (let at = 0; at < into.length; at++) if (into[at] !== 0) return true;
    return false;
  }

  private find(block: number, x: number, isWanted: boolean): FoundTile | null {
    for (let up = 0; up <= COARSEST_STAND_IN; up++) {
      const need = this.needOf({ block, level: this.level + up, x: Math.floor(x / 2 ** up) });
      const bytes = (
        up === 0 && isWanted ? this.lookup.want(need) : this.lookup.source.peek(need)
      ) as Uint8Array | null;
      if (bytes) return { cells: this.stride === WORDS_PER_CELL ? wordsOf(bytes) : bytes, spread: 2 ** up };
    }
    this.hasHoles = true;
    return null;
  }
}
