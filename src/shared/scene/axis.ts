import { type Definitions, NONE, type Ticks, type TimeRange } from '../trace/definitions';
import { highestRankNumber, rankNumber } from '../trace/rank-numbers';
import type { RowLayout } from './rows';
import { CHARACTER_WIDTH } from './scene';

const units = [
  [1, 's'],
  [1e-3, 'ms'],
  [1e-6, 'µs'],
  [1e-9, 'ns'],
] as const;

function nextRound(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** In the largest unit that `size` fills, with the digits that `precision` needs. All are seconds. */
export function formatMoment(seconds: number, precision: number, size = Math.abs(seconds)): string {
  const [unit, name] = units.find(([unit]) => size >= unit * 0.999) ?? units[size === 0 ? 0 : 3];
  const digits = Math.max(0, Math.min(12, -Math.floor(Math.log10(precision / unit) + 1e-9)));
  return `${(seconds / unit).toFixed(digits)} ${name}`;
}

export interface Axis {
  /** Zoomed in far, the marks count from this time. */
  base: string | null;
  marks: { x: number; text: string | null }[];
}

/** Times count from `zero`. Marks without text are the minor ones. */
export function timeAxis(range: TimeRange, zero: Ticks, ticksPerSecond: number, width: number): Axis {
  const [from, to] = [(range.from - zero) / ticksPerSecond, (range.to - zero) / ticksPerSecond];
  const step = nextRound(Math.max(((to - from) * 90) / width, 1 / ticksPerSecond));
  const baseStep = 10 ** Math.ceil(Math.log10(step * 30));
  const base = Math.abs(from) > step * 1e4 ? Math.floor(from / baseStep) * baseStep : 0;
  const size = Math.max(Math.abs(from - base), Math.abs(to - base));
  const marks: Axis['marks'] = [];
  for (
    let minor = Math.ceil((5 * (from - base)) / step);
    minor <= (5 * (to - base)) / step && marks.length < width;
    minor++
  ) {
    const offset = (minor * step) / 5;
    const text = minor % 5 === 0 ? `${base === 0 ? '' : '+'}${formatMoment(offset + 0, step, size)}` : null;
    marks.push({ x: ((offset - (from - base)) / (to - from)) * width, text });
  }
  return { base: base === 0 ? null : formatMoment(base, baseStep), marks };
}

export interface RowLabel {
  /** Its middle. */
  y: number;
  text: string;
  /** A thread or stream under its process. */
  isNested: boolean;
  /** Null if rows are too thin to tell which one a label means. */
  isUnfolded: boolean | null;
}

const LABEL_HEIGHT = 12;

/** Room for the longest row label, within reason. */
export function gutterWidth({ locations, processes }: Definitions): number {
  let longest = `Rank ${highestRankNumber({ processes })}`.length;
  for (const [location, { name, rank }] of locations.entries()) {
    if (location !== processes[rank].firstLocation) longest = Math.max(longest, name.length + 1);
  }
  return Math.round(Math.max(76, Math.min(170, 28 + longest * CHARACTER_WIDTH)));
}

/** Every row's name if there is room, or else the numbers of some ranks. */
export function rowLabels({ locations, processes }: Definitions, layout: RowLayout): RowLabel[] {
  const { rows, pinnedHeight, height } = layout;
  const rankHeight = (layout.rowHeight * locations.length) / processes.length;
  const every = rankHeight >= LABEL_HEIGHT ? 1 : nextRound((2 * LABEL_HEIGHT) / rankHeight);
  const labels: RowLabel[] = [];
  for (const row of layout.visibleRows()) {
    const isNested = rows.places[row] === NONE;
    const isUnfolded = layout.lanesOf(row) > 0;
    const isTall = layout.heightOf(row) >= LABEL_HEIGHT;
    if (!isTall && !isUnfolded && (isNested || rows.places[row] % every !== 0)) continue;
    const ceiling = (row < rows.pinned ? 0 : pinnedHeight) + LABEL_HEIGHT / 2;
    const middle = layout.top(row) + layout.heightOf(row) / 2;
    const y = isTall ? middle : Math.max(ceiling, Math.min(middle, height - LABEL_HEIGHT / 2));
    const crowds = y - (labels.at(-1)?.y ?? -Infinity) < LABEL_HEIGHT - 1;
    if (crowds && isUnfolded) labels.pop();
    else if (crowds || (y < ceiling && rows.pinned > 0)) continue;
    const { rank, name } = locations[rows.locations[row]];
    labels.push({
      y,
      text: isNested ? name : `Rank ${rankNumber({ processes }, rank)}`,
      isNested,
      isUnfolded: isTall || isUnfolded ? isUnfolded : null,
    });
  }
  return labels;
}
