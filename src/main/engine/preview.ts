import { sumOf } from '../../shared/base/lists';
import type { CellWriter } from '../../shared/index/cells';
import type { BlockPlan } from '../../shared/index/manifest';
import { type ChunkRun, readSummaryTiles } from '../../shared/index/read-chunk';
import { readSkim, type Skim } from '../../shared/index/skim';

/** A smaller source is indexed in less than a second, so a skim would only delay the analysis. */
const FEWEST_BYTES = 96 << 20;
/** With less in each file, the time goes to opening files, which a skim would do a second time. */
const FEWEST_BYTES_A_LOCATION = 64 << 10;

export function isWorthSkimming(sourceBytes: number[], locations: number): boolean {
  return sumOf(sourceBytes, (bytes) => bytes) >= Math.max(FEWEST_BYTES, locations * FEWEST_BYTES_A_LOCATION);
}

/** What a window is shown of the blocks that are not indexed yet, and which of them it wants to see more closely. */
export class Preview {
  private readonly skims = new Map<number, { plan: BlockPlan; skim: Skim }>();
  /** The latest comes last. */
  private readonly zoomedInto = new Set<number>();

  add(block: number, plan: BlockPlan, skim: Skim): void {
    this.skims.set(block, { plan, skim });
  }

  /** The block is indexed. */
  drop(block: number): void {
    this.skims.delete(block);
  }

  /** Null if the block has no skim. */
  read({ first, count }: ChunkRun, cells: CellWriter): Uint8Array[] | null {
    const found = this.skims.get(first.block);
    if (!found || first.kind !== 'skim') return null;
    const { plan, skim } = found;
    if (first.level < skim.span.level) {
      this.zoomedInto.delete(first.block);
      this.zoomedInto.add(first.block);
    }
    return readSummaryTiles(plan, first, count, (span) => readSkim(skim, plan.locationCount, span, cells));
  }

  /** The block that the window zoomed into last, of those given. */
  mostWanted(blocks: Set<number>): number | undefined {
    return [...this.zoomedInto].filter((block) => blocks.has(block)).at(-1);
  }
}
