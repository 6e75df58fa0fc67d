import type { TraceEvent } from './event';
import { ROW_WORDS } from './event-rows';

/** In microseconds. A trace that counts from its own start has further events within an hour. */
const HOUR = 3600e6;
/** No call lasts this long, so a clock that reads more counts from 1970. */
const YEAR = 8760 * HOUR;

/** Turns one file's microseconds into nanoseconds from near its first event, which a double holds exactly. */
export class FileClock {
  /** In microseconds. */
  origin = Number.NaN;
  /** The earliest time above 0 among the file's first events. */
  private earliest = Infinity;

  /** Looks at the rows of events before they are read, until some have a time. */
  lookAhead(rows: Float64Array): void {
    if (this.earliest < Infinity) return;
    for (let row = 0; row < rows.length; row += ROW_WORDS >> 1)
      if (rows[row] > 0 && rows[row] < this.earliest) this.earliest = rows[row];
  }

  /**
   * Profilers write 0 where they lost the time, and some then subtract the run's start. `lasts` is for a beginning,
   * which may well reach into the run.
   */
  lacksTime({ time, duration }: TraceEvent, lasts: boolean): boolean {
    const gap = this.earliest - time.whole;
    if (!(time.whole <= 0 && gap > HOUR && gap < Infinity)) return false;
    return gap > YEAR || !(lasts || duration.whole > gap / 2);
  }

  startOf({ time }: TraceEvent): number {
    if (Number.isNaN(this.origin) && Math.abs(time.whole) < 2 ** 53) this.origin = time.whole;
    return (time.whole - this.origin) * 1000 + Math.round(time.fraction * 1000);
  }

  /** Rounds the sum, so that a slice still ends where the next begins. */
  endOf({ time, duration }: TraceEvent): number {
    return (time.whole - this.origin + duration.whole) * 1000 + Math.round((time.fraction + duration.fraction) * 1000);
  }
}
