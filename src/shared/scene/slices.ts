import { sumOf } from '../base/lists';
import type { RegionIndex, Ticks } from '../trace/definitions';
import type { Band } from './bands';
import { pixelOfColour } from './colours';
import { DIMMED } from './dimming';
import { mixed, type RowPaper } from './line';
import { CHARACTER_WIDTH, shortened } from './scene';
import type { Stage } from './stage';

const LOWEST_LABELLED = 11;
const NARROWEST_LABELLED = 30;
const NARROWEST_SEPARATED = 12;
const SHORTEST_CUT_NAME = 7;
const PADDING = 4;
/** A loop would otherwise fill its row with one name. */
const NEAREST_REPEAT = 280;
/** Plain, and dimmed by a search. */
const LABEL_COLOURS = { onLight: ['#11161f', '#8a919e'], onDark: ['#ffffff', '#7d8491'] };

const brightnessOf = (pixel: number) =>
  0.3 * (pixel & 255) + 0.59 * ((pixel >> 8) & 255) + 0.11 * ((pixel >> 16) & 255);

/** Exact slices on a band whose columns are the screen's pixels, with their names where there is room. */
export class Slices {
  private readonly wide: { region: RegionIndex; left: number; right: number; isDimmed: boolean }[] = [];
  private readonly starts: number[] = [];
  private readonly origin: Ticks;
  private readonly columnsPerTick: number;
  private readonly columnsPerPixel: number;

  constructor(
    private readonly stage: Stage,
    private readonly paper: RowPaper,
    private readonly band: Band,
  ) {
    this.origin = stage.request.view.range.from;
    this.columnsPerPixel = paper.columns / stage.request.width;
    this.columnsPerTick = this.columnsPerPixel / stage.ticksPerPixel;
  }

  add(region: RegionIndex, start: Ticks, end: Ticks, isCut: boolean, isDimmed = false): void {
    const left = (start - this.origin) * this.columnsPerTick;
    const right = (end - this.origin) * this.columnsPerTick;
    if (right < 0 || left > this.paper.columns) return;
    this.paper.addSlice(region, left, right, isDimmed ? DIMMED : 1);
    if (right - left < NARROWEST_SEPARATED * this.columnsPerPixel) return;
    this.name(region, left, right, isDimmed);
    if (left > 0) this.starts.push(Math.round(left));
    if (isCut) this.markCut(right / this.columnsPerPixel);
  }

  /** From `left` to `right`, in columns. */
  name(region: RegionIndex, left: number, right: number, isDimmed = false): void {
    this.wide.push({ region, left, right, isDimmed });
  }

  /** Parts the wide slices from what comes before them, and names them. `words` are the band's finished lines. */
  finish(words: Int32Array): void {
    const { stage, columnsPerPixel } = this;
    const { columns } = this.paper;
    const { top, bottom } = this.band;
    const background = pixelOfColour(stage.palette.background);
    for (const column of this.starts)
      for (let at = column; at < words.length && column < columns; at += columns)
        words[at] = mixed(words[at], background, 0.5);
    if (bottom - top < LOWEST_LABELLED) return;
    const middle = ((words.length / columns) >> 1) * columns;
    const lastNamed = new Map<RegionIndex, number>();
    for (const { region, left, right, isDimmed } of this.wide) {
      const x = Math.max(0, left) / columnsPerPixel + PADDING;
      const width = Math.min(right, columns) / columnsPerPixel - x - 2;
      if (width < NARROWEST_LABELLED || stage.colouring.isHidden(stage.definitions.regions[region])) continue;
      const text = shortened(stage.colouring.names[region], width);
      if (text.length < SHORTEST_CUT_NAME && text.endsWith('…')) continue;
      if (x + width - (lastNamed.get(region) ?? -Infinity) < NEAREST_REPEAT) continue;
      lastNamed.set(region, x);
      const under = [0.2, 0.5, 0.8].map(
        (along) =>
          words[middle + Math.floor((x + along * Math.min(width, text.length * CHARACTER_WIDTH)) * columnsPerPixel)],
      );
      const isLight = sumOf(under, brightnessOf) / under.length > 128;
      const colour = LABEL_COLOURS[isLight ? 'onLight' : 'onDark'][Number(isDimmed)];
      stage.labels.push({ text, x, y: (top + bottom) / 2, width, colour });
    }
  }

  private markCut(x: number): void {
    const { shapes, palette, legend } = this.stage;
    shapes.line([x - 1, this.band.top, x - 1, this.band.bottom], { colour: palette.text, width: 2, dashed: true });
    legend.push({ label: 'Unfinished or suspended', colour: palette.text, symbol: 'dashed' });
  }
}
