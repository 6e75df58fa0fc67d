import { scanOfLines, viewOf } from '../bytes/batches';
import { NEWLINE } from '../bytes/byte-window';

const [SPACE, MINUS, COLON] = [32, 45, 58];
const MOST_NUMBERS = 1 << 14;
const POWERS = Float64Array.of(1, 10, 100, 1000);

export const numbersIn = (rows: Int32Array): Float64Array =>
  new Float64Array(rows.buffer, rows.byteOffset, rows.length >> 1);

/** The number that four bytes spell, each of which is from 0 to 9. */
function valueOfDigits(digits: number): number {
  const pairs = (Math.imul(digits, 10) + (digits >>> 8)) & 0x00ff00ff;
  return (Math.imul(pairs, 100) + (pairs >>> 16)) & 0xffff;
}

function split(bytes: Uint8Array, end: number, rows: Int32Array): number {
  const view = viewOf(bytes);
  const numbers = numbersIn(rows);
  let used = 0;
  for (let at = 0; at < end; at++) {
    const start = at;
    const row = used++;
    while (bytes[at] <= SPACE && bytes[at] !== NEWLINE) at++;
    let isNumbers = false;
    for (let sign = 1; used - row <= MOST_NUMBERS; at++) {
      const first = at;
      let number = 0;
      // Four bytes at a time, up to the first that is no digit.
      let digits = view.getInt32(at, true) ^ 0x30303030;
      let others = ((digits + 0x76767676) | digits) & 0x80808080;
      while (others === 0) {
        number = number * 10_000 + valueOfDigits(digits);
        at += 4;
        digits = view.getInt32(at, true) ^ 0x30303030;
        others = ((digits + 0x76767676) | digits) & 0x80808080;
      }
      const count = (31 - Math.clz32(others & -others)) >> 3;
      number = number * POWERS[count] + valueOfDigits((digits << (24 - 8 * count)) << 8);
      at += count;
      const byte = bytes[at];
      if (at === first) {
        if (byte !== MINUS || sign < 0) break;
        sign = -1;
        continue;
      }
      numbers[used++] = sign < 0 ? -number : number;
      sign = 1;
      if (byte === COLON) continue;
      while (bytes[at] <= SPACE && bytes[at] !== NEWLINE) at++;
      isNumbers = bytes[at] === NEWLINE;
      break;
    }
    if (isNumbers) numbers[row] = used - row - 1;
    else {
      numbers[row] = -start;
      used = row + 1;
      at = bytes.indexOf(NEWLINE, at);
    }
  }
  return 2 * used;
}

/**
 * Its rows are doubles. A line of colon-separated numbers gives their count and then the numbers. Any other line
 * gives minus its position.
 */
export const scan = scanOfLines(split);
