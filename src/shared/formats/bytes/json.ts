// Scanning JSON as bytes. Zeros follow the data, and stop every loop. A scanner returns the position after what it
// read, or `~position` of the byte that it could not accept.

export const QUOTE = 34;
export const COMMA = 44;
export const COLON = 58;
export const OPEN_ARRAY = 91;
export const BACKSLASH = 92;
export const CLOSE_ARRAY = 93;
export const OPEN_OBJECT = 123;
export const CLOSE_OBJECT = 125;
export const SPACE = 32;
const TAB = 9;

export function skipSpace(bytes: Uint8Array, at: number): number {
  for (let byte = bytes[at]; byte <= SPACE && byte !== 0; ) byte = bytes[++at];
  return at;
}

/** `at` follows the opening quote. A string that reaches the end of its line has lost its closing one. */
export function skipString(bytes: Uint8Array, view: DataView, at: number): number {
  for (;;) {
    // Four bytes at a time, up to the first that is a backslash or at most a quote, once spaces are swapped away.
    for (; ; at += 4) {
      const word = view.getInt32(at, true);
      const backslashes = word ^ 0x5c5c5c5c;
      const found = (((word ^ 0x02020202) - 0x21212121) | (backslashes - 0x01010101)) & ~word & 0x80808080;
      if (found === 0) continue;
      at += (31 - Math.clz32(found & -found)) >> 3;
      break;
    }
    const byte = bytes[at++];
    if (byte === QUOTE) return at;
    if (byte === BACKSLASH && bytes[at] >= SPACE) at++;
    else if (byte < SPACE && byte !== TAB) return ~(at - 1);
  }
}

const closers = new Uint8Array(256);

/** Checks brackets and strings, which is enough to tell where a damaged value stops making sense. */
export function skipValue(bytes: Uint8Array, view: DataView, at: number): number {
  let byte = bytes[at];
  if (byte === QUOTE) return skipString(bytes, view, at + 1);
  if (byte !== OPEN_OBJECT && byte !== OPEN_ARRAY) {
    const from = at;
    while (byte > QUOTE && byte !== COMMA && byte !== CLOSE_OBJECT && byte !== CLOSE_ARRAY) byte = bytes[++at];
    return at === from ? ~at : at;
  }
  for (let depth = 0, previous = COLON; ; byte = bytes[at]) {
    if (byte === QUOTE) {
      at = skipString(bytes, view, at + 1);
      if (at < 0) return at;
      continue;
    }
    if ((byte | 32) === OPEN_OBJECT) {
      if (depth === closers.length || (previous !== COLON && closers[depth - 1] === CLOSE_OBJECT)) return ~at;
      closers[depth++] = byte + 2;
    } else if ((byte | 32) === CLOSE_OBJECT) {
      if (closers[--depth] !== byte) return ~at;
      if (depth === 0) return at + 1;
    } else if (byte === 0) return ~at;
    if (byte > SPACE) previous = byte;
    at++;
  }
}

export function unescapeString(text: string): string {
  if (!text.includes('\\')) return text;
  try {
    return JSON.parse(`"${text}"`);
  } catch {
    // Hand-made writers leave Windows paths as they are.
    return text;
  }
}
