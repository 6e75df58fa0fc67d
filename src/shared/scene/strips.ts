import type { LocationIndex } from '../trace/definitions';
import { Crowd } from './crowd';
import { ExactRow } from './exact-rows';
import { Line } from './line';
import { LANE_HEIGHT } from './rows';
import type { Strips } from './scene';
import { shareLayers } from './share-layers';
import { SliceLine } from './slices';
import type { Stage } from './stage';
import { type Grid, gridOfCells, levelFor, SummaryRows } from './summary-rows';

/** Rows below this height get a column for each cell, which is cheaper than one for each pixel. */
const LOWEST_SHARP_ROW = 4;
const LOWEST_EXACT_ROW = 9;
/** A row with more pages of steps has several to a pixel, which its summary shows as well. */
const MOST_EXACT_PAGES = 3;
const MOST_STACK_TILES = 32;
const LEGEND_FUNCTIONS = 12;

/** The rows that share a strip, or the lane at `depth` of one row. */
interface Band {
  top: number;
  bottom: number;
  locations: LocationIndex[];
  depth: number;
}

function bandsOf({ layout, visibleRows, request: { pixelRatio, height } }: Stage): Band[] {
  const bands: Band[] = [];
  const snap = (y: number) => Math.round(y * pixelRatio) / pixelRatio;
  for (const row of visibleRows) {
    const location = layout.rows.locations[row];
    const ceiling = row < layout.rows.pinned ? 0 : snap(layout.pinnedHeight);
    const add = (y: number, size: number, depth: number) => {
      const gap = size >= 24 ? 2 : size >= 6 ? 1 : 0;
      const isThin = size * pixelRatio < 1;
      const top = isThin ? Math.floor((y + size / 2) * pixelRatio) / pixelRatio : snap(y);
      const bottom = isThin ? top + 1 / pixelRatio : snap(y + size) - gap;
      const last = bands.at(-1);
      if (bottom <= ceiling || top >= height) return;
      if (isThin && last?.top === top && last.depth === 0) last.locations.push(location);
      else bands.push({ top: Math.max(top, ceiling), bottom, locations: [location], depth });
    };
    add(layout.top(row), layout.heightOf(row), 0);
    const lanesTop = layout.top(row) + layout.heightOf(row);
    for (let lane = 0; lane < layout.lanesOf(row); lane++) add(lanesTop + lane * LANE_HEIGHT, LANE_HEIGHT, lane + 1);
  }
  return bands;
}

/** The calls of all visible rows. `cellBudget` bounds the work, however many rows there are. */
export class StripPainter {
  private readonly bands: Band[];
  private readonly grid: Grid;
  private readonly rows: SummaryRows;
  private readonly exact = new Map<LocationIndex, ExactRow>();
  private readonly stacks = new Map<LocationIndex, { row: ExactRow; isLoaded: boolean }>();
  private readonly areas: Float64Array;
  /** By region, 1 if the search is for it. Lanes show the others dimmed. */
  private readonly searched: Uint8Array | undefined;
  readonly isCoarse: boolean;

  constructor(
    private readonly stage: Stage,
    cellBudget: number,
  ) {
    const { view, width, pixelRatio } = stage.request;
    this.bands = bandsOf(stage);
    const pixels = Math.max(1, Math.round(width * pixelRatio)) | 0;
    const affordable = levelFor(view.range, Math.max(16, cellBudget / Math.max(1, stage.visibleRows.length)));
    const isSharp = stage.layout.rowHeight >= LOWEST_SHARP_ROW;
    const level = levelFor(view.range, isSharp ? 2 * pixels : 1.4 * width);
    this.isCoarse = !isSharp && affordable > level;
    this.grid = { range: view.range, columns: pixels, level: isSharp ? level : Math.max(level, affordable) };
    const hasTallBands = this.bands.some(({ top, bottom }) => bottom - top >= LOWEST_EXACT_ROW);
    if (!isSharp && !hasTallBands && this.grid.level > 0) this.grid = gridOfCells(view.range, this.grid.level);
    else if (this.isCoarse && !hasTallBands)
      this.grid.columns = Math.min(pixels, 4 * Math.ceil(view.range.to - view.range.from)) | 0;
    const layers = shareLayers(stage);
    stage.legend.push(...layers.map((layer) => layer.legend).reverse());
    this.rows = new SummaryRows(stage, this.grid, layers, isSharp ? 1 : 16);
    this.areas = new Float64Array(stage.definitions.regions.length);
    for (const band of this.bands) this.request(band);
    const { search: text } = stage.request;
    this.searched = text && this.stacks.size > 0 ? stage.lookup.answer('searchedRegions', { text }) : undefined;
  }

  get covered(): boolean {
    return !this.rows.summaries.hasHoles;
  }

  paint(): Strips {
    const { stage, bands, rows } = this;
    const { columns, range } = this.grid;
    const pixels = new Uint8Array(bands.length * columns * 4);
    const pixelsOf = (band: number) => pixels.subarray(band * columns * 4, (band + 1) * columns * 4);
    const line = new Line(columns, stage.colouring, this.areas);
    const summarise = (location: LocationIndex) => {
      line.clear();
      rows.paintCalls(location, line);
      rows.paintShares(location, line);
      return line;
    };
    const crowd = bands.some(({ locations }) => locations.length > 1) ? new Crowd(columns) : null;
    for (const [index, { top, bottom, locations, depth }] of bands.entries()) {
      const [location] = locations;
      const exact = this.exact.get(location);
      if (depth > 0) {
        if (bands[index - 1]?.depth !== depth - 1 || depth === 1) this.paintStack(index, pixelsOf);
      } else if (exact) {
        line.clear();
        const slices = new SliceLine(stage, line, top, bottom);
        exact.visitInnermost((region, start, end, isCut) => slices.add(region, start, end, isCut));
        rows.paintShares(location, line);
        slices.write(pixelsOf(index));
      } else if (crowd) crowd.merge(locations.length, (member) => summarise(locations[member]), pixelsOf(index));
      else summarise(location).write(pixelsOf(index));
    }
    crowd?.showStragglers();
    this.listFunctions();
    const [top, bottom] = [bands.map((band) => band.top), bands.map((band) => band.bottom)];
    return { columns, left: stage.x(range.from), right: stage.x(range.to), top, bottom, pixels };
  }

  private request({ top, bottom, locations, depth }: Band): void {
    const [location] = locations;
    const { lookup } = this.stage;
    const blockIndex = this.rows.blockOf(location);
    const isTall = depth > 0 || bottom - top >= LOWEST_EXACT_ROW;
    const block = isTall && lookup.source.blocks[blockIndex] ? lookup.directory(blockIndex) : undefined;
    const row = block && new ExactRow(this.stage, blockIndex, block, location, this.rows.rawRange(location));
    if (depth > 0) {
      if (row && !this.stacks.has(location))
        this.stacks.set(location, { row, isLoaded: row.tileCount <= MOST_STACK_TILES && row.request() });
      return;
    }
    // A summary only stands in while the steps load, so it is not worth a request of its own.
    const mayBeExact = isTall && (!row || row.pageCount <= MOST_EXACT_PAGES);
    if (row && mayBeExact && row.request()) this.exact.set(location, row);
    for (const member of locations) {
      if (!this.exact.has(member)) this.rows.requestCalls(member, !mayBeExact);
      this.rows.requestShares(member);
    }
  }

  /** Paints the lanes of one row, which begin at the band `first`. */
  private paintStack(first: number, pixelsOf: (band: number) => Uint8Array): void {
    const { stage, bands } = this;
    const lanes: SliceLine[] = [];
    // The legend goes by the rows alone, or `main` would always top it.
    const areas = new Float64Array(this.areas.length);
    for (let band = first; bands[band]?.depth === bands[first].depth + lanes.length; band++) {
      lanes.push(
        new SliceLine(stage, new Line(this.grid.columns, stage.colouring, areas), bands[band].top, bands[band].bottom),
      );
    }
    const stack = this.stacks.get(bands[first].locations[0]);
    stack?.row.visitCalls(stack.isLoaded, (region, start, end, isCut, depth) => {
      if (depth >= bands[first].depth)
        lanes[depth - bands[first].depth]?.add(region, start, end, isCut, this.searched?.[region] === 0);
    });
    for (const [index, lane] of lanes.entries()) lane.write(pixelsOf(first + index));
    if (!stack || stack.row.tileCount <= MOST_STACK_TILES) return;
    const text = 'Only the longest calls are shown. Zoom in to see all.';
    const { top, bottom } = bands[first + lanes.length - 1];
    stage.pill(text, stage.request.width / 2, (top + bottom) / 2, stage.palette.mutedText, stage.palette.background);
  }

  private listFunctions(): void {
    const { colouring, legend, definitions } = this.stage;
    const painted = [...this.areas.keys()].filter((region) => this.areas[region] > 0);
    const keys = painted
      .sort((a, b) => this.areas[b] - this.areas[a])
      .map((region) => colouring.keyOf(definitions.regions[region]));
    const distinct = new Map(keys.flatMap((key) => (key ? [[key.label, key]] : [])));
    for (const key of [...distinct.values()].slice(0, LEGEND_FUNCTIONS)) legend.push({ ...key, symbol: 'area' });
  }
}
