import { InputError } from '../base/input-error';
import { sumOf } from '../base/lists';
import type { Trace } from '../index/trace';
import { rowLabels, timeAxis } from '../scene/axis';
import { LANE_HEIGHT, RowLayout, RowList } from '../scene/rows';
import { LABEL_FONT_SIZE } from '../scene/scene';
import { evened } from '../search/parse-search';
import { escapeMarkup } from '../text/escape';
import type { LocationIndex } from '../trace/definitions';
import { highestRankNumber } from '../trace/rank-numbers';
import { paletteOf } from '../view/palette';
import { type Figure, type FigureRun, figureSizes } from './figure';
import type { LocalSource } from './local-source';
import { AXIS_HEIGHT, axisSvg, LEGEND_LINE, legendLines, legendSvg, rowLabelsSvg } from './margins-svg';
import { fitted, tag, text, textWidth } from './markup';
import { sceneSvg } from './scene-svg';
import { warningsSvg } from './warnings-svg';

export interface DrawableRun extends FigureRun {
  trace: Trace;
  source: LocalSource;
  depths: Record<LocationIndex, number>;
}

const MARGIN = 12;
const TITLE_HEIGHT = 22;
const GAP_BETWEEN_RUNS = 10;
const WIDEST_GUTTER = 170;
const FONTS = 'Inter, Helvetica Neue, Helvetica, Arial, Liberation Sans, sans-serif';
/** The calls are twice as fine as the figure's pixels, unless it is so wide that they are fine enough. */
const WIDEST_AT_DOUBLE = 2000;
/** The limits of the height that a figure takes by itself. */
const natural = { row: 28, rowAmongMany: 2, least: 60, usual: 512, most: 1024 };

function measure(run: DrawableRun) {
  const { view, depths, trace } = run;
  const { locations, processes } = trace.definitions;
  const rows = new RowList(trace.definitions, view);
  const count = rows.locations.length;
  const lanes = sumOf(view.unfolded, (at) => (rows.rowOf[at] >= 0 ? depths[at] * LANE_HEIGHT : 0));
  const fittedHeight = Math.max(Math.min(count * natural.row, natural.usual), count * natural.rowAmongMany);
  const wanted = (view.rowHeight === null ? fittedHeight : count * view.rowHeight) + lanes;
  let widest = textWidth(`Rank ${highestRankNumber({ processes })}`);
  for (const [row, location] of rows.locations.entries())
    if (rows.places[row] < 0) widest = Math.max(widest, textWidth(locations[location].name.slice(0, WIDEST_GUTTER)));
  return {
    ...run,
    rows,
    lanes,
    naturalHeight: Math.max(natural.least, Math.min(Math.ceil(wanted), natural.most)),
    gutter: Math.min(WIDEST_GUTTER, Math.ceil(widest) + 11),
  };
}

function check({ width, height }: Figure, runs: DrawableRun[]): void {
  const { least, most } = figureSizes;
  if (![width, height ?? least].every((size) => size >= least && size <= most))
    throw new InputError(`Give a width and a height from ${least} to ${most} pixels.`);
  if (runs.some(({ trace }) => trace.definitions.isProfile)) throw new InputError('A profile has no timeline to draw.');
}

/** The timelines of some runs as one SVG document, with their titles, the axis and the legend. */
export function drawFigure(figure: Figure, drawable: DrawableRun[]): string {
  check(figure, drawable);
  const { width, theme } = figure;
  const palette = paletteOf(theme);
  const runs = drawable.map(measure);
  const gutter = Math.min(Math.max(...runs.map((run) => run.gutter)), Math.floor(width / 4));
  const [left, plotWidth] = [MARGIN + gutter, width - 2 * MARGIN - gutter];
  const pixelRatio = width <= WIDEST_AT_DOUBLE ? 2 : 1;
  const titles = runs.filter(({ title }) => title).length * TITLE_HEIGHT;
  const warnings = warningsSvg(figure.omitsWarnings ? [] : runs.map(({ trace }) => trace), plotWidth, theme);
  const fixed = 2 * MARGIN + warnings.height + titles + (runs.length - 1) * GAP_BETWEEN_RUNS + AXIS_HEIGHT;
  const naturalSum = sumOf(runs, (run) => run.naturalHeight);

  const paint = (lineCount: number) => {
    const room = figure.height === null ? naturalSum : figure.height - fixed - lineCount * LEGEND_LINE;
    const plots = runs.map((run) => {
      const { source, rows, lanes, depths, selection = null, trail = null } = run;
      const height = Math.floor((room * run.naturalHeight) / naturalSum);
      // The window keeps a few rows low and leaves space below them. A figure has none to spare.
      const even = (height - lanes) / Math.max(1, rows.locations.length);
      const view = { ...run.view, rowHeight: run.view.rowHeight ?? (even > natural.row ? even : null) };
      const request = {
        view,
        width: plotWidth,
        height,
        pixelRatio,
        theme,
        depths,
        selection,
        trail,
        search: evened(view.search) && view.search,
      };
      return {
        run,
        layout: new RowLayout(rows, view, depths, height),
        scene: source.paint(() => source.composer.scene(request)),
      };
    });
    const legend = legendLines(
      plots.flatMap(({ scene }) => scene.legend),
      plotWidth,
    );
    return { plots, legend };
  };
  // The legend is known only once the rows are drawn, and takes its room from theirs.
  let { plots, legend } = paint(2);
  const lineCount = legend.length;
  if (figure.height !== null && lineCount !== 2) ({ plots, legend } = paint(lineCount));

  const at = (y: number, content: string) => tag('g', { transform: `translate(${left} ${y})` }, content);
  const parts = warnings.svg ? [at(MARGIN, warnings.svg)] : [];
  let y = MARGIN + warnings.height - GAP_BETWEEN_RUNS;
  for (const { run, layout, scene } of plots) {
    y += GAP_BETWEEN_RUNS;
    if (run.title) {
      parts.push(text(fitted(run.title, plotWidth / 1.25), left, y + 7, { 'font-size': 13, 'font-weight': 600 }));
      y += TITLE_HEIGHT;
    }
    parts.push(
      at(y, rowLabelsSvg(rowLabels(run.trace.definitions, layout), gutter, palette)),
      sceneSvg(scene, { x: left, y, width: plotWidth, height: layout.height }, pixelRatio),
    );
    y += layout.height;
  }
  const [{ view, trace }] = runs;
  const axis = timeAxis(view.range, trace.extent.whole.from, trace.definitions.ticksPerSecond, plotWidth);
  const axisTitle = runs.length > 1 ? 'Time in the first run' : 'Time';
  parts.push(
    at(y, axisSvg(axis, axisTitle, plotWidth, MARGIN, palette)),
    at(y + AXIS_HEIGHT, legendSvg(legend.slice(0, lineCount))),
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
