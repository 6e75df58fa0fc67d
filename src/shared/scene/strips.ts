import { sumOf } from '../base/lists';
import { FULL_SHARE } from '../index/cells';
import type { FunctionMix } from '../query/timeline/function-mixes';
import type { LocationIndex } from '../trace/definitions';
import { type Band, bandsOf } from './bands';
import { Blender, sampleOf } from './blender';
import { rgbOf } from './colours';
import { Crowd } from './crowd';
import { ExactRow } from './exact-rows';
import { legendOfAreas } from './legend';
import { RowPainter } from './row-painter';
import type { Scene } from './scene';
import type { ShareLayer } from './share-layer';
import { shareLayers } from './share-layers';
import { Slices } from './slices';
import type { Stage } from './stage';
import { StripWriter } from './strip-writer';
import { type Grid, gridOfCells, levelFor, SummaryRows } from './summary-rows';

/** Rows below this height get a column for each cell, which is cheaper than one for each pixel. */
const LOWEST_SHARP_ROW = 4;
/** So many pages of steps, a quarter of a million enters and leaves, are loaded and painted in a few milliseconds. */
const MOST_EXACT_PAGES = 64;
/** Where all rows together have too many steps, those with no more pages than this are still exact. */
const FEW_PAGES = 3;
/** A few ranks that are picked from many would each bring the steps of their whole block. */
const MOST_LOADED_PAGES = 2 * MOST_EXACT_PAGES;
const MOST_STACK_TILES = 32;
/** In CSS pixels: over so long a stretch, the shares of a summarised row are exact. */
const NARROWEST_MIX = 24;

/** The calls of all visible rows. `cellBudget` bounds the work, however many rows there are. */
export class StripPainter {
  private readonly bands: Band[];
  private readonly grid: Grid;
  private readonly rows: SummaryRows;
  private readonly exact = new Map<LocationIndex, ExactRow>();
  private readonly stacks = new Map<LocationIndex, { row: ExactRow; isLoaded: boolean }>();
  private readonly layers: ShareLayer[];
  /** By region, 1 if the search is for it. Lanes show the others dimmed. */
  private readonly searched: Uint8Array | undefined;
  private readonly mixes: Record<LocationIndex, FunctionMix> | undefined;
  readonly isCoarse: boolean;

  constructor(
    private readonly stage: Stage,
    cellBudget: number,
    hasPathTrack: boolean,
  ) {
    const { view, width, pixelRatio } = stage.request;
    this.bands = bandsOf(stage, hasPathTrack);
    const pixels = Math.max(1, Math.round(width * pixelRatio)) | 0;
    const affordable = levelFor(view.range, Math.max(16, cellBudget / Math.max(1, stage.visibleRows.length)));
    const isSharp = stage.layout.rowHeight >= LOWEST_SHARP_ROW;
    const level = levelFor(view.range, isSharp ? 2 * pixels : 1.4 * width);
    this.isCoarse = !isSharp && affordable > level;
    this.grid = { range: view.range, columns: pixels, level: isSharp ? level : Math.max(level, affordable) };
    const hasTallBands = this.bands.some(({ isTall }) => isTall);
    if (!isSharp && !hasTallBands && this.grid.level > 0) this.grid = gridOfCells(view.range, this.grid.level);
    else if (this.isCoarse && !hasTallBands)
      this.grid.columns = Math.min(pixels, 4 * Math.ceil(view.range.to - view.range.from)) | 0;
    this.layers = shareLayers(stage);
    this.rows = new SummaryRows(stage, this.grid, this.layers, isSharp ? 1 : 16);
    this.mixes = this.askForMixes(this.request());
    const { search: text } = stage.request;
    this.searched = text && this.stacks.size > 0 ? stage.lookup.answer('searchedRegions', { text }) : undefined;
  }

  get covered(): boolean {
    return !this.rows.summaries.hasHoles;
  }

  paint(): Pick<Scene, 'strips' | 'origins'> & { tools: unknown } {
    const { stage, bands, rows, grid, layers } = this;
    const { palette, colouring, request } = stage;
    const writer = new StripWriter(grid.columns, bands, request.pixelRatio);
    const [areas, laneAreas] = [0, 1].map(() => new Float64Array(colouring.regions.length));
    const showsOnlyWaiting = layers.every(({ isWaiting }) => isWaiting);
    const painter = new RowPainter(stage, grid, layers, showsOnlyWaiting, areas, palette.track);
    const shown = new Set<ShareLayer>();
    const addLayer = (layer: ShareLayer, shares: Float32Array) => {
      shown.add(layer);
      painter.addLayer(layer, shares);
    };
    const tints = layers.map(({ legend }) => legend.colour);
    const blender = new Blender(grid.columns, colouring, tints, areas);
    const blend = (location: LocationIndex, samples: Int32Array) => {
      blender.begin(samples);
      rows.visitShareCells(location, (layer, cells, edges) => {
        shown.add(layer);
        blender.addWaiting(layers.indexOf(layer), cells, edges);
      });
      rows.paintCalls(location, blender);
    };
    const recolour = (location: LocationIndex, samples: Int32Array) => {
      const { line } = painter;
      rows.paintCalls(location, painter.begin({ isTall: false }));
      rows.visitShares(location, addLayer);
      line.write(samples);
      for (let column = 0; column < samples.length; column++)
        samples[column] = sampleOf(samples[column], Math.min(FULL_SHARE, line.workShare(column) * FULL_SHARE + 0.5));
    };
    const crowd = new Crowd(
      grid.columns,
      bands.filter(({ isTall }) => !isTall),
    );
    const lanePainters: RowPainter[] = [];
    const lanePainter = (lane: number) =>
      (lanePainters[lane] ??= new RowPainter(stage, grid, [], !this.searched, laneAreas, palette.background));
    for (const [index, band] of bands.entries()) {
      const { top, bottom, locations, depth } = band;
      const [location] = locations;
      const exact = this.exact.get(location);
      if (depth > 0) {
        if (!bands[index - 1]?.depth || bands[index - 1].locations[0] !== location)
          this.paintStack(index, lanePainter, writer);
      } else if (!band.isTall) {
        crowd.merge(locations, showsOnlyWaiting ? blend : recolour, writer.add(band), (top + bottom) / 2);
      } else {
        const mix = exact ? undefined : this.mixes?.[location];
        const paper = painter.begin(band, mix !== undefined);
        const slices = new Slices(stage, paper, band);
        if (exact) exact.visitInnermost((region, start, end, isCut) => slices.add(region, start, end, isCut));
        else rows.paintCalls(location, paper);
        if (mix) painter.addMix(mix);
        rows.visitShares(location, addLayer);
        painter.finish(band, writer, slices, exact !== undefined);
      }
    }
    const stragglers = crowd.showStragglers();
    const explained = layers.filter((layer) => !layer.isWaiting || shown.has(layer));
    stage.legend.unshift(
      ...explained.map(({ legend }) => legend).reverse(),
      // Against another run, the colours are not those of the functions.
      ...(request.reference
        ? []
        : legendOfAreas(
            colouring,
            areas,
            laneAreas,
            painter.covers,
            bands.every(({ locations }) => this.exact.has(locations[0])),
          )),
    );
    const waitColours = layers.flatMap(({ isWaiting, legend }) => (isWaiting ? rgbOf(legend.colour) : []));
    const emptyColours = [palette.track, palette.background].map(rgbOf);
    return {
      tools: [writer, painter, blender, crowd],
      strips: writer.finish(stage.x(grid.range.from), stage.x(grid.range.to)),
      origins: {
        bands: writer.bands.finish(),
        regionColours: colouring.rgbs,
        waitColours,
        emptyColours,
        stragglers,
        hasClocks: stage.hasClocks,
      },
    };
  }

  private askForMixes(locations: LocationIndex[]): StripPainter['mixes'] {
    const { stage, layers } = this;
    if (locations.length === 0 || !layers.every(({ isWaiting }) => isWaiting)) return undefined;
    const [{ range }, grain] = [stage.request.view, NARROWEST_MIX * stage.ticksPerPixel];
    return stage.lookup.latestAnswer('functionMixes', { locations, range, grain, named: stage.colouring.singledOut });
  }

  /** Returns the locations whose shares are stacked from summaries. */
  private request(): LocationIndex[] {
    const { stage, rows } = this;
    const summarised: LocationIndex[] = [];
    const steps = this.bands.map(({ isTall, locations: [location] }) => {
      const index = rows.blockOf(location);
      const block = isTall && stage.lookup.source.blocks[index] ? stage.lookup.directory(index) : undefined;
      return block && new ExactRow(stage, index, block, location, rows.rawRange(location));
    });
    const ofRows = steps.flatMap((row, at) => (row && this.bands[at].depth === 0 ? row : []));
    const areFew =
      sumOf(ofRows, (row) => row.pageCount) <= MOST_EXACT_PAGES && ExactRow.pagesToLoad(ofRows) <= MOST_LOADED_PAGES;
    for (const [at, { locations, depth, isTall }] of this.bands.entries()) {
      const [[location], row] = [locations, steps[at]];
      if (depth > 0) {
        if (row && !this.stacks.has(location))
          this.stacks.set(location, { row, isLoaded: row.tileCount <= MOST_STACK_TILES && row.request() });
        continue;
      }
      // A summary only stands in while the steps load, so it is not worth a request of its own.
      const mayBeExact = isTall && (!row || areFew || row.pageCount <= FEW_PAGES);
      if (row && mayBeExact && row.request()) this.exact.set(location, row);
      if (isTall && !mayBeExact) summarised.push(location);
      for (const member of locations) {
        if (!this.exact.has(member)) rows.requestCalls(member, !mayBeExact);
        rows.requestShares(member);
      }
    }
    return summarised;
  }

  /** Paints the lanes of one row, which begin at the band `first`. */
  private paintStack(first: number, painterOf: (lane: number) => RowPainter, writer: StripWriter): void {
    const { stage, bands } = this;
    const { depth: outermost, locations } = bands[first];
    const lanes: Slices[] = [];
    for (let at = first; bands[at]?.depth === outermost + lanes.length; at++)
      lanes.push(new Slices(stage, painterOf(lanes.length).begin(bands[at]), bands[at]));
    const stack = this.stacks.get(locations[0]);
    stack?.row.visitCalls(stack.isLoaded, (region, start, end, isCut, depth) => {
      if (depth >= outermost) lanes[depth - outermost]?.add(region, start, end, isCut, this.searched?.[region] === 0);
    });
    for (const [lane, slices] of lanes.entries()) painterOf(lane).finish(bands[first + lane], writer, slices, true);
    if (!stack || stack.row.tileCount <= MOST_STACK_TILES) return;
    const text = 'The call stacks show only the longest calls. Zoom in to see all.';
    stage.notes.pill({ text, x: 0, colour: stage.palette.mutedText });
  }
}
