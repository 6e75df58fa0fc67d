/** UTF-8, or UTF-16 with its byte order mark, as Windows tools write it. */
export function decodeText(bytes: Uint8Array, options?: { fatal: boolean }): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding, options).decode(bytes);
}

export interface TextFile {
  name: string;
  text: string;
}
