import { checkLimit } from '../../trace/limits';
import { type OpenFile, textOf } from '../format';

const BLOCK = 512;

export const nameInHeader = (header: Uint8Array): string =>
  textOf(header.subarray(0, 100)).replace(/\0.*/s, '').replace(/^\.\//, '');

/** The whole members of a profile's tar file. Cube 4.8 writes wrong checksums, for which tar libraries refuse it. */
export class Members {
  isCut = false;
  private readonly places = new Map<string, { position: number; size: number }>();

  constructor(private readonly file: OpenFile) {
    const header = new Uint8Array(BLOCK);
    for (let position = 0; position < file.size; ) {
      const count = file.read(header, position);
      if (header[0] === 0) return;
      const size = Number.parseInt(textOf(header.subarray(124, 136)), 8);
      position += BLOCK;
      this.isCut = count < BLOCK || !(size >= 0 && position + size <= file.size);
      if (this.isCut) return;
      this.places.set(nameInHeader(header), { position, size });
      position += Math.ceil(size / BLOCK) * BLOCK;
    }
  }

  read(name: string): Uint8Array | null {
    const place = this.places.get(name);
    if (!place) return null;
    checkLimit('values in one profile', place.size / 8);
    const bytes = new Uint8Array(place.size);
    this.file.read(bytes, place.position);
    return bytes;
  }
}
