import { Block } from '../../shared/index/block';
import { CellWriter } from '../../shared/index/cells';
import type { ReadableStore } from '../../shared/index/directory';
import type { BlockInfo } from '../../shared/index/manifest';
import { type ChunkRun, readChunks } from '../../shared/index/read-chunk';
import { GrowingCallTree } from '../../shared/trace/call-tree';
import type { Region } from '../../shared/trace/definitions';
import { closeCheckedFiles } from './checked-file';
import { type IndexFolder, storeOf } from './index-folder';

/** Cuts the viewer's chunks from finished blocks. Each takes milliseconds, so the engine's own thread does it. */
export class Chunks {
  private readonly tree = new GrowingCallTree();
  private readonly blocks = new Map<number, { block: Block; store: ReadableStore }>();
  readonly cells: CellWriter;

  constructor(
    private readonly folder: IndexFolder,
    regions: Region[],
  ) {
    this.cells = new CellWriter(regions);
  }

  read(run: ChunkRun, info: BlockInfo): Uint8Array[] {
    try {
      const { block, store } = this.open(run.first.block, info);
      return readChunks(run, info, block, store, this.cells);
    } finally {
      closeCheckedFiles();
    }
  }

  private open(index: number, info: BlockInfo) {
    let opened = this.blocks.get(index);
    if (!opened) {
      const store = storeOf(this.folder, index);
      const directory = store.read(info.directory.offset, info.directory.length);
      opened = { block: new Block(info, directory, this.tree), store };
      this.blocks.set(index, opened);
    }
    return opened;
  }
}
