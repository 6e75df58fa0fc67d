import { clamp } from '../base/numbers';
import type { TimeRange } from '../trace/definitions';
import { allocateSteps } from '../trace/steps';
import type { Block } from './block';
import { BYTES_PER_CELL, type CellWriter, WORDS_PER_CELL } from './cells';
import type { ReadableStore } from './directory';
import type { BlockInfo, BlockPlan } from './manifest';

/** A stretch of cells at one level. Its words are laid out location by location. */
export interface CellSpan {
  level: number;
  firstCell: number;
  cells: number;
}

/** Summary tile `x` of any level covers cells x × width to (x + 1) × width - 1, and is about 128 KB. */
export function summaryTileWidth(plan: BlockPlan): number {
  const cells = clamp(16384 / plan.locationCount, 32, 4096);
  return 1 << (31 - Math.clz32(cells));
}

export function cellsCovering(range: TimeRange, level: number): CellSpan {
  const firstCell = Math.floor(range.from / 2 ** level);
  return { level, firstCell, cells: Math.floor(range.to / 2 ** level) - firstCell + 1 };
}

export function rowOfGrid(grid: Uint32Array, span: CellSpan, member: number): Uint32Array {
  return grid.subarray(member * span.cells * WORDS_PER_CELL, (member + 1) * span.cells * WORDS_PER_CELL);
}

const steps = allocateSteps();

export function summariseSteps(block: Block, store: ReadableStore, span: CellSpan, writer: CellWriter): Uint32Array {
  const { plan, pages } = block;
  const grid = new Uint32Array(plan.locationCount * span.cells * WORDS_PER_CELL);
  const from = span.firstCell * 2 ** span.level;
  const to = from + span.cells * 2 ** span.level;
  for (let member = 0; member < plan.locationCount; member++) {
    const { first, end } = block.pagesOf(plan.firstLocation + member, 'steps', from, to);
    writer.beginRow(rowOfGrid(grid, span, member), span.level, span.firstCell);
    for (let page = first; page < end; page++) {
      block.decodeSteps(store.read(pages.offset[page], pages.bytes[page]), steps);
      writer.addSteps(steps, block.tree.nodes.rows.region);
    }
    writer.endRow();
  }
  return grid;
}

/**
 * Cells of any level: cut from a stored level, merged from a finer one, or, below the finest, made from the
 * steps. That keeps the stored summaries small while the viewer sees levels down to one tick.
 */
export function readSummary(
  info: BlockInfo,
  block: Block,
  store: ReadableStore,
  span: CellSpan,
  writer: CellWriter,
): Uint32Array {
  const { level, cells } = span;
  const stored = info.summaries.filter((summary) => summary.level <= level).at(-1);
  if (!stored) return summariseSteps(block, store, span, writer);

  const grid = new Uint32Array(info.locationCount * cells * WORDS_PER_CELL);
  const factor = 2 ** (level - stored.level);
  const from = Math.max(span.firstCell * factor, stored.firstCell);
  const count = Math.min((span.firstCell + cells) * factor, stored.firstCell + stored.cells) - from;
  for (let member = 0; member < info.locationCount && count > 0; member++) {
    const offset = stored.offset + (member * stored.cells + from - stored.firstCell) * BYTES_PER_CELL;
    const fine = new Uint32Array(count * WORDS_PER_CELL);
    new Uint8Array(fine.buffer).set(store.read(offset, fine.byteLength));
    const row = rowOfGrid(grid, span, member);
    if (factor === 1) row.set(fine, (from - span.firstCell) * WORDS_PER_CELL);
    else writer.coarsen(fine, from, level - stored.level, row, span.firstCell);
  }
  return grid;
}
