import { clamp } from '../base/numbers';
import type { LocationReader } from '../trace/builder';
import { GrowingCallTree } from '../trace/call-tree';
import type { Definitions, TimeRange } from '../trace/definitions';
import { buildBlock } from './build-block';
import { CellWriter, WORDS_PER_CELL } from './cells';
import { ExtentFinder } from './extent-finder';
import type { BlockPlan, SkimInfo } from './manifest';
import { type CellSpan, cellsCovering, rowOfGrid } from './summaries';

/** One level of a block's summaries, made before the block is indexed. */
export interface Skim {
  info: SkimInfo;
  span: CellSpan;
  grid: Uint32Array;
}

/** Of all locations together. The first picture of a large trace has no more. */
const CELLS = 2 ** 21;
const [FEWEST_CELLS, MOST_CELLS] = [256, 8192];
/** Real events lie a little outside the range that a trace declares. This share of it is added on both sides. */
const MARGIN = 1 / 8;
/** With fewer cells for all its events, a block would be a blur. */
const FEWEST_USED_CELLS = 32;

function spanFor({ from, to }: TimeRange, locations: number): CellSpan {
  const level = Math.max(0, Math.ceil(Math.log2((to - from) / clamp(CELLS / locations, FEWEST_CELLS, MOST_CELLS))));
  const margin = (to - from) * MARGIN;
  return cellsCovering({ from: from - margin, to: to + margin }, level);
}

function suits(span: CellSpan, range: TimeRange): boolean {
  const used = cellsCovering(range, span.level);
  const isInside = used.firstCell >= span.firstCell && used.firstCell + used.cells <= span.firstCell + span.cells;
  return isInside && used.cells >= FEWEST_USED_CELLS;
}

function skimInto(span: CellSpan, definitions: Definitions, plan: BlockPlan, read: LocationReader): Skim {
  const grid = new Uint32Array(plan.locationCount * span.cells * WORDS_PER_CELL);
  const tree = new GrowingCallTree();
  const cells = new CellWriter(definitions.regions);
  const finder = new ExtentFinder(definitions.regions, tree);
  let member = 0;
  const beginRow = () => cells.beginRow(rowOfGrid(grid, span, member++), span.level, span.firstCell);
  beginRow();
  buildBlock(definitions, plan, read, {
    tree,
    steps: (steps) => cells.addSteps(steps, tree.nodes.rows.region),
    rows: (name, rows) => finder.addRows(name, rows),
    endLocation(range) {
      cells.endRow();
      finder.addLocation(range);
      beginRow();
    },
  });
  return { info: { ...finder.extent, level: span.level }, span, grid };
}

/**
 * Sends a block's steps straight into cells, and keeps nothing else. The cells are laid out for the range that the
 * trace declares. If that turns out to be wrong, the block is read again.
 */
export function skimBlock(definitions: Definitions, plan: BlockPlan, read: LocationReader): Skim {
  const skimOver = (range: TimeRange) =>
    skimInto(spanFor(range, definitions.locations.length), definitions, plan, read);
  const skim = skimOver(definitions.expectedRange ?? { from: 0, to: 0 });
  const { range } = skim.info;
  return !range || suits(skim.span, range) ? skim : skimOver(range);
}

/** Cells of any level. Below the skim's own, each repeats the cell that it lies in. */
export function readSkim({ span, grid }: Skim, locations: number, wanted: CellSpan, writer: CellWriter): Uint32Array {
  const result = new Uint32Array(locations * wanted.cells * WORDS_PER_CELL);
  for (let member = 0; member < locations; member++) {
    const [from, row] = [rowOfGrid(grid, span, member), rowOfGrid(result, wanted, member)];
    if (wanted.level > span.level)
      writer.coarsen(from, span.firstCell, wanted.level - span.level, row, wanted.firstCell);
    else spreadCells(from, span, row, wanted);
  }
  return result;
}

function spreadCells(coarse: Uint32Array, span: CellSpan, row: Uint32Array, wanted: CellSpan): void {
  const factor = 2 ** (span.level - wanted.level);
  for (let cell = 0; cell < wanted.cells; cell++) {
    const from = Math.floor((wanted.firstCell + cell) / factor) - span.firstCell;
    if (from < 0 || from >= span.cells) continue;
    for (let word = 0; word < WORDS_PER_CELL; word++)
      row[cell * WORDS_PER_CELL + word] = coarse[from * WORDS_PER_CELL + word];
  }
}
