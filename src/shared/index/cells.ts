import { firstAbove, firstAtLeast } from '../base/sorted';
import type { Region, RegionIndex } from '../trace/definitions';
import { isRuntime } from '../trace/regions';
import type { Steps } from '../trace/steps';

/**
 * A summary cell covers 2^level ticks of one location: cell c starts at c × 2^level. It is two words, one for the
 * program's work and one for parallel runtimes, so that neither can hide the other:
 *
 *     bits 8–31  the region that took most of that kind's time
 *     bits 0–7   the share of the cell that all regions of the kind took, in 255ths; at least 1 if there was any
 */
export const WORDS_PER_CELL = 2;
export const BYTES_PER_CELL = WORDS_PER_CELL * 4;
export const WORK = 0;
export const RUNTIME = 1;
export const FULL_SHARE = 255;

export const regionOfWord = (word: number): RegionIndex => word >>> 8;
export const shareOfWord = (word: number): number => word & FULL_SHARE;
const wordOf = (region: RegionIndex, share: number): number => (region << 8) | ((share * FULL_SHARE + 0.5) | 0 || 1);

/** Fills cells from steps, or from finer cells. */
export class CellWriter {
  private readonly kinds: Uint8Array;
  private readonly weights: Float64Array;
  /** The regions with a weight in the current cell. */
  private readonly touched: Int32Array;
  private touchedCount = 0;
  private row: Uint32Array = new Uint32Array(0);
  private cell = 0;
  private origin = 0;
  private width = 1;

  constructor(regions: Region[]) {
    this.kinds = Uint8Array.from(regions, (region) => (isRuntime(region) ? RUNTIME : WORK));
    this.weights = new Float64Array(regions.length);
    this.touched = new Int32Array(regions.length);
  }

  /** Starts a zeroed row of cells, to be filled by `addSteps` in time order and closed by `endRow`. */
  beginRow(row: Uint32Array, level: number, firstCell: number): void {
    this.row = row;
    this.width = 2 ** level;
    this.origin = firstCell * this.width;
    this.cell = 0;
  }

  addSteps({ length, time, path }: Steps, regionOfPath: Int32Array): void {
    const { row, origin, width } = this;
    const rowEnd = origin + (row.length / WORDS_PER_CELL) * width;
    const first = firstAbove(time, origin, 1, length);
    const end = Math.min(length, firstAtLeast(time, rowEnd, first, length) + 1);
    for (let step = first; step < end; step = this.addWithinCell(time, path, regionOfPath, step + 1, end)) {
      // biome-ignore-start lint/complexity/useMathMinMax: early times would be small integers, and later ones cost a recompilation
      const from = time[step - 1] < origin ? origin : time[step - 1];
      const to = time[step] > rowEnd ? rowEnd : time[step];
      // biome-ignore-end lint/complexity/useMathMinMax: see above
      const region = regionOfPath[path[step - 1]];
      if (to > from && region >= 0) this.add(region, to - this.crossCells(region, from, to));
    }
  }

  endRow(): void {
    this.closeCell(this.row, this.cell, this.width);
  }

  /** Fills `row`, which starts at `firstCell`, from a row that is `levels` finer and starts at `firstFineCell`. */
  coarsen(fine: Uint32Array, firstFineCell: number, levels: number, row: Uint32Array, firstCell: number): void {
    const factor = 2 ** levels;
    for (let cell = 0; cell < row.length / WORDS_PER_CELL; cell++) {
      const from = (firstCell + cell) * factor - firstFineCell;
      const end = Math.min((from + factor) * WORDS_PER_CELL, fine.length);
      for (let at = Math.max(from, 0) * WORDS_PER_CELL; at < end; at++) {
        if (fine[at] !== 0) this.add(regionOfWord(fine[at]), shareOfWord(fine[at]));
      }
      this.closeCell(row, cell, factor * FULL_SHARE);
    }
  }

  /** Adds steps until one ends beyond the current cell, and returns that. A loop without calls runs much faster. */
  private addWithinCell(time: Float64Array, path: Int32Array, regionOfPath: Int32Array, step: number, end: number) {
    const { weights, touched } = this;
    const cellEnd = this.origin + (this.cell + 1) * this.width;
    let count = this.touchedCount;
    for (let from = time[step - 1]; step < end; step++) {
      const to = time[step];
      if (to > cellEnd) break;
      const region = regionOfPath[path[step - 1]];
      if (to > from && region >= 0) {
        const before = weights[region];
        if (before === 0) touched[count++] = region;
        weights[region] = before + (to - from);
      }
      from = to;
    }
    this.touchedCount = count;
    return step;
  }

  /** Writes all of [from, to) that lies before its last cell, moves there, and returns where the rest begins. */
  private crossCells(region: RegionIndex, from: number, to: number): number {
    const { row, origin, width } = this;
    const first = ((from - origin) / width) | 0;
    const last = (Math.ceil((to - origin) / width) - 1) | 0;
    if (first > this.cell) this.closeCell(row, this.cell, width);
    this.cell = last;
    if (first === last) return from;
    this.add(region, origin + (first + 1) * width - from);
    this.closeCell(row, first, width);
    const kind = this.kinds[region];
    for (let cell = first + 1; cell < last; cell++) row[cell * WORDS_PER_CELL + kind] = (region << 8) | FULL_SHARE;
    return origin + last * width;
  }

  private add(region: RegionIndex, weight: number): void {
    if (this.weights[region] === 0) this.touched[this.touchedCount++] = region;
    this.weights[region] += weight;
  }

  private closeCell(row: Uint32Array, cell: number, fullWeight: number): void {
    const { weights, touched, kinds, touchedCount } = this;
    let work = 0;
    let mostWork = 0;
    let workRegion = 0;
    let runtime = 0;
    let mostRuntime = 0;
    let runtimeRegion = 0;
    for (let at = 0; at < touchedCount; at++) {
      const region = touched[at];
      const weight = weights[region];
      weights[region] = 0;
      if (kinds[region] === WORK) {
        work += weight;
        if (weight > mostWork) workRegion = region;
        if (weight > mostWork) mostWork = weight;
      } else {
        runtime += weight;
        if (weight > mostRuntime) runtimeRegion = region;
        if (weight > mostRuntime) mostRuntime = weight;
      }
    }
    if (work > 0) row[cell * WORDS_PER_CELL + WORK] = wordOf(workRegion, work / fullWeight);
    if (runtime > 0) row[cell * WORDS_PER_CELL + RUNTIME] = wordOf(runtimeRegion, runtime / fullWeight);
    this.touchedCount = 0;
  }
}
