import { GrowingTable, type Table } from '../trace/table';
import { rgbOf } from './colours';

/**
 * A `line` has round ends, so one of no length is a dot, and a `bar` has square ones. A `head` tapers from its width to a
 * point at its end.
 */
export const ShapeKind = { line: 0, dashed: 1, head: 2, bar: 3 } as const;

/** `colour` is 0xrrggbb. */
const shapeSchema = {
  kind: 'u8',
  x0: 'f64',
  y0: 'f64',
  x1: 'f64',
  y1: 'f64',
  width: 'f64',
  colour: 'i32',
  opacity: 'f64',
} as const;

export type ShapeTable = Table<typeof shapeSchema>;

export interface Stroke {
  colour: string;
  width: number;
  opacity?: number;
  dashed?: boolean;
}

export type Segment = [x0: number, y0: number, x1: number, y1: number];

const MARGIN = 40;

/** Collects what is drawn over the rows. It clips, since zoomed in, an end may lie billions of pixels away. */
export class Shapes {
  private readonly table = new GrowingTable(shapeSchema);

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {}

  /** Returns the part that is drawn. */
  line(segment: Segment, stroke: Stroke): Segment | null {
    return this.add(stroke.dashed ? ShapeKind.dashed : ShapeKind.line, segment, stroke);
  }

  bar(segment: Segment, stroke: Stroke): Segment | null {
    return this.add(ShapeKind.bar, segment, stroke);
  }

  dot(x: number, y: number, stroke: Stroke): void {
    this.add(ShapeKind.line, [x, y, x, y], stroke);
  }

  arrow([x0, y0, x1, y1]: Segment, stroke: Stroke, headLength: number): Segment | null {
    const back = Math.min(0.6, headLength / Math.hypot(x1 - x0, y1 - y0));
    const [x, y] = [x1 - (x1 - x0) * back, y1 - (y1 - y0) * back];
    this.add(ShapeKind.head, [x, y, x1, y1], { ...stroke, width: headLength * 0.7 });
    return this.line([x0, y0, x, y], stroke);
  }

  outline([left, top, right, bottom]: Segment, stroke: Stroke): void {
    for (const y of [top, bottom]) this.line([left, y, right, y], stroke);
    for (const x of [left, right]) this.line([x, top, x, bottom], stroke);
  }

  /** Over a rim in another colour, so that the lines show on any ground. */
  rimmed(segments: Segment[], stroke: Stroke, rim: string): void {
    for (const segment of segments) this.line(segment, { colour: rim, width: stroke.width + 2, opacity: 0.7 });
    for (const segment of segments) this.line(segment, stroke);
  }

  finish(): ShapeTable {
    return this.table.finish();
  }

  private add(kind: number, segment: Segment, { colour, width, opacity = 1 }: Stroke): Segment | null {
    const clipped = this.clip(segment);
    if (!clipped) return null;
    const shape = this.table.add();
    const { rows } = this.table;
    [rows.x0[shape], rows.y0[shape], rows.x1[shape], rows.y1[shape]] = clipped;
    rows.kind[shape] = kind;
    rows.width[shape] = width;
    rows.colour[shape] = rgbOf(colour);
    rows.opacity[shape] = opacity;
    return clipped;
  }

  private clip([x0, y0, x1, y1]: Segment): Segment | null {
    let [enter, leave] = [0, 1];
    const narrow = (from: number, to: number, size: number) => {
      const [low, high] = [(-MARGIN - from) / (to - from), (size + MARGIN - from) / (to - from)];
      enter = Math.max(enter, Math.min(low, high));
      leave = Math.min(leave, Math.max(low, high));
    };
    narrow(x0, x1, this.width);
    narrow(y0, y1, this.height);
    // An end on a row that is not shown is NaN, which fails this too.
    if (!(enter <= leave)) return null;
    return [x0 + (x1 - x0) * enter, y0 + (y1 - y0) * enter, x0 + (x1 - x0) * leave, y0 + (y1 - y0) * leave];
  }
}
