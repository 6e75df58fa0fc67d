import { scanOfLines, viewOf } from '../bytes/batches';
import { NEWLINE } from '../bytes/byte-window';

const [SPACE, QUOTE, HASH] = [32, 34, 35];
const MOST_FIELDS = 256;

/** The first space or control character, sought four bytes at a time. */
function endOfWord(view: DataView, at: number): number {
  for (; ; at += 4) {
    const word = view.getInt32(at, true);
    const found = (word - 0x21212121) & ~word & 0x80808080;
    if (found !== 0) return at + ((31 - Math.clz32(found & -found)) >> 3);
  }
}

function split(bytes: Uint8Array, end: number, rows: Int32Array): number {
  const view = viewOf(bytes);
  let used = 0;
  for (let at = 0; at < end; at++) {
    const row = used++;
    let isDamaged = false;
    for (let byte = bytes[at]; byte !== NEWLINE; ) {
      if (byte <= SPACE) byte = bytes[++at];
      else if (byte === HASH || used - row > 2 * MOST_FIELDS) {
        at = bytes.indexOf(NEWLINE, at);
        break;
      } else if (byte === QUOTE) {
        rows[used++] = at + 1;
        do byte = bytes[++at];
        while (byte !== QUOTE && byte !== NEWLINE);
        rows[used++] = at;
        if (byte === QUOTE) byte = bytes[++at];
        else isDamaged = true;
      } else {
        rows[used++] = at;
        at = endOfWord(view, at);
        rows[used++] = at;
        byte = bytes[at];
        if (byte === SPACE) byte = bytes[++at];
      }
    }
    const count = (used - row) >> 1;
    rows[row] = isDamaged ? -count : count;
  }
  return used;
}

/** A line gives the count of its fields, negative if a quote was left open, and then where each starts and ends. */
export const scan = scanOfLines(split);
