import type { TraceEvent } from './event';

/** Turns one file's microseconds into nanoseconds from its first event, which a double holds exactly. */
export class FileClock {
  /** In microseconds. */
  origin = Number.NaN;

  startOf({ time }: TraceEvent): number {
    if (Number.isNaN(this.origin) && Math.abs(time.whole) < 2 ** 53) this.origin = time.whole;
    return (time.whole - this.origin) * 1000 + Math.round(time.fraction * 1000);
  }

  /** Rounds the sum, so that a slice still ends where the next begins. */
  endOf({ time, duration }: TraceEvent): number {
    return (time.whole - this.origin + duration.whole) * 1000 + Math.round((time.fraction + duration.fraction) * 1000);
  }
}
