import { NONE } from '../../trace/definitions';
import { allocateTable } from '../../trace/table';
import { locationOfRow } from '../matching/rows';
import { Pattern, type WaitIndex, type Waits } from '../waits/waits';
import type { Intervals } from './intervals';
import { type Excesses, excessSchema, pieceSize, type Slab } from './slab';

export const UNITS_PER_SLAB = 32;

/**
 * One thread's part in filling slabs. Comparing needs no causal order, so it goes a location at a time, which keeps
 * few pages of steps in use however many ranks there are.
 */
export class SlabFiller {
  private round = NONE;
  /** What is left of this thread's piece of `excesses`. */
  private nextExcess = 0;
  private endOfPiece = 0;
  /** For excesses that find no room. */
  private readonly spare: Excesses;

  constructor(
    private readonly slab: Slab,
    private readonly waits: Waits,
    private readonly intervals: Intervals,
  ) {
    this.spare = allocateTable(excessSchema, intervals.excess.paths.length);
  }

  /** Compares one of `UNITS_PER_SLAB` equal shares of the slab's waits. */
  readonly fill = (unit: number, round: number): void => {
    const { slab } = this;
    const { from, first } = slab;
    if (round !== this.round) {
      this.round = round;
      this.nextExcess = this.endOfPiece = 0;
      this.intervals.busy.pages.startOver();
    }
    const rowAt = (share: number) => ((first[from.length] * share) / UNITS_PER_SLAB) | 0;
    for (let row = rowAt(unit), end = rowAt(unit + 1), location = locationOfRow(slab, row); row < end; row++) {
      while (row >= first[location + 1]) location++;
      this.compare(location, from[location] + row - first[location], row);
    }
  };

  /** The excesses of a wait that found no room, valid until the next call. */
  compareAgain(row: number): Excesses {
    const wait = this.slab.compared.wait[row];
    this.intervals.compare(locationOfRow(this.waits, wait), wait);
    this.spare.length = this.keepExcesses(this.spare, 0, row);
    return this.spare;
  }

  private compare(location: number, wait: WaitIndex, row: number): void {
    const { intervals } = this;
    const { compared, excesses } = this.slab;
    compared.wait[row] = wait;
    if (this.waits.pattern.get(wait) === Pattern.waitAtFinalize) {
      compared.firstWait[row] = compared.endWait[row] = compared.firstExcess[row] = compared.endExcess[row] = 0;
      compared.delay[row] = 0;
      return;
    }
    intervals.compare(location, wait);
    compared.firstWait[row] = intervals.firstWait;
    compared.endWait[row] = intervals.endWait;
    if (this.nextExcess + intervals.excess.count <= this.endOfPiece || this.takePiece()) {
      compared.firstExcess[row] = this.nextExcess;
      compared.endExcess[row] = this.nextExcess = this.keepExcesses(excesses, this.nextExcess, row);
    } else {
      compared.firstExcess[row] = NONE;
      this.keepExcesses(this.spare, 0, row);
    }
  }

  private takePiece(): boolean {
    const { excesses, piecesTaken } = this.slab;
    const size = pieceSize(this.intervals.excess.paths.length);
    const end = (Atomics.add(piecesTaken, 0, 1) + 1) * size;
    if (end > excesses.length) return false;
    this.nextExcess = (end - size) | 0;
    this.endOfPiece = end | 0;
    return true;
  }

  /** Writes the positive differences from `kept` on, and their sum to a row of `compared`. Returns where they end. */
  private keepExcesses({ path: keptPaths, ticks: keptTicks }: Excesses, kept: number, row: number): number {
    const { count, paths, ticks } = this.intervals.excess;
    let sum = 0;
    for (let index = 0; index < count; index++) {
      // Half of all differences are positive, at random, so arithmetic is much quicker here than a branch.
      const difference = ticks[paths[index]];
      keptPaths[kept] = paths[index];
      keptTicks[kept] = difference;
      kept += +(difference > 0);
      sum += (difference + Math.abs(difference)) / 2;
    }
    this.slab.compared.delay[row] = sum;
    return kept;
  }
}
