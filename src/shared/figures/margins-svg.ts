import type { Axis } from '../scene/axis';
import { channelsOf, hexOf } from '../scene/colours';
import type { RowLabel } from '../scene/row-labels';
import { cutInMiddle, LABEL_FONT_SIZE, type LegendEntry, WAITING_PART } from '../scene/scene';
import { DASHES } from '../scene/shape-paths';
import type { Palette } from '../view/palette';
import { fitted, short, tag, text, textWidth } from './markup';

// What stands around the plot. Each part counts from its own origin.

export const AXIS_HEIGHT = 42;
export const LEGEND_LINE = 16;
const [SHORTEST_LEGEND_LABEL, LONGEST_LEGEND_LABEL] = [40, 260];
const [SYMBOL_WIDTH, SYMBOL_GAP, ENTRY_GAP] = [16, 5, 14];
const RAMP_STEPS = 9;

/** Below the plot's left end. Labels may reach `overhang` beyond its right end. */
export function axisSvg(
  { base, marks }: Axis,
  title: string,
  width: number,
  overhang: number,
  palette: Palette,
): string {
  const strokes = marks.map(({ x, text }) => `M${short(x)} 2.5v${text ? 5 : 2.5}`);
  let free = -Infinity;
  const labels = marks.map(({ x, text: words }) => {
    const half = textWidth(words ?? '') / 2;
    if (!words || x - half < free || x + half > width + overhang) return '';
    free = x + half + 4;
    return text(words, x, 16);
  });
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

/** To the left of the rows, which begin at `width`. */
export function rowLabelsSvg(labels: RowLabel[], dividers: number[], width: number, palette: Palette): string {
  const rules = dividers.map((y) => `M6 ${y}H${width}`).join('');
  const ticks = labels.flatMap(({ kind, y }) => (kind === 'tick' ? `M${width - 4} ${short(y)}h4` : [])).join('');
  const written = labels.map(({ text: words, x, y, fontSize, kind }) =>
    text(words, x, y, {
      fill: kind === 'lane' ? palette.mutedText : undefined,
      'font-size': fontSize === LABEL_FONT_SIZE ? undefined : fontSize,
      'text-anchor': kind === 'share' ? 'end' : undefined,
    }),
  );
  const heading = { fill: palette.mutedText, 'font-size': 10, 'text-anchor': 'end' };
  return [
    rules && tag('path', { d: rules, stroke: palette.rule }),
    ticks && tag('path', { d: ticks, stroke: palette.mutedText }),
    labels.some(({ kind }) => kind === 'share') && text('On critical path', width - 5, -10, heading),
    ...written,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Lines with all the entries. Their labels are cut as far as it takes to need no more than `mostLines`. */
export function legendLines(
  entries: LegendEntry[],
  width: number,
  mostLines: number,
  longest = width - 30,
): (LegendEntry & { x: number })[][] {
  const lines: (LegendEntry & { x: number })[][] = [];
  let x = width;
  for (const entry of new Map(entries.map((each) => [each.label + each.colour, each])).values()) {
    const most = entry.symbol === 'ramp' ? longest : Math.min(longest, LONGEST_LEGEND_LABEL);
    const label =
      textWidth(entry.label) <= most ? entry.label : cutInMiddle(entry.label, fitted(entry.label, most).length);
    const room = SYMBOL_WIDTH + SYMBOL_GAP + textWidth(label);
    if (x + room > width) {
      lines.push([]);
      x = 0;
    }
    lines[lines.length - 1].push({ ...entry, label, x });
    x += room + ENTRY_GAP;
  }
  const canCut = lines.length > mostLines && longest > SHORTEST_LEGEND_LABEL;
  return canCut ? legendLines(entries, width, mostLines, Math.floor(longest * 0.8)) : lines;
}

function symbolSvg(
  { symbol, colour, waitColour, viaColour, toColour = colour }: LegendEntry,
  x: number,
  y: number,
): string {
  const box = (fill: string, height = 10) => tag('rect', { x, y: y - 5, width: SYMBOL_WIDTH, height, rx: 2, fill });
  if (symbol === 'area') return box(colour) + (waitColour ? box(waitColour, 10 * WAITING_PART) : '');
  if (symbol !== 'ramp') {
    const style = {
      'stroke-width': symbol === 'bold' ? 3 : 1.5,
      'stroke-dasharray': symbol === 'dashed' ? DASHES.join(' ') : undefined,
    };
    return tag('path', { d: `M${short(x)} ${y}h${SYMBOL_WIDTH}`, stroke: colour, ...style });
  }
  // Steps, since a gradient needs an id, and those clash where a page holds several figures.
  const [stops, width] = [[colour, viaColour ?? [], toColour].flat().map(channelsOf), SYMBOL_WIDTH / RAMP_STEPS];
  const steps = Array.from({ length: RAMP_STEPS }, (_, step) => {
    const along = (step / (RAMP_STEPS - 1)) * (stops.length - 1);
    const [low, high] = [stops[Math.floor(along)], stops[Math.ceil(along)]];
    const rgb = low.reduce((sum, from, at) => sum * 256 + Math.round(from + (high[at] - from) * (along % 1)), 0);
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
