import { gzipSync, zlibSync } from 'fflate';
import { sumOf } from '../base/lists';

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
const bigEndian = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

function joined(parts: ArrayLike<number>[]): Uint8Array {
  const bytes = new Uint8Array(sumOf(parts, (part) => part.length));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

function chunk(type: string, data: ArrayLike<number>): Uint8Array {
  const body = joined([new TextEncoder().encode(type), data]);
  // fflate exports no CRC-32, but a gzip stream ends with the one that PNG uses, little end first.
  const checksum = gzipSync(body, { level: 0 }).slice(-8, -4).reverse();
  return joined([bigEndian(data.length), body, checksum]);
}

/** From lines of RGB bytes. A line that is the same array as the one above it costs almost nothing. */
export function encodePng(lines: Uint8Array[]): Uint8Array {
  const [PLAIN, AS_ABOVE] = [0, 2];
  const stride = lines[0].length + 1;
  const filtered = new Uint8Array(lines.length * stride);
  for (const [y, line] of lines.entries()) {
    const isRepeated = line === lines[y - 1];
    filtered[y * stride] = isRepeated ? AS_ABOVE : PLAIN;
    if (!isRepeated) filtered.set(line, y * stride + 1);
  }
  const [BITS, RGB] = [8, 2];
  return joined([
    SIGNATURE,
    chunk('IHDR', [...bigEndian(lines[0].length / 3), ...bigEndian(lines.length), BITS, RGB, 0, 0, 0]),
    chunk('IDAT', zlibSync(filtered)),
    chunk('IEND', []),
  ]);
}
