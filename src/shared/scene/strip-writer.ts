import { sumOf } from '../base/lists';
import { clamp } from '../base/numbers';
import { GrowingTable } from '../trace/table';
import type { Band } from './bands';
import { bandSchema, type Strips } from './scene';

/** Each line costs time to pass to the screen, so the more bands there are, the fewer lines each gets. */
const LINES = { least: 5, most: 40, pixelsOfAll: 1 << 20 };

/** Lends out the lines of a picture, from the top. */
export class StripWriter {
  readonly bands = new GrowingTable(bandSchema);
  private readonly words: Int32Array;
  private readonly top: number[] = [];
  private readonly bottom: number[] = [];

  private readonly mostLines: number;

  constructor(
    private readonly columns: number,
    bands: Band[],
    private readonly pixelRatio: number,
  ) {
    this.mostLines = clamp(LINES.pixelsOfAll / columns / bands.length, LINES.least, LINES.most);
    this.words = new Int32Array(columns * sumOf(bands, (band) => this.linesOf(band)));
  }

  /** How many lines a band's stacked shares get. Each is a whole number of the screen's pixels high, if it can be. */
  linesOf({ top, bottom, isTall }: Band): number {
    const pixels = Math.floor((bottom - top) * this.pixelRatio);
    return isTall && bottom - top >= 2
      ? Math.round(pixels / Math.ceil(pixels / Math.min(bottom - top, this.mostLines)))
      : 1;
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
