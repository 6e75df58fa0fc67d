/** UTF-8, or UTF-16 with its byte order mark, as Windows tools write it. */
export function decodeText(bytes: Uint8Array, options?: { fatal: boolean }): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding, options).decode(bytes);
}

export interface TextFile {
  name: string;
  text: string;
}

/** Undoes what editors, web pages and terminals do to text. Unlike NFKC, it leaves "10³" and "x²" as they are. */
export function plainText(text: string): string {
  return (
    text
      .replace(/\r\n?/g, '\n')
      .replace(/[\uff01-\uff5e\u00a0\u3000]/g, (wide) => wide.normalize('NFKC'))
      // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes, and the padding of fixed widths
      .replace(/\u001b\[[\d;]*m|[\0\u200b\u200e\u200f\ufeff]/g, '')
  );
}
