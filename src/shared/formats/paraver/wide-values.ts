import { textOf } from '../format';

/** Event values have 64 bits. From here on, a double may not tell neighbours apart, so they are known by their digits. */
export const WIDE = 2 ** 52;

/** What the scan writes in place of a wide value. */
export const wideValueAt = (position: number): number => -WIDE - position;
export const isWideValue = (scanned: number): boolean => scanned <= -WIDE;

export function digitsOfWideValue(scanned: number, bytes: Uint8Array): string {
  const from = -WIDE - scanned;
  let to = from + 1;
  while ((bytes[to] - 48) >>> 0 < 10) to++;
  return textOf(bytes.slice(from, to));
}

/** Gives each value a number that no other has. A value that is not wide is its own. */
export class ValueKeys {
  private readonly keys = new Map<string, number>();
  private readonly digits: string[] = [];

  keyOf(digits: string): number {
    if (Math.abs(Number(digits)) < WIDE) return Number(digits);
    if (!this.keys.has(digits)) this.keys.set(digits, WIDE + this.digits.push(digits) - 1);
    return this.keys.get(digits) as number;
  }

  digitsOf(key: number): string {
    return key < WIDE ? String(key) : this.digits[key - WIDE];
  }
}
