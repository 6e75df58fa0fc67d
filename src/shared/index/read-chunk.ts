import type { Block } from './block';
import type { CellWriter } from './cells';
import type { ChunkKey } from './chunk-key';
import type { ReadableStore } from './directory';
import { readEventTile } from './event-tiles';
import type { BlockInfo } from './manifest';
import { packRows } from './packed-rows';
import { readSummary, summaryTileWidth } from './summaries';

export interface ChunkRun {
  first: ChunkKey;
  count: number;
}

/** Joins summary tiles that follow each other. They are made together, since they mostly lie in the same pages. */
export function runsOf(keys: ChunkKey[]): ChunkRun[] {
  const runs: ChunkRun[] = [];
  for (const key of keys) {
    const last = runs.at(-1);
    const continues =
      key.kind === 'summary' &&
      last?.first.kind === 'summary' &&
      last.first.block === key.block &&
      last.first.level === key.level &&
      last.first.x + last.count === key.x;
    if (continues) last.count++;
    else runs.push({ first: key, count: 1 });
  }
  return runs;
}

/** Cuts chunks from a block, each into bytes of its own. */
export function readChunks(
  { first, count }: ChunkRun,
  info: BlockInfo,
  block: Block,
  store: ReadableStore,
  cells: CellWriter,
): Uint8Array[] {
  if (first.kind === 'directory') return [store.read(info.directory.offset, info.directory.length).slice()];
  if (first.kind === 'events') return [readEventTile(block, store, first.tile)];
  const width = summaryTileWidth(info);
  const grid = readSummary(
    info,
    block,
    store,
    { level: first.level, firstCell: first.x * width, cells: count * width },
    cells,
  );
  return Array.from({ length: count }, (_, nth) => packRows(grid, info.locationCount, nth, count));
}
