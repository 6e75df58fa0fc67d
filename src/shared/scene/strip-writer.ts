import { GrowingTable } from '../trace/table';
import type { Band } from './bands';
import { bandSchema, type Strips } from './scene';

/** Lends out the lines of a picture, from the top. */
export class StripWriter {
  readonly bands = new GrowingTable(bandSchema);
  private readonly words: Int32Array;
  private readonly top: number[] = [];
  private readonly bottom: number[] = [];

  constructor(
    private readonly columns: number,
    mostLines: number,
    private readonly pixelRatio: number,
  ) {
    this.words = new Int32Array(columns * mostLines);
  }

  /** So many lines, one after another, which share a height as evenly as the screen's pixels allow. */
  add({ top, bottom, locations, depth }: Band, lines = 1): Int32Array {
    const { columns, pixelRatio } = this;
    const edge = (line: number) => top + Math.round(((bottom - top) * pixelRatio * line) / lines) / pixelRatio;
    const [band, { rows }] = [this.bands.add(), this.bands];
    [rows.firstStrip[band], rows.strips[band], rows.depth[band]] = [this.top.length, lines, depth];
    [rows.firstLocation[band], rows.rows[band]] = [locations[0], locations.length];
    const at = this.top.length * columns;
    for (let line = 0; line < lines; line++) {
      this.top.push(edge(line));
      this.bottom.push(line === lines - 1 ? bottom : edge(line + 1));
    }
    return this.words.subarray(at, at + lines * columns);
  }

  finish(left: number, right: number): Strips {
    const { columns, top, bottom } = this;
    return {
      columns,
      left,
      right,
      top,
      bottom,
      pixels: new Uint8Array(this.words.buffer, 0, top.length * columns * 4),
    };
  }
}
