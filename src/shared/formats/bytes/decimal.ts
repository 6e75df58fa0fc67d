import { countOf, digitsAt, POWERS, spelledBy } from './digits';

const [PLUS, MINUS, POINT, ZERO, LOWER_E] = [43, 45, 46, 48, 101];
/** Further decimals change nothing. */
const FINEST = 1e200;

/** A decimal number in two parts, since a time since 1970 and its nanoseconds do not fit in one double. */
export class Decimal {
  /** NaN if there was no number. */
  whole = Number.NaN;
  fraction = 0.5;

  get value(): number {
    return this.whole + this.fraction;
  }

  /** Returns the position after the number. */
  read(bytes: Uint8Array, view: DataView, from: number): number {
    let at = from;
    const isNegative = bytes[at] === MINUS;
    if (isNegative || bytes[at] === PLUS) at++;
    const first = at;
    let whole = 0;
    for (let count = 4; count === 4; at += count) {
      const digits = digitsAt(view, at);
      count = countOf(digits);
      whole = whole * POWERS[count] + spelledBy(digits, count);
    }
    let fraction = 0;
    if (bytes[at] === POINT) {
      let scale = 1;
      at++;
      for (let count = 4; count === 4; at += count) {
        const digits = digitsAt(view, at);
        count = countOf(digits);
        if (scale > FINEST) continue;
        fraction = fraction * POWERS[count] + spelledBy(digits, count);
        scale *= POWERS[count];
      }
      fraction /= scale;
      if (at === first + 1) whole = Number.NaN;
    } else if (at === first) whole = Number.NaN;
    this.whole = isNegative ? -whole : whole;
    this.fraction = isNegative ? -fraction : fraction;
    return (bytes[at] | 32) === LOWER_E ? this.readExponent(bytes, from, at + 1) : at;
  }

  private readExponent(bytes: Uint8Array, from: number, at: number): number {
    if (bytes[at] === MINUS || bytes[at] === PLUS) at++;
    while ((bytes[at] - ZERO) >>> 0 < 10) at++;
    const value = Number(new TextDecoder().decode(bytes.subarray(from, at)));
    this.whole = Math.trunc(value);
    this.fraction = value - this.whole;
    return at;
  }
}
