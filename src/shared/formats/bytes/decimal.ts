const [PLUS, MINUS, POINT, ZERO, LOWER_E] = [43, 45, 46, 48, 101];
const GROUP = 9;
const POWERS = Float64Array.from({ length: GROUP + 1 }, (_, digits) => 10 ** digits);

/** A decimal number in two parts, since a time since 1970 and its nanoseconds do not fit in one double. */
export class Decimal {
  /** NaN if there was no number. */
  whole = Number.NaN;
  fraction = 0.5;

  get value(): number {
    return this.whole + this.fraction;
  }

  /** Returns the position after the number. */
  read(bytes: Uint8Array, from: number): number {
    let at = from;
    const isNegative = bytes[at] === MINUS;
    if (isNegative || bytes[at] === PLUS) at++;
    const first = at;
    let whole = 0;
    let digit = bytes[at] - ZERO;
    // Nine digits at a time fit in an integer, whose arithmetic is much quicker.
    while (digit >>> 0 < 10) {
      let group = 0;
      let count = 0;
      for (; digit >>> 0 < 10 && count < GROUP; digit = bytes[++at] - ZERO, count++) group = (group * 10 + digit) | 0;
      whole = whole * POWERS[count] + group;
    }
    let fraction = 0;
    if (digit === POINT - ZERO) {
      digit = bytes[++at] - ZERO;
      for (let scale = 1; digit >>> 0 < 10; ) {
        let group = 0;
        let count = 0;
        for (; digit >>> 0 < 10 && count < GROUP; digit = bytes[++at] - ZERO, count++) group = (group * 10 + digit) | 0;
        scale *= POWERS[count];
        fraction += group / scale;
      }
      if (at === first + 1) whole = Number.NaN;
    } else if (at === first) whole = Number.NaN;
    this.whole = isNegative ? -whole : whole;
    this.fraction = isNegative ? -fraction : fraction;
    return ((digit + ZERO) | 32) === LOWER_E ? this.readExponent(bytes, from, at + 1) : at;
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
