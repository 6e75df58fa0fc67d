// Tiles travel and are stored with their runs packed: zoomed in, a call covers many cells, and most cells have no wait.
//
//     where each row starts, and the last ends │ packet │ packet │ … │ palette
//
// A packet is a header word, then pairs of words: `count` of them, or one that repeats `count` times. A pair is one
// summary cell, or eight shares. A row of zeros has no packets.
//
// Zoomed out, few cells are alike, but they name few regions. So in a narrow packet each pair is one word: each half
// has a share, and the place of its region in the tile's palette.

const REPEATS = 1;
const NARROW = 1 << 30;
const COUNT_MASK = NARROW - 2;
const PALETTE_SIZE = 256;
/** A shorter run takes more words than it saves. */
const SHORTEST_RUN = 3;

let scratch = new Int32Array(0);
/** Of the tile that is being packed: its regions, and by region one more than its place among them. */
const palette: number[] = [];
const places = new Uint16Array(1 << 16);

/** Negative if the palette has no room for it. */
function narrowed(word: number): number {
  const region = word >>> 8;
  if (region >= places.length) return -1;
  if (places[region] === 0 && palette.length < PALETTE_SIZE) places[region] = palette.push(region);
  return ((places[region] - 1) << 8) | (word & 255);
}

export const wordsOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength / 4);

/**
 * The rows of `grid` have one length, a multiple of eight bytes. Of several tiles side by side, it packs the `nth`.
 * Only summary cells are narrowed, and they come as a `Uint32Array`.
 */
export function packRows(grid: Uint8Array | Uint32Array, rows: number, nth = 0, tiles = 1): Uint8Array {
  const words = wordsOf(grid);
  const rowWords = (words.length / rows / tiles) | 0;
  const mostWords = rows * (1.5 * rowWords + 2) + 1 + PALETTE_SIZE;
  if (scratch.length < mostWords) scratch = new Int32Array(mostWords);
  let end = rows + 1;
  for (let row = 0; row < rows; row++) {
    const from = (row * tiles + nth) * rowWords;
    scratch[row] = end;
    end = packRow(words, from, from + rowWords, grid instanceof Uint32Array, scratch, end);
  }
  scratch[rows] = end;
  for (const region of palette.splice(0)) {
    scratch[end++] = region << 8;
    places[region] = 0;
  }
  return new Uint8Array(scratch.slice(0, end).buffer);
}

function packRow(words: Int32Array, from: number, to: number, mayNarrow: boolean, out: Int32Array, at: number): number {
  /** The header of the open packet of single pairs, or 0. */
  let singles = 0;
  for (let start = from, end = from; start < to; start = end) {
    const first = words[start];
    const second = words[start + 1];
    for (end = start + 2; end < to && words[end] === first && words[end + 1] === second; ) end += 2;
    if (end - start === to - from && (first | second) === 0) break;
    if (end - start >= 2 * SHORTEST_RUN) {
      out[at++] = (end - start) | REPEATS;
      singles = 0;
    } else {
      const low = mayNarrow ? narrowed(first) : -1;
      const high = low < 0 ? -1 : narrowed(second);
      const kind = high < 0 ? 0 : NARROW;
      if (singles === 0 || (out[singles] & NARROW) !== kind) {
        singles = at++;
        out[singles] = kind;
      }
      out[singles] += 2;
      end = start + 2;
      if (kind === NARROW) {
        out[at++] = low | (high << 16);
        continue;
      }
    }
    out[at++] = first;
    out[at++] = second;
  }
  return at;
}

/** Writes a row to `into` from `at` on. A row of zeros writes nothing, and gives false. */
export function unpackRow(packed: Int32Array, row: number, into: Int32Array, at: number): boolean {
  const end = packed[row + 1];
  const regions = packed[packed[0] - 1];
  for (let from = packed[row]; from < end; ) {
    const header = packed[from++];
    const stop = at + (header & COUNT_MASK);
    if (header & REPEATS) {
      const first = packed[from++];
      const second = packed[from++];
      for (; at < stop; at += 2) {
        into[at] = first;
        into[at + 1] = second;
      }
    } else if (header & NARROW) {
      for (; at < stop; at += 2) {
        const pair = packed[from++];
        into[at] = packed[regions + ((pair >> 8) & 255)] | (pair & 255);
        into[at + 1] = packed[regions + (pair >>> 24)] | ((pair >> 16) & 255);
      }
    } else while (at < stop) into[at++] = packed[from++];
  }
  return end > packed[row];
}
