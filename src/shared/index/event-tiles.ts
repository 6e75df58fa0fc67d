import type { LocationIndex } from '../trace/definitions';
import type { Block } from './block';
import type { ReadableStore } from './directory';
import type { BlockPlan } from './manifest';

// An event tile is what the viewer fetches to draw exact slices: the same few pages of steps of every location in
// a block, one after another. Ranks mostly advance together, so a tile covers about one span of time.

const PAGES_PER_TILE = 32;

function pagesPerLocation(plan: BlockPlan): number {
  return Math.ceil(PAGES_PER_TILE / plan.locationCount);
}

/** The tile that holds a page of steps. */
export function eventTileOf(block: Block, location: LocationIndex, page: number): number {
  return Math.floor((page - block.pagesOf(location, 'steps').first) / pagesPerLocation(block.plan));
}

export function pagesOfTile(block: Block, tile: number): number[] {
  const count = pagesPerLocation(block.plan);
  const pages: number[] = [];
  for (let member = 0; member < block.plan.locationCount; member++) {
    const { first, end } = block.pagesOf(block.plan.firstLocation + member, 'steps');
    for (let page = first + tile * count; page < Math.min(end, first + (tile + 1) * count); page++) pages.push(page);
  }
  return pages;
}

export function readEventTile(block: Block, store: ReadableStore, tile: number): Uint8Array {
  const { offset, bytes } = block.pages;
  const pages = pagesOfTile(block, tile);
  const joined = new Uint8Array(pages.reduce((sum, page) => sum + bytes[page], 0));
  let at = 0;
  for (const page of pages) {
    joined.set(store.read(offset[page], bytes[page]), at);
    at += bytes[page];
  }
  return joined;
}

/** The bytes of each page in a tile, for `Block.decodeSteps`. */
export function splitEventTile(block: Block, tile: number, joined: Uint8Array): Map<number, Uint8Array> {
  const split = new Map<number, Uint8Array>();
  let at = 0;
  for (const page of pagesOfTile(block, tile)) {
    split.set(page, joined.subarray(at, at + block.pages.bytes[page]));
    at += block.pages.bytes[page];
  }
  return split;
}
