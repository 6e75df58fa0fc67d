import { CellWriter } from '../index/cells';
import { readChunk } from '../index/read-chunk';
import type { Trace } from '../index/trace';
import type { ChunkKey } from '../protocol';
import type { QueryName } from '../query/queries';
import { Composer, type Draft } from '../scene/composer';
import { answerToDraw, keyOfNeed, SceneSource } from '../scene/source';

/** Draws a trace that is on this thread, with the code that the window feeds from afar. */
export class LocalSource {
  readonly composer: Composer;
  private readonly loaded = new Map<string, unknown>();
  private readonly cells: CellWriter;

  constructor(
    private readonly trace: Trace,
    private readonly answer: (query: QueryName, parameters: unknown) => unknown,
  ) {
    const source = new SceneSource(trace.manifest, (need) => this.loaded.get(keyOfNeed(need)));
    source.addBlocks(trace.manifest.blocks);
    this.composer = new Composer(source);
    this.cells = new CellWriter(trace.definitions.regions);
  }

  /** Loads all that a draft lacks, and paints it. */
  paint<Picture>(draft: () => Draft<Picture>): Picture {
    for (;;) {
      const { missing, paint } = draft();
      if (missing.length === 0) return paint();
      for (const need of missing)
        this.loaded.set(
          keyOfNeed(need),
          'chunk' in need
            ? this.cut(need.chunk)
            : answerToDraw(this.trace.manifest, need.parameters, this.answer(need.query, need.parameters)),
        );
    }
  }

  private cut(key: ChunkKey): Uint8Array {
    const info = this.trace.manifest.blocks[key.block];
    const [block, store] = [this.trace.blockOf(info.firstLocation), this.trace.storeOf(info.firstLocation)];
    return readChunk(key, info, block, store, this.cells);
  }
}
