import type { Block } from './block';
import type { CellWriter } from './cells';
import type { ChunkKey, SummaryAddress } from './chunk-key';
import type { ReadableStore } from './directory';
import { readEventTile } from './event-tiles';
import type { BlockInfo, BlockPlan } from './manifest';
import { packRows } from './packed-rows';
import { type CellSpan, readSummary, summaryTileWidth } from './summaries';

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
      'level' in key &&
      last?.first.kind === key.kind &&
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
  return readSummaryTiles(info, first, count, (span) => readSummary(info, block, store, span, cells));
}

export function readSummaryTiles(
  plan: BlockPlan,
  { level, x }: SummaryAddress,
  count: number,
  readCells: (span: CellSpan) => Uint32Array,
): Uint8Array[] {
  const width = summaryTileWidth(plan);
  const grid = readCells({ level, firstCell: x * width, cells: count * width });
  return Array.from({ length: count }, (_, nth) => packRows(grid, plan.locationCount, nth, count));
}
