import { clamp } from '../../../shared/base/numbers';
import { formatBytes, formatNumber, formatSeconds } from '../../../shared/text/format';
import type { Counter } from '../../../shared/trace/definitions';

const PREFIXES = ['', 'k', 'M', 'G', 'T', 'P', 'E'];

export const isBytes = (unit: string) => /^([Bb]ytes?|B)$/.test(unit);

/** An amount in a counter's own unit. Score-P calls that of a plain count "#". */
export function formatAmount(value: number, unit: string): string {
  if (isBytes(unit)) return formatBytes(value);
  if (/^(s|sec|seconds?)$/.test(unit)) return formatSeconds(value);
  const power = clamp(Math.floor(Math.log10(Math.abs(value)) / 3), 0, PREFIXES.length - 1);
  return `${formatNumber(value / 1000 ** power)}${PREFIXES[power]} ${unit === '#' ? '' : unit}`.trim();
}

/** A level or a rate, or the ratio of two, whose units cancel as far as they are alike. */
export function formatLevel(value: number, counter: Counter, per?: Counter): string {
  const rate = Number(counter.accumulated) - Number(per?.accumulated ?? false);
  const suffix = rate === 0 ? '' : rate > 0 ? '/s' : '·s';
  if (per?.unit === counter.unit) return formatAmount(value, '') + suffix;
  return formatAmount(value, counter.unit) + (per?.unit && per.unit !== '#' ? `/${per.unit}` : '') + suffix;
}
