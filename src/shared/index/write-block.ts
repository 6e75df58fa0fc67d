import { Builder, type LocationReader } from '../trace/builder';
import { GrowingCallTree } from '../trace/call-tree';
import type { Definitions, TimeRange } from '../trace/definitions';
import { Block } from './block';
import { CellWriter, WORDS_PER_CELL } from './cells';
import type { WritableStore } from './directory';
import type { BlockInfo, BlockPlan } from './manifest';
import { PageWriter } from './page-writer';
import { cellsCovering, rowOfGrid, summariseSteps } from './summaries';

/** The finest stored level: enough cells for the first zooms, where making them takes most steps, and beyond that about one for 32 steps. */
function finestLevel(range: TimeRange, stepsPerLocation: number): number {
  const cells = Math.max(1, stepsPerLocation / 32, Math.min(stepsPerLocation / 8, 8192));
  return Math.max(0, Math.ceil(Math.log2((range.to - range.from) / cells)));
}

const LEVEL_STRIDE = 2;
const FEWEST_CELLS = 32;

function writeSummaries(
  block: Block,
  store: WritableStore,
  offset: number,
  range: TimeRange,
  level: number,
  writer: CellWriter,
): BlockInfo['summaries'] {
  const summaries: BlockInfo['summaries'] = [];
  let span = cellsCovering(range, level);
  let grid = summariseSteps(block, store, span, writer);
  for (;;) {
    summaries.push({ ...span, offset });
    store.append(new Uint8Array(grid.buffer));
    offset += grid.byteLength;
    if (span.cells <= FEWEST_CELLS) return summaries;
    const coarseSpan = cellsCovering(range, span.level + LEVEL_STRIDE);
    const coarse = new Uint32Array(block.plan.locationCount * coarseSpan.cells * WORDS_PER_CELL);
    for (let member = 0; member < block.plan.locationCount; member++) {
      writer.coarsen(
        rowOfGrid(grid, span, member),
        span.firstCell,
        LEVEL_STRIDE,
        rowOfGrid(coarse, coarseSpan, member),
        coarseSpan.firstCell,
      );
    }
    [span, grid] = [coarseSpan, coarse];
  }
}

/** Reads a block's locations and writes its file: pages, then the directory, then the summaries. */
export function writeBlock(
  definitions: Definitions,
  plan: BlockPlan,
  read: LocationReader,
  store: WritableStore,
): BlockInfo {
  const writer = new PageWriter(definitions, store);
  const builder = new Builder(definitions, writer.tree, writer);
  for (; writer.member < plan.locationCount; writer.member++) {
    builder.build(plan.firstLocation + writer.member, read);
    writer.endRun();
    writer.finder.addLocation(builder);
  }
  const { extent } = writer.finder;
  const { range } = extent;
  const directory = writer.finish();
  let summaries: BlockInfo['summaries'] = [];
  if (range && writer.stepCount > 0) {
    const block = new Block(plan, store.read(directory.offset, directory.length), new GrowingCallTree());
    const level = finestLevel(range, writer.stepCount / plan.locationCount);
    summaries = writeSummaries(
      block,
      store,
      directory.offset + directory.length,
      range,
      level,
      new CellWriter(definitions.regions),
    );
  }
  return {
    ...plan,
    ...extent,
    events: builder.events,
    defects: builder.defects,
    directory,
    summaries,
  };
}
