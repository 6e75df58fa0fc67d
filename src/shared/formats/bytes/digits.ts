// Decimal digits, four at a time. The view must have three bytes to spare after them.

export const POWERS = Float64Array.of(1, 10, 100, 1000, 10_000);

/** Four bytes, in which the digits have become the numbers 0 to 9. */
export const digitsAt = (view: DataView, at: number): number => view.getInt32(at, true) ^ 0x30303030;

/** How many digits come before the first other byte. */
export function countOf(digits: number): number {
  const others = ((digits + 0x76767676) | digits) & 0x80808080;
  return (32 - Math.clz32(~others & (others - 1))) >> 3;
}

/** The number that the first `count` spell. */
export function spelledBy(digits: number, count: number): number {
  // In two steps, since a shift by 32 does nothing.
  const half = 16 - 4 * count;
  const aligned = (digits << half) << half;
  const pairs = (Math.imul(aligned, 10) + (aligned >>> 8)) & 0x00ff00ff;
  return (Math.imul(pairs, 100) + (pairs >>> 16)) & 0xffff;
}
