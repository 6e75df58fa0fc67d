import { doublesIn, scanOfLines, viewOf } from '../bytes/batches';
import { NEWLINE } from '../bytes/byte-window';
import { countOf, digitsAt, POWERS, spelledBy } from '../bytes/digits';
import { WIDE, wideValueAt } from './wide-values';

const [SPACE, MINUS, COLON] = [32, 45, 58];
const ONE_COLON = (COLON ^ 0x30) << 8;
const EVENT = 2;
const MOST_NUMBERS = 1 << 14;

function split(bytes: Uint8Array, end: number, rows: Int32Array): number {
  const view = viewOf(bytes);
  const numbers = doublesIn(rows);
  let used = 0;
  for (let at = 0; at < end; at++) {
    const start = at;
    const row = used++;
    while (bytes[at] <= SPACE && bytes[at] !== NEWLINE) at++;
    let isNumbers = false;
    for (let sign = 1; used - row <= MOST_NUMBERS; at++) {
      const first = at;
      let digits = digitsAt(view, at);
      // Nearly half of all numbers are one digit and a colon.
      const alone = (digits & 0xffff) - ONE_COLON;
      if (alone >>> 0 < 10 && sign > 0) {
        numbers[used++] = alone;
        at++;
        continue;
      }
      let number = 0;
      let count = countOf(digits);
      while (count === 4) {
        number = number * 10_000 + spelledBy(digits, 4);
        at += 4;
        digits = digitsAt(view, at);
        count = countOf(digits);
      }
      if (count > 0) number = number * POWERS[count] + spelledBy(digits, count);
      at += count;
      const byte = bytes[at];
      if (at === first) {
        if (byte !== MINUS || sign < 0) break;
        sign = -1;
        continue;
      }
      // The values of events stand in the 8th, 10th, … place.
      if (number >= WIDE && numbers[row + 1] === EVENT && used - row >= 8 && (used - row) % 2 === 0)
        numbers[used++] = wideValueAt(sign < 0 ? first - 1 : first);
      else numbers[used++] = sign < 0 ? -number : number;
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
