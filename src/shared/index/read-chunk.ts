import type { ChunkKey } from '../protocol';
import type { Block } from './block';
import type { CellWriter } from './cells';
import type { ReadableStore } from './directory';
import { readEventTile } from './event-tiles';
import type { BlockInfo } from './manifest';
import { packRows } from './packed-rows';
import { readSummaryTile } from './summaries';

/** Cuts one chunk from a block, into bytes of its own. */
export function readChunk(
  key: ChunkKey,
  info: BlockInfo,
  block: Block,
  store: ReadableStore,
  cells: CellWriter,
): Uint8Array {
  if (key.kind === 'directory') return store.read(info.directory.offset, info.directory.length).slice();
  if (key.kind === 'events') return readEventTile(block, store, key.tile);
  return packRows(readSummaryTile(info, block, store, key.level, key.x, cells), info.locationCount);
}
