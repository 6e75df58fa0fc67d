import type { Axis, RowLabel } from '../scene/axis';
import { channelsOf, hexOf } from '../scene/colours';
import type { LegendEntry } from '../scene/scene';
import { DASHES } from '../scene/shape-paths';
import type { Palette } from '../view/palette';
import { fitted, short, tag, text, textWidth } from './markup';

// What stands around the plot. Each part counts from its own origin.

export const AXIS_HEIGHT = 42;
export const LEGEND_LINE = 18;
const MOST_LEGEND_LINES = 4;
const LONGEST_LEGEND_LABEL = 230;
const [SYMBOL_WIDTH, SYMBOL_GAP, ENTRY_GAP] = [16, 5, 14];
const RAMP_STEPS = 8;

/** Below the plot's left end. Labels may reach `overhang` beyond its right end. */
export function axisSvg(
  { base, marks }: Axis,
  title: string,
  width: number,
  overhang: number,
  palette: Palette,
): string {
  const strokes = marks.map(({ x, text }) => `M${short(x)} 2.5v${text ? 5 : 2.5}`);
  const labels = marks.map(({ x, text: words }) =>
    words && x + textWidth(words) / 2 <= width + overhang ? text(words, x, 16) : '',
  );
  return (
    tag('path', { d: `M0 2.5H${width}${strokes.join('')}`, stroke: palette.mutedText, fill: 'none' }) +
    tag(
      'g',
      { 'text-anchor': 'middle' },
      ...labels,
      text(base ? `${title}, after ${base}` : title, width / 2, 32, { fill: palette.mutedText }),
    )
  );
}

/** To the left of the plot's top corner. */
export function rowLabelsSvg(labels: RowLabel[], width: number, palette: Palette): string {
  const written = labels.map(({ y, text: words, isNested, isUnfolded }) => {
    const pointer = isUnfolded === null ? tag('path', { d: `M-4 ${short(y)}h4`, stroke: palette.mutedText }) : '';
    return pointer + text(fitted(words, width - 10), -7, y, { fill: isNested ? palette.mutedText : undefined });
  });
  return tag('g', { 'text-anchor': 'end' }, written.join('\n'));
}

/** Lines of entries. What does not fit is left out; a scene lists the least important last. */
export function legendLines(entries: LegendEntry[], width: number): (LegendEntry & { x: number })[][] {
  const lines: (LegendEntry & { x: number })[][] = [];
  let x = width;
  for (const entry of new Map(entries.map((each) => [each.label, each])).values()) {
    const label = fitted(entry.label, entry.symbol === 'ramp' ? width - 30 : LONGEST_LEGEND_LABEL);
    const room = SYMBOL_WIDTH + SYMBOL_GAP + textWidth(label);
    if (x + room > width) {
      lines.push([]);
      x = 0;
    }
    lines[lines.length - 1].push({ ...entry, label, x });
    x += room + ENTRY_GAP;
  }
  return lines.slice(0, MOST_LEGEND_LINES);
}

function symbolSvg({ symbol, colour, toColour = colour }: LegendEntry, x: number, y: number): string {
  if (symbol === 'area') return tag('rect', { x, y: y - 5, width: SYMBOL_WIDTH, height: 10, rx: 2, fill: colour });
  if (symbol !== 'ramp') {
    const style = {
      'stroke-width': symbol === 'bold' ? 3 : 1.5,
      'stroke-dasharray': symbol === 'dashed' ? DASHES.join(' ') : undefined,
    };
    return tag('path', { d: `M${short(x)} ${y}h${SYMBOL_WIDTH}`, stroke: colour, ...style });
  }
  // Steps, since a gradient needs an id, and those clash where a page holds several figures.
  const [low, high, width] = [channelsOf(colour), channelsOf(toColour), SYMBOL_WIDTH / RAMP_STEPS];
  const steps = Array.from({ length: RAMP_STEPS }, (_, step) => {
    const rgb = low.reduce(
      (sum, from, at) => sum * 256 + Math.round(from + ((high[at] - from) * step) / (RAMP_STEPS - 1)),
      0,
    );
    return tag('rect', {
      x: x + step * width,
      y: y - 5,
      width: SYMBOL_WIDTH - step * width,
      height: 10,
      fill: hexOf(rgb),
    });
  });
  return steps.join('');
}

export function legendSvg(lines: ReturnType<typeof legendLines>): string {
  const entries = lines.flatMap((line, at) => {
    const y = (at + 0.5) * LEGEND_LINE;
    return line.map(
      (entry) => symbolSvg(entry, entry.x, y) + text(entry.label, entry.x + SYMBOL_WIDTH + SYMBOL_GAP, y),
    );
  });
  return entries.join('\n');
}
