import type { LocationReader } from '../trace/builder';
import { GrowingCallTree } from '../trace/call-tree';
import type { Definitions, TimeRange } from '../trace/definitions';
import { Block } from './block';
import { type BlockSink, buildBlock, type Tally } from './build-block';
import { CellWriter, WORDS_PER_CELL } from './cells';
import type { ReadableStore, WritableStore } from './directory';
import type { BlockInfo, BlockPlan } from './manifest';
import { PageWriter } from './page-writer';
import { type CellSpan, cellsCovering, rowOfGrid, summariseSteps } from './summaries';

/** The finest stored level: enough cells for the first zooms, where making them takes most steps, and beyond that about one for 32 steps. */
function finestLevel(range: TimeRange, stepsPerLocation: number): number {
  const cells = Math.max(1, stepsPerLocation / 32, Math.min(stepsPerLocation / 8, 8192));
  return Math.max(0, Math.ceil(Math.log2((range.to - range.from) / cells)));
}

const LEVEL_STRIDE = 2;
const FEWEST_CELLS = 32;

/** A block whose file has its pages and its directory. */
export interface BlockDraft {
  info: BlockInfo;
  /** The cells of its finest summaries, or null if it has no steps. */
  finest: CellSpan | null;
}

export function writePages(
  definitions: Definitions,
  plan: BlockPlan,
  fill: (sink: BlockSink) => Tally,
  store: WritableStore,
): BlockDraft {
  const writer = new PageWriter(definitions, store);
  const tally = fill(writer);
  const { extent } = writer.finder;
  const { range } = extent;
  const steps = writer.stepCount / plan.locationCount;
  return {
    info: { ...plan, ...extent, ...tally, directory: writer.finish(), summaries: [] },
    finest: range && steps > 0 ? cellsCovering(range, finestLevel(range, steps)) : null,
  };
}

export function summariseDraftSteps(
  { regions }: Definitions,
  info: BlockInfo,
  span: CellSpan,
  store: ReadableStore,
): Uint32Array {
  const block = new Block(info, store.read(info.directory.offset, info.directory.length), new GrowingCallTree());
  return summariseSteps(block, store, span, new CellWriter(regions));
}

/** Appends the finest cells, which `summarise` gives, and the coarser levels that it merges from them. */
export function writeSummaries(
  { regions }: Definitions,
  { info, finest }: BlockDraft,
  summarise: (span: CellSpan) => Uint32Array,
  store: WritableStore,
): BlockInfo {
  const { range, directory, locationCount } = info;
  if (!range || !finest) return info;
  const writer = new CellWriter(regions);
  const summaries: BlockInfo['summaries'] = [];
  let [span, grid] = [finest, summarise(finest)];
  let offset = directory.offset + directory.length;
  for (;;) {
    summaries.push({ ...span, offset });
    store.append(new Uint8Array(grid.buffer));
    offset += grid.byteLength;
    if (span.cells <= FEWEST_CELLS) return { ...info, summaries };
    const coarseSpan = cellsCovering(range, span.level + LEVEL_STRIDE);
    const coarse = new Uint32Array(locationCount * coarseSpan.cells * WORDS_PER_CELL);
    for (let member = 0; member < locationCount; member++) {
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
  const draft = writePages(definitions, plan, (sink) => buildBlock(definitions, plan, read, sink), store);
  return writeSummaries(definitions, draft, (span) => summariseDraftSteps(definitions, draft.info, span, store), store);
}
