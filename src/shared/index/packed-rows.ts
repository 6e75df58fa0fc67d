// Tiles travel and are stored with their runs packed: zoomed in, a call covers many cells, and most cells have no wait.
//
//     where each row starts, and the last ends │ packet │ packet │ …
//
// A packet is a header word, then pairs of words: `count` of them, or one that repeats `count` times. A pair is one
// summary cell, or eight shares. A row of zeros has no packets.

const REPEATS = 1;
/** A shorter run takes more words than it saves. */
const SHORTEST_RUN = 3;

let scratch = new Int32Array(0);

export const wordsOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength / 4);

/** The rows of `grid` have one length, a multiple of eight bytes. Of several tiles side by side, it packs the `nth`. */
export function packRows(grid: ArrayBufferView, rows: number, nth = 0, tiles = 1): Uint8Array {
  const words = wordsOf(grid);
  const rowWords = (words.length / rows / tiles) | 0;
  const mostWords = rows * (rowWords + 2) + 1;
  if (scratch.length < mostWords) scratch = new Int32Array(mostWords);
  let end = rows + 1;
  for (let row = 0; row < rows; row++) {
    const from = (row * tiles + nth) * rowWords;
    scratch[row] = end;
    end = packRow(words, from, from + rowWords, scratch, end);
  }
  scratch[rows] = end;
  return new Uint8Array(scratch.slice(0, end).buffer);
}

function packRow(words: Int32Array, from: number, to: number, out: Int32Array, at: number): number {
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
      if (singles === 0) {
        singles = at++;
        out[singles] = 0;
      }
      out[singles] += 2;
      end = start + 2;
    }
    out[at++] = first;
    out[at++] = second;
  }
  return at;
}

/** Writes a row to `into` from `at` on. A row of zeros writes nothing, and gives false. */
export function unpackRow(packed: Int32Array, row: number, into: Int32Array, at: number): boolean {
  const end = packed[row + 1];
  for (let from = packed[row]; from < end; ) {
    const header = packed[from++];
    const stop = at + (header & ~REPEATS);
    if (header & REPEATS) {
      const first = packed[from++];
      const second = packed[from++];
      for (; at < stop; at += 2) {
        into[at] = first;
        into[at + 1] = second;
      }
    } else while (at < stop) into[at++] = packed[from++];
  }
  return end > packed[row];
}
