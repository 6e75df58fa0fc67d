import type { RegionIndex, Ticks } from '../trace/definitions';
import { DIMMED } from './dimming';
import type { Line } from './line';
import { shortened } from './scene';
import type { Stage } from './stage';

const LOWEST_LABELLED = 12;
const NARROWEST_LABELLED = 30;
const NARROWEST_SEPARATED = 16;
const SHORTEST_CUT_NAME = 7;
const PADDING = 4;
/** Plain, and dimmed by a search. */
const LABEL_COLOURS = { onLight: ['#1b2230', '#8a919e'], onDark: ['#f5f7fa', '#7d8491'] };

/** Exact slices on one line whose columns are the screen's pixels, with their names where there is room. */
export class SliceLine {
  private readonly wide: { region: RegionIndex; left: number; right: number; isDimmed: boolean }[] = [];
  private readonly origin: Ticks;
  private readonly columnsPerTick: number;
  private readonly columnsPerPixel: number;

  constructor(
    private readonly stage: Stage,
    readonly line: Line,
    private readonly top: number,
    private readonly bottom: number,
  ) {
    this.origin = stage.request.view.range.from;
    this.columnsPerPixel = line.columns / stage.request.width;
    this.columnsPerTick = this.columnsPerPixel / stage.ticksPerPixel;
  }

  add(region: RegionIndex, start: Ticks, end: Ticks, isCut: boolean, isDimmed = false): void {
    const left = (start - this.origin) * this.columnsPerTick;
    const right = (end - this.origin) * this.columnsPerTick;
    if (right < 0 || left > this.line.columns) return;
    this.line.addSlice(region, left, right, isDimmed ? DIMMED : 1);
    if (right - left < NARROWEST_SEPARATED * this.columnsPerPixel) return;
    this.wide.push({ region, left, right, isDimmed });
    if (isCut) this.markCut(right / this.columnsPerPixel);
  }

  /** Call it when the line has all its colours. */
  write(pixels: Uint8Array): void {
    const { stage, line, columnsPerPixel } = this;
    for (const { left } of this.wide) if (left > 0) line.fade(Math.floor(left), 0.55);
    line.write(pixels);
    if (this.bottom - this.top < LOWEST_LABELLED) return;
    for (const { region, left, right, isDimmed } of this.wide) {
      const x = Math.max(0, left) / columnsPerPixel + PADDING;
      const width = Math.min(right, line.columns) / columnsPerPixel - x - 2;
      if (width < NARROWEST_LABELLED || stage.colouring.isHidden(stage.definitions.regions[region])) continue;
      const at = Math.floor((x + 10) * columnsPerPixel) * 4;
      const isLight = 0.3 * pixels[at] + 0.59 * pixels[at + 1] + 0.11 * pixels[at + 2] > 140;
      const text = shortened(stage.definitions.regions[region].name, width);
      if (text.length < SHORTEST_CUT_NAME && text.endsWith('…')) continue;
      const colour = LABEL_COLOURS[isLight ? 'onLight' : 'onDark'][Number(isDimmed)];
      stage.labels.push({ text, x, y: (this.top + this.bottom) / 2, width, colour });
    }
  }

  private markCut(x: number): void {
    const { shapes, palette, legend } = this.stage;
    shapes.line([x - 1, this.top, x - 1, this.bottom], { colour: palette.text, width: 2, dashed: true });
    legend.push({ label: 'Unfinished or suspended', colour: palette.text, symbol: 'dashed' });
  }
}
