import { TWO_32 } from './cursor';
import type { ClockOffset } from './local-definitions';

/** Adding and subtracting this rounds a double to a whole number with ties to even, as the reference library does. */
const ROUNDER = 1.5 * 2 ** 52;

/** No run is this long, and beyond it differences of times stop being exact. */
const LATEST_TICK = 2 ** 51;

export const isPlausible = (ticks: number): boolean => Math.abs(ticks) < LATEST_TICK;

/** Timestamps exceed 2^53, so they are subtracted in integer halves. */
export const elapsedSince = (baseHigh: number, baseLow: number, high: number, low: number): number =>
  (high - baseHigh) * TWO_32 + (low - baseLow);

export const corrected = (elapsed: number, shift: number, slope: number): number =>
  elapsed + shift + (slope * elapsed + ROUNDER - ROUNDER);

/** Turns a location's timestamps into ticks from the origin. */
export class LocalClock {
  /** Of the segment between two offsets that it has come to. */
  baseHigh = 0;
  baseLow = 0;
  length = Infinity;
  shift = 0;
  slope = 0;
  private segment = 0;

  constructor(
    private readonly offsets: ClockOffset[],
    private readonly origin: bigint,
  ) {
    this.enterSegment(0);
  }

  ticks(high: number, low: number): number {
    for (;;) {
      const elapsed = elapsedSince(this.baseHigh, this.baseLow, high, low);
      if (!(elapsed > this.length)) return corrected(elapsed, this.shift, this.slope);
      this.enterSegment(this.segment + 1);
    }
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
