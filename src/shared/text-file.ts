export interface TextFile {
  name: string;
  text: string;
}

/** UTF-8, or UTF-16 with its byte order mark, as Windows tools write it. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder({ 255: 'utf-16le', 254: 'utf-16be' }[bytes[0]]).decode(bytes);
}
