import { CellWriter } from '../index/cells';
import { type ChunkRun, readChunks, runsOf } from '../index/read-chunk';
import type { Trace } from '../index/trace';
import { answerToDraw } from '../query/timeline/question';
import { Composer, type PicturePlan } from '../scene/composer';
import { type DrawingWork, keyOfNeed, SceneSource } from '../scene/source';

/** Draws a trace that is on this thread, with the code that the window feeds from afar. */
export class LocalSource {
  readonly composer: Composer;
  private readonly loaded = new Map<string, unknown>();
  private readonly cells: CellWriter;

  constructor(
    private readonly trace: Trace,
    private readonly answer: (query: DrawingWork, parameters: unknown) => unknown,
  ) {
    const source = new SceneSource(trace.manifest, (need) => this.loaded.get(keyOfNeed(need)));
    source.addBlocks(trace.manifest.blocks);
    this.composer = new Composer(source);
    this.cells = new CellWriter(trace.definitions.regions);
  }

  /** Loads all that a plan lacks, and paints it. */
  paint<Picture>(plan: () => PicturePlan<Picture>): Picture {
    for (;;) {
      const { missing, paint } = plan();
      if (missing.length === 0) return paint();
      const chunks = missing.flatMap((need) => (need.kind === 'chunk' ? need.chunk : []));
      const cut = runsOf(chunks)
        .flatMap((run) => this.cut(run))
        .values();
      for (const need of missing) {
        const value =
          need.kind === 'chunk'
            ? cut.next().value
            : answerToDraw(this.trace.manifest, need, this.answer(need.query, need.parameters));
        this.loaded.set(keyOfNeed(need), value);
      }
    }
  }

  private cut(run: ChunkRun): Uint8Array[] {
    const info = this.trace.manifest.blocks[run.first.block];
    const [block, store] = [this.trace.blockOf(info.firstLocation), this.trace.storeOf(info.firstLocation)];
    return readChunks(run, info, block, store, this.cells);
  }
}
