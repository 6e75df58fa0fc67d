import { NONE } from '../../trace/definitions';
import { allocateTable, type Table } from '../../trace/table';

/** A cost in ticks for each kind of thing, as a straight line over its bytes. `samples` is how many it rests on. */
export type Lines = Table<{ fixed: 'f64'; perByte: 'f64'; samples: 'f64' }>;

export function costOn(lines: Lines, kind: number, bytes: number): number {
  return kind === NONE ? 0 : lines.fixed[kind] + lines.perByte[kind] * bytes;
}

/** Least squares for many lines at once, none of which may fall or start below zero. */
export class LineFitter {
  readonly lines: Lines;
  private readonly sums;
  private readonly least: Float64Array;

  constructor(kinds: number) {
    this.lines = allocateTable({ fixed: 'f64', perByte: 'f64', samples: 'f64' }, kinds);
    this.sums = allocateTable({ n: 'f64', x: 'f64', y: 'f64', xx: 'f64', xy: 'f64' }, kinds);
    this.least = new Float64Array(kinds).fill(Infinity);
  }

  /** Before any fit, a line lies level at the least of these bounds, or at zero if none of them is tight. */
  bound(kind: number, cost: number, isTight: boolean): void {
    if (kind === NONE) return;
    this.least[kind] = Math.min(this.least[kind], cost);
    if (isTight || this.lines.fixed[kind] > 0) this.lines.fixed[kind] = Math.max(0, this.least[kind]);
  }

  add(kind: number, bytes: number, cost: number): void {
    if (kind === NONE) return;
    const { n, x, y, xx, xy } = this.sums;
    n[kind]++;
    x[kind] += bytes;
    y[kind] += cost;
    xx[kind] += bytes * bytes;
    xy[kind] += bytes * cost;
  }

  /** Moves the lines to what was added since the last fit. */
  fit(): void {
    const { n, x, y, xx, xy } = this.sums;
    const { fixed, perByte, samples } = this.lines;
    samples.set(n);
    for (let kind = 0; kind < n.length; kind++) {
      if (n[kind] === 0) continue;
      const spread = xx[kind] - (x[kind] * x[kind]) / n[kind];
      const slope = spread > 1e-6 * xx[kind] ? (xy[kind] - (x[kind] * y[kind]) / n[kind]) / spread : 0;
      perByte[kind] = slope > 0 ? Math.max(0, Math.min(slope, y[kind] / x[kind])) : 0;
      fixed[kind] = Math.max(0, (y[kind] - perByte[kind] * x[kind]) / n[kind]);
    }
    for (const column of [n, x, y, xx, xy]) column.fill(0);
  }
}
