import type { Definitions, Ticks, TimeRange } from '../trace/definitions';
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
  row: number;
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
  let longest = `Rank ${processes.length - 1}`.length;
  for (const [location, { name, rank }] of locations.entries()) {
    if (location !== processes[rank].firstLocation) longest = Math.max(longest, name.length + 1);
  }
  return Math.round(Math.max(76, Math.min(170, 28 + longest * CHARACTER_WIDTH)));
}

/** Every row's name if there is room, or else the numbers of some ranks. */
export function rowLabels({ locations, processes }: Definitions, layout: RowLayout): RowLabel[] {
  const labels: RowLabel[] = [];
  const rowsPerRank = locations.length / Math.max(1, processes.length);
  const every =
    layout.rowHeight * rowsPerRank >= LABEL_HEIGHT
      ? 1
      : nextRound((2 * LABEL_HEIGHT) / (layout.rowHeight * rowsPerRank));
  let free = -Infinity;
  for (let y = 0; y < layout.height; y = Math.max(y + 0.01, free)) {
    let row = layout.rowAt(y);
    if (row < 0) break;
    const isTall = layout.heightOf(row) >= LABEL_HEIGHT || layout.lanesOf(row) > 0;
    const startsRank = (at: number) =>
      locations[layout.rows.locations[at]].rank !== locations[layout.rows.locations[at - 1]]?.rank;
    // Among thin rows, the next round rank within reach gets the label.
    const reach = Math.min(layout.rows.locations.length, row + Math.ceil(every * rowsPerRank) + 1);
    for (let at = row; !isTall && at < reach; at++) {
      if (layout.lanesOf(at) === 0 && !(startsRank(at) && locations[layout.rows.locations[at]].rank % every === 0))
        continue;
      row = at;
      break;
    }
    const { rank, name } = locations[layout.rows.locations[row]];
    const [top, height, lanes] = [layout.top(row), layout.heightOf(row), layout.lanesOf(row)];
    const isNested = !startsRank(row);
    const middle = Math.max(top + height / 2, row < layout.rows.pinned || isTall ? -Infinity : LABEL_HEIGHT / 2);
    const isCovered =
      row >= layout.rows.pinned && layout.rows.pinned > 0 && middle < layout.pinnedHeight + LABEL_HEIGHT / 2;
    const isUnfolded = isTall || lanes > 0 ? lanes > 0 : null;
    if (!isCovered && (isTall || !isNested))
      labels.push({ row, y: middle, text: isNested ? name : `Rank ${rank}`, isNested, isUnfolded });
    free = isUnfolded === null ? middle + LABEL_HEIGHT : layout.bottom(row) + 0.01;
  }
  return labels;
}
