/** If the bounds cross, `least` wins. */
export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** Doubles hold 16 digits, and long sums lose a few of them. */
const ROUNDING_ERROR = 1e-12;

/** A difference of sums as large as `scale`, or 0 if it is no more than their rounding error. */
export function withoutResidue(value: number, scale: number): number {
  return Math.abs(value) > ROUNDING_ERROR * scale ? value : 0;
}

/** Scrambles 32 bits, so that neighbouring values give unrelated ones. The result is signed. */
export function mixBits(value: number): number {
  let mixed = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return mixed ^ (mixed >>> 15);
}
