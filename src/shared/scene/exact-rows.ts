import { sumOf } from '../base/lists';
import { firstAbove, firstAtLeast } from '../base/sorted';
import type { Block } from '../index/block';
import { eventTileOf, pagesOfTile, splitEventTile } from '../index/event-tiles';
import { type CallTree, ROOT } from '../trace/call-tree';
import { correctTimes } from '../trace/clock-map';
import type { LocationIndex, RegionIndex, Ticks, TimeRange } from '../trace/definitions';
import { allocateSteps, isEnter, type Steps } from '../trace/steps';
import type { Stage } from './stage';

/** `isCut` says that the call is suspended at `end`, or never finished. */
export type SliceVisitor = (region: RegionIndex, start: Ticks, end: Ticks, isCut: boolean, depth: number) => void;

const steps = allocateSteps();

function visitStretches(
  page: Steps,
  { from, to }: TimeRange,
  { region, depth }: Pick<CallTree, 'region' | 'depth'>,
  visit: SliceVisitor,
): void {
  const { length, time, path, partial } = page;
  const end = Math.min(length, firstAbove(time, to, 0, length) + 1);
  for (let row = firstAtLeast(time, from, 1, length); row < end; row++) {
    const node = path[row - 1];
    if (node !== ROOT)
      visit(region[node], time[row - 1], time[row], partial[row] > 0 && !isEnter(page, row), depth[node]);
  }
}

/** The pages of steps of one location in a range. */
export class ExactRow {
  readonly pageCount: number;
  private readonly first: number;
  private readonly tiles = new Map<number, Uint8Array>();

  constructor(
    private readonly stage: Stage,
    private readonly blockIndex: number,
    private readonly block: Block,
    private readonly location: LocationIndex,
    rawRange: TimeRange,
  ) {
    const { first, end } = block.pagesOf(location, 'steps', rawRange.from, rawRange.to);
    this.first = first;
    this.pageCount = end - first;
  }

  get tileCount(): number {
    return this.pageCount === 0 ? 0 : this.tileOf(this.pageCount - 1) - this.tileOf(0) + 1;
  }

  /** How many pages the event tiles of some rows hold. A tile has those of all locations in its block. */
  static pagesToLoad(rows: ExactRow[]): number {
    const pages = new Map<string, number>();
    for (const row of rows)
      for (let tile = row.tileOf(0); tile < row.tileOf(0) + row.tileCount; tile++)
        if (!pages.has(`${row.blockIndex} ${tile}`))
          pages.set(`${row.blockIndex} ${tile}`, pagesOfTile(row.block, tile).length);
    return sumOf([...pages.values()]);
  }

  /** Asks for its event tiles. True if they are all there. */
  request(): boolean {
    for (let tile = this.tileOf(0); tile < this.tileOf(0) + this.tileCount; tile++) {
      const bytes = this.stage.lookup.chunk({ kind: 'events', block: this.blockIndex, tile });
      if (bytes) this.tiles.set(tile, bytes);
    }
    return this.tiles.size === this.tileCount;
  }

  /** Each stretch in view in which one call is the innermost. */
  visitInnermost(visit: SliceVisitor): void {
    for (const page of this.pages())
      visitStretches(page, this.stage.request.view.range, this.block.tree.nodes.rows, visit);
  }

  /** Each call, cut to the pages. Without the event tiles, only those that the directory shows to span whole pages. */
  visitCalls(isLoaded: boolean, visit: SliceVisitor): void {
    const { region, depth, parent } = this.block.tree.nodes.rows;
    const starts: Ticks[] = [];
    let open = ROOT;
    let now = 0;
    const moveTo = (path: number, isCut: boolean) => {
      // Ancestors have lower indexes, so stepping up from the higher of the two leads to the common one.
      for (let other = path; open !== other; ) {
        if (open < other) {
          other = parent[other];
          continue;
        }
        visit(region[open], starts[depth[open]], now, isCut, depth[open]);
        open = parent[open];
      }
      for (let level = depth[open] + 1; level <= depth[path]; level++) starts[level] = now;
      open = path;
    };
    for (const { length, time, path, partial } of isLoaded ? this.pages() : this.spanningCalls()) {
      for (let row = 0; row < length; row++) {
        now = time[row];
        moveTo(path[row], row > 0 && partial[row] > 0);
      }
    }
    moveTo(ROOT, false);
  }

  private tileOf(page: number): number {
    return eventTileOf(this.block, this.location, this.first + page);
  }

  private *pages(): Generator<Steps> {
    for (const [tile, bytes] of this.tiles) {
      for (const [page, pageBytes] of splitEventTile(this.block, tile, bytes)) {
        if (page >= this.first && page < this.first + this.pageCount)
          yield this.corrected(this.block.decodeSteps(pageBytes, steps));
      }
    }
  }

  private *spanningCalls(): Generator<Steps> {
    const { pages, paths, tree } = this.block;
    const { depth, parent } = tree.nodes.rows;
    for (let page = this.first; page < this.first + this.pageCount; page++) {
      let path = paths[pages.path[page]];
      while (depth[path] > pages.leastDepth[page]) path = parent[path];
      steps.length = 2;
      steps.time.set([pages.start[page], pages.end[page]]);
      steps.path.fill(path, 0, 2);
      steps.partial[1] = 0;
      yield this.corrected(steps);
    }
  }

  private corrected(page: Steps): Steps {
    correctTimes(this.stage.clock, this.location, page.time, 0, page.length);
    return page;
  }
}
