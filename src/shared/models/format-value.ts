import { clamp } from '../base/numbers';
import { formatBytes, formatNumber, formatSeconds } from '../text/format';

/** A metric's value. Counts that are too long to read get an exponent. */
export function formatValue(value: number, unit: string): string {
  if (unit === 's') return formatSeconds(value);
  if (unit === 'bytes') return formatBytes(value);
  const number = Math.abs(value) >= 1e7 ? value.toExponential(2).replace('+', '') : formatNumber(value);
  return unit ? `${number} ${unit}` : number;
}

/** "3.33 Gflop/s", "53.2 GB/s". */
export function formatRate(perSecond: number, unit: 'flop' | 'B'): string {
  const power = clamp(Math.floor(Math.log10(perSecond / 0.9995) / 3), 0, 5);
  return `${formatNumber(perSecond / 1000 ** power)} ${['', 'k', 'M', 'G', 'T', 'P'][power]}${unit}/s`;
}

export const orMissing = (value: number | null, format: (value: number) => string) =>
  value === null ? 'n/a' : format(value);
