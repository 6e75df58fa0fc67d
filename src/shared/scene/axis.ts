import type { Ticks, TimeRange } from '../trace/definitions';

const units = [
  [1, 's'],
  [1e-3, 'ms'],
  [1e-6, 'µs'],
  [1e-9, 'ns'],
] as const;

export function nextRound(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** In the largest unit that `size` fills, with the digits that `precision` needs. All are seconds. */
export function formatMoment(seconds: number, precision: number, size = Math.abs(seconds)): string {
  const [unit, name] = units.find(([unit]) => size >= unit * 0.999) ?? units[size === 0 ? 0 : 3];
  const digits = Math.max(0, Math.min(12, -Math.floor(Math.log10(precision / unit) + 1e-9)));
  return `${(seconds / unit).toFixed(digits)} ${name}`;
}

const LABEL_SPACING = 90;

export interface Axis {
  /** Zoomed in far, the marks count from this time. */
  base: string | null;
  marks: { x: number; text: string | null }[];
}

/** Times count from `zero`. Marks without text are the minor ones. */
export function timeAxis(range: TimeRange, zero: Ticks, ticksPerSecond: number, width: number): Axis {
  const [from, to] = [(range.from - zero) / ticksPerSecond, (range.to - zero) / ticksPerSecond];
  // A step is up to 2.5 times the least, so a narrow axis keeps its labels closer, or it might get only one.
  const spacing = Math.min(LABEL_SPACING, width / 6);
  const step = nextRound(Math.max(((to - from) * spacing) / width, 1 / ticksPerSecond));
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
