import { TWO_32 } from './cursor';
import type { ClockOffset } from './local-definitions';

/** Adding and subtracting this rounds a double to a whole number with ties to even, as the reference library does. */
const ROUNDER = 1.5 * 2 ** 52;

/** No run is this long, and beyond it differences of times stop being exact. */
const LATEST_TICK = 2 ** 51;

export const isPlausible = (ticks: number): boolean => Math.abs(ticks) < LATEST_TICK;

/** Turns a location's timestamps into ticks from the origin. They exceed 2^53, so it subtracts in integer halves. */
export class LocalClock {
  private segment = 0;
  private baseHigh = 0;
  private baseLow = 0;
  private length = Infinity;
  private shift = 0;
  private slope = 0;

  constructor(
    private readonly offsets: ClockOffset[],
    private readonly origin: bigint,
  ) {
    this.enterSegment(0);
  }

  ticks(high: number, low: number): number {
    while (this.elapsed(high, low) > this.length) this.enterSegment(this.segment + 1);
    return this.ticksInSegment(high, low);
  }

  /** Not plausible for a time beyond the stretch between two offsets in which the last `ticks` lay. */
  ticksInSegment(high: number, low: number): number {
    const elapsed = this.elapsed(high, low);
    return elapsed > this.length ? LATEST_TICK : elapsed + this.shift + (this.slope * elapsed + ROUNDER - ROUNDER);
  }

  private elapsed(high: number, low: number): number {
    return (high - this.baseHigh) * TWO_32 + (low - this.baseLow);
  }

  /** The first and the last segment extend beyond their points. */
  private enterSegment(segment: number): void {
    const { offsets, origin } = this;
    const start = offsets[segment] ?? { time: origin, offset: 0n };
    this.segment = segment;
    this.baseHigh = Number(start.time >> 32n);
    this.baseLow = Number(start.time & 0xffffffffn);
    this.shift = Number(start.time + start.offset - origin);
    if (offsets.length === 0) return;
    const end = offsets[segment + 1];
    this.slope = Number(end.offset - start.offset) / Number(end.time - start.time);
    this.length = segment + 2 < offsets.length ? Number(end.time - start.time) : Infinity;
  }
}
