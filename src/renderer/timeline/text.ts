import { timeAxis } from '../../shared/scene/axis';
import { PILL_HEIGHT } from '../../shared/scene/notes';
import type { Overview } from '../../shared/scene/overview';
import { CHEVRON_WIDTH, rowLabels } from '../../shared/scene/row-labels';
import type { RowLayout } from '../../shared/scene/rows';
import { CHARACTER_WIDTH, type Drawing, LABEL_FONT_SIZE, type Scene } from '../../shared/scene/scene';
import type { Definitions, Ticks, TimeRange } from '../../shared/trace/definitions';
import type { Palette } from '../../shared/view/palette';
import { canvasPathsOf, drawPaths } from './draw-paths';

const fontOf = (size: number, weight = 400) => `${weight} ${size}px "Inter Variable", system-ui, sans-serif`;
export const FONT = fontOf(LABEL_FONT_SIZE);
export const AXIS_HEIGHT = 21;
export const OVERVIEW_HEIGHT = 26;

const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
const widths = new Map<string, number>();

/** In the font of the labels, rounded up. It causes no layout. */
export function widthOfText(text: string): number {
  const key = `${document.fonts.status} ${text}`;
  const width = widths.get(key) ?? Math.ceil(Object.assign(ruler, { font: FONT }).measureText(text).width);
  widths.set(key, width);
  return width;
}

/** What each canvas was last set up for. Setting a size, a style or a font costs more than most drawing. */
const setUps = new WeakMap<HTMLCanvasElement, { key: string; context: CanvasRenderingContext2D }>();

/** Sizes a canvas for the screen, clears it, and makes its units CSS pixels. */
function begin(canvas: HTMLCanvasElement, width: number, height: number): CanvasRenderingContext2D {
  const key = `${width} ${height} ${devicePixelRatio} ${document.fonts.status}`;
  const known = setUps.get(canvas);
  if (known?.key === key) {
    known.context.clearRect(0, 0, width, height);
    return known.context;
  }
  Object.assign(canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  setUps.set(canvas, { key, context });
  canvas.oncontextlost = () => setUps.delete(canvas);
  return Object.assign(context, { font: FONT, textBaseline: 'middle' });
}

const crisp = (position: number) => Math.round(position * devicePixelRatio) / devicePixelRatio;

export function drawLabels(
  canvas: HTMLCanvasElement,
  { labels, shapes }: Pick<Drawing, 'labels'> & Partial<Drawing>,
  width: number,
  height: number,
): void {
  const context = begin(canvas, width, height);
  if (shapes) drawPaths(context, canvasPathsOf(shapes));
  for (const { text, x, y, width, colour, background } of labels) {
    if (background) {
      context.beginPath();
      context.roundRect(crisp(x), crisp(y - PILL_HEIGHT / 2), width, PILL_HEIGHT, PILL_HEIGHT / 2);
      context.fillStyle = background;
      context.fill();
    }
    context.fillStyle = colour;
    context.textAlign = background ? 'center' : 'left';
    context.fillText(text, background ? x + width / 2 : x, crisp(y + 0.5), width);
  }
}

/** Across the gutter and the plot. */
export function drawAxis(
  canvas: HTMLCanvasElement,
  { range, zero, ticksPerSecond }: { range: TimeRange; zero: Ticks; ticksPerSecond: number },
  gutter: number,
  width: number,
  palette: Palette,
): void {
  const context = begin(canvas, gutter + width, AXIS_HEIGHT);
  const { base, marks } = timeAxis(range, zero, ticksPerSecond, width);
  context.fillStyle = palette.text;
  if (base) context.fillText(base, 8, 11);
  const free = base ? context.measureText(base).width + 16 : 0;
  context.fillStyle = palette.mutedText;
  const shown = marks.filter(({ x }) => gutter + x > free);
  context.beginPath();
  for (const { x, text } of shown) context.rect(crisp(gutter + x), AXIS_HEIGHT, 1, text ? -15 : -4);
  context.globalAlpha = 0.5;
  context.fill();
  context.globalAlpha = 1;
  for (const { x, text } of shown)
    if (text && x + 4 + text.length * CHARACTER_WIDTH <= width) context.fillText(text, gutter + x + 4, 11);
}

/** It points down if the row is open, or else to the right. */
function drawChevron(context: CanvasRenderingContext2D, x: number, y: number, isOpen: boolean): void {
  context.beginPath();
  for (const side of [-2.5, 0, 2.5]) {
    const ahead = 1.25 - Math.abs(side);
    context.lineTo(x + (isOpen ? side : ahead), y + (isOpen ? ahead : side));
  }
  context.stroke();
}

export function drawGutter(
  canvas: HTMLCanvasElement,
  definitions: Definitions,
  layout: RowLayout,
  width: number,
  pathShares: Scene['pathShares'],
  palette: Palette,
): void {
  const context = begin(canvas, width, layout.height);
  context.fillStyle = palette.rule;
  for (const y of layout.dividers()) context.fillRect(0, y - 0.5, width, 1);
  context.strokeStyle = palette.mutedText;
  let font = '';
  for (const { text, x, y, fontSize, kind, row } of rowLabels(definitions, layout, width, pathShares)) {
    const isStrong = kind === 'rank' || kind === 'share';
    const own = fontOf(fontSize, isStrong ? 550 : 400);
    if (own !== font) context.font = font = own;
    context.textAlign = kind === 'share' ? 'right' : 'left';
    context.fillStyle = isStrong ? palette.text : palette.mutedText;
    context.fillText(text, x, crisp(y + 0.5), kind === 'share' ? undefined : width - x);
    if (kind === 'tick') context.fillRect(width - 4, crisp(y), 3, 1);
    if (row !== undefined) drawChevron(context, x - CHEVRON_WIDTH / 2 - 1, y, layout.lanesOf(row) > 0);
  }
  context.fillStyle = palette.selection;
  if (layout.pinnedHeight > 0) context.fillRect(0, 0, 3, layout.pinnedHeight - 1);
}

export function drawOverview(
  canvas: HTMLCanvasElement,
  { range, series, marks, matches }: Overview,
  whole: TimeRange,
  width: number,
): void {
  const context = begin(canvas, width, OVERVIEW_HEIGHT);
  const xOf = (time: Ticks) => ((time - whole.from) / (whole.to - whole.from)) * width;
  for (const { colour, shares } of series.toReversed()) {
    const step = (xOf(range.to) - xOf(range.from)) / shares.length;
    context.beginPath();
    context.moveTo(xOf(range.from), OVERVIEW_HEIGHT);
    for (const [column, share] of shares.entries()) {
      for (const side of [0, 1])
        context.lineTo(xOf(range.from) + (column + side) * step, OVERVIEW_HEIGHT * (1 - share));
    }
    context.lineTo(xOf(range.to), OVERVIEW_HEIGHT);
    context.fillStyle = colour;
    context.fill();
  }
  if (matches) {
    const { parts, colour } = matches;
    const step = width / parts.length;
    context.clearRect(0, OVERVIEW_HEIGHT - 7, width, 7);
    context.beginPath();
    for (const [part, isMarked] of parts.entries())
      if (isMarked) context.rect(part * step, OVERVIEW_HEIGHT - 6, Math.max(2, step), 6);
    context.fillStyle = colour;
    context.fill();
  }
  for (const { time, colour } of marks) {
    context.beginPath();
    for (const side of [-1, 0, 1]) context.lineTo(xOf(time) + 4.5 * side, side === 0 ? 9 : 1);
    context.fillStyle = colour;
    context.fill();
  }
}
