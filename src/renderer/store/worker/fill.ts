import { Block } from '../../../shared/index/block';
import type { ChunkKey } from '../../../shared/index/chunk-key';
import { eventTileCount } from '../../../shared/index/event-tiles';
import type { BlockInfo } from '../../../shared/index/manifest';
import { summaryTileWidth } from '../../../shared/index/summaries';
import { chunkNeed, keyOfNeed } from '../../../shared/scene/source';
import { GrowingCallTree } from '../../../shared/trace/call-tree';
import type { ChunkStore } from './chunk-store';
import type { EngineChannel } from './engine-channel';

/** Few, so that what the user looks at meanwhile never queues behind them. */
const [REQUESTS_AT_ONCE, CHUNKS_PER_REQUEST] = [2, 4];

/** Coarse to fine, from where the run fits in one tile down to the finest level that the engine keeps. */
function summaryKeys(blocks: BlockInfo[]): ChunkKey[] {
  const keys = blocks.flatMap((info, block) => {
    const found: Extract<ChunkKey, { kind: 'summary' }>[] = [];
    if (!info.range || info.summaries.length === 0) return found;
    for (let level = info.summaries[0].level, isLast = false; !isLast; level++) {
      const ticks = summaryTileWidth(info) * 2 ** level;
      for (let x = Math.floor(info.range.from / ticks); x * ticks <= info.range.to; x++)
        found.push({ kind: 'summary', block, level, x });
      isLast = ticks >= info.range.to - info.range.from;
    }
    return found;
  });
  return keys.sort((a, b) => b.level - a.level);
}

/** Copies the index into IndexedDB until it is all there or the budget is spent. It goes on where it last stopped. */
export async function fill(store: ChunkStore, blocks: BlockInfo[], engine: EngineChannel): Promise<void> {
  const stored = await store.keys();
  const copy = async (chunks: ChunkKey[]) => {
    const values = await engine.chunks(chunks);
    for (const [at, chunk] of chunks.entries()) await store.write(keyOfNeed(chunkNeed(chunk)), values[at]);
    return values;
  };
  const copyAll = async (chunks: ChunkKey[]) => {
    const queue = chunks.filter((chunk) => !stored.has(keyOfNeed(chunkNeed(chunk))));
    const work = async () => {
      while (queue.length > 0 && !store.isFull) await copy(queue.splice(0, CHUNKS_PER_REQUEST));
    };
    await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, work));
  };
  await copyAll(summaryKeys(blocks));
  for (const [block, info] of blocks.entries()) {
    if (store.isFull) return;
    const chunk = { kind: 'directory', block } as const;
    const directory =
      ((await store.read(keyOfNeed(chunkNeed(chunk)))) as Uint8Array | undefined) ?? (await copy([chunk]))[0];
    const length = eventTileCount(new Block(info, directory, new GrowingCallTree()));
    await copyAll(Array.from({ length }, (_, tile) => ({ kind: 'events', block, tile })));
  }
}
