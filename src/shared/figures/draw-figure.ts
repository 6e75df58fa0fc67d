import { InputError } from '../base/input-error';
import { sumOf } from '../base/lists';
import { timeAxis } from '../scene/axis';
import { NOTES_HEIGHT } from '../scene/notes';
import { gutterWidth, rowLabels } from '../scene/row-labels';
import { LABEL_FONT_SIZE } from '../scene/scene';
import { escapeMarkup } from '../text/escape';
import { paletteOf } from '../view/palette';
import { type Figure, figureSizes } from './figure';
import { AXIS_HEIGHT, axisSvg, LEGEND_LINE, legendLines, legendSvg, rowLabelsSvg } from './margins-svg';
import { tag, text, wrapped } from './markup';
import { type DrawableRun, naturalHeight, paintRun } from './paint-run';
import { drawingSvg } from './scene-svg';
import { stripsSvg } from './strips-svg';
import { warningsSvg } from './warnings-svg';

const MARGIN = 12;
const TITLE_LINE = 18;
/** A title's letters are larger and bolder than the others. */
const TITLE_WIDENING = 1.4;
const GAP_BETWEEN_RUNS = 10;
/** Of the height that rows and legend share. A longer legend gets shorter labels. */
const MOST_LEGEND_PART = 0.5;
const FONTS = 'Inter, Helvetica Neue, Helvetica, Arial, Liberation Sans, sans-serif';
/** The calls are twice as fine as the figure's pixels, unless it is so wide that they are fine enough. */
const WIDEST_AT_DOUBLE = 2000;
const LEAST_ROWS_HEIGHT = 30;

function check({ width, height }: Figure, runs: DrawableRun[]): void {
  const { least, most } = figureSizes;
  if (![width, height ?? least].every((size) => size >= least && size <= most))
    throw new InputError(`Give a width and a height from ${least} to ${most} pixels.`);
  if (runs.some(({ trace }) => trace.definitions.isProfile)) throw new InputError('A profile has no timeline to draw.');
}

/** The timelines of some runs as one SVG document, with their titles, the axis and the legend. */
export function drawFigure(figure: Figure, runs: DrawableRun[]): string {
  check(figure, runs);
  const { width, theme } = figure;
  const palette = paletteOf(theme);
  const widestLaneName = Math.max(0, width / 4 - 75);
  const gutter = Math.max(...runs.map(({ trace }) => gutterWidth(trace.definitions, widestLaneName)));
  const [fullWidth, plotWidth] = [width - 2 * MARGIN, width - MARGIN - gutter];
  const pixelRatio = width <= WIDEST_AT_DOUBLE ? 2 : 1;
  const titles = runs.map(({ title }) => (title ? wrapped(title, fullWidth / TITLE_WIDENING) : []));
  const warnings = warningsSvg(figure.omitsWarnings ? [] : runs.map(({ trace }) => trace), fullWidth, theme);
  const headings = warnings.height + sumOf(titles, ({ length }) => length * TITLE_LINE);
  const fixed = 2 * MARGIN + headings + runs.length * NOTES_HEIGHT + (runs.length - 1) * GAP_BETWEEN_RUNS + AXIS_HEIGHT;
  const naturalHeights = runs.map(naturalHeight);
  const forRowsAndLegend = (figure.height ?? Infinity) - fixed;

  const paint = (lineCount: number) => {
    const room = Math.max(runs.length * LEAST_ROWS_HEIGHT, forRowsAndLegend - lineCount * LEGEND_LINE);
    const plots = runs.map((run, at) => {
      const share = naturalHeights[at] / sumOf(naturalHeights);
      return paintRun(run, {
        width: plotWidth,
        height: figure.height === null ? naturalHeights[at] : Math.floor(room * share),
        pixelRatio,
        theme,
      });
    });
    const entries = plots.flatMap(({ scene }) => scene.legend);
    return { plots, legend: legendLines(entries, fullWidth, (forRowsAndLegend * MOST_LEGEND_PART) / LEGEND_LINE) };
  };
  // The legend is known only once the rows are drawn, and takes its room from theirs.
  let lineCount = 2;
  let { plots, legend } = paint(lineCount);
  if (legend.length < lineCount) lineCount = legend.length - 1;
  while (legend.length > lineCount) {
    lineCount = legend.length;
    if (figure.height !== null) ({ plots, legend } = paint(lineCount));
  }

  const at = (x: number, y: number, content: string) => tag('g', { transform: `translate(${x} ${y})` }, content);
  const parts = warnings.svg ? [at(MARGIN, MARGIN, warnings.svg)] : [];
  let y = MARGIN + warnings.height - GAP_BETWEEN_RUNS;
  for (const [run, { layout, scene }] of plots.entries()) {
    y += GAP_BETWEEN_RUNS;
    for (const line of titles[run]) {
      parts.push(text(line, MARGIN, y + 7, { 'font-size': 13, 'font-weight': 600 }));
      y += TITLE_LINE;
    }
    parts.push(drawingSvg(scene.notes, { x: gutter, y, width: plotWidth, height: NOTES_HEIGHT }));
    y += NOTES_HEIGHT;
    const labels = rowLabels(runs[run].trace.definitions, layout, gutter, scene.pathShares);
    parts.push(
      at(0, y, rowLabelsSvg(labels, layout.dividers(), gutter, palette)),
      drawingSvg(scene, { x: gutter, y, width: plotWidth, height: layout.height }, stripsSvg(scene, pixelRatio)),
    );
    y += layout.height;
  }
  const [{ view, trace }] = runs;
  const axis = timeAxis(view.range, trace.extent.whole.from, trace.definitions.ticksPerSecond, plotWidth);
  const axisTitle = runs.length > 1 ? 'Time in the first run' : 'Time';
  parts.push(
    at(gutter, y, axisSvg(axis, axisTitle, plotWidth, MARGIN, palette)),
    at(MARGIN, y + AXIS_HEIGHT, legendSvg(legend)),
  );

  const height = figure.height ?? y + AXIS_HEIGHT + lineCount * LEGEND_LINE + MARGIN;
  const root = {
    class: 'idlewave-figure',
    xmlns: 'http://www.w3.org/2000/svg',
    'xmlns:xlink': 'http://www.w3.org/1999/xlink',
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: 'img',
    'font-family': FONTS,
    'font-size': LABEL_FONT_SIZE,
    fill: palette.text,
  };
  const name = tag('title', {}, escapeMarkup(runs.flatMap(({ title }) => title || []).join('; ') || 'Timeline'));
  return `${tag('svg', root, [name, tag('rect', { width, height, fill: palette.background }), ...parts].join('\n'))}\n`;
}
