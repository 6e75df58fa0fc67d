import type { Wire } from '../bytes/wire';

export const REAL_TIME = 1;
export const BOOT_TIME = 6;
const isOfSequence = (id: number) => id >= 64 && id < 128;

/** A clock's reading, in halves, at a known time of the trace. */
class Clock {
  // These begin as NaN so that V8 stores them as doubles, whatever they come to hold.
  high = Number.NaN;
  low = Number.NaN;
  ticks = Number.NaN;
  nanoseconds = 1;
  isIncremental = false;

  constructor(high: number, low: number) {
    this.ticks = 0;
    this.set(high, low);
  }

  set(high: number, low: number): void {
    this.high = high;
    this.low = low >>> 0;
  }

  ticksAt(high: number, low: number): number {
    return this.ticks + ((high - this.high) * 2 ** 32 + ((low >>> 0) - this.low)) * this.nanoseconds;
  }
}

export type ClockTable = Map<number, Clock>;

/** Brings the readings of all clocks to nanoseconds from the first. `own` holds the clocks of one sequence. */
export class Clocks {
  private readonly shared: ClockTable = new Map();
  /** Of the last reading. NaN for a sequence's clock that no snapshot has defined. */
  time = Number.NaN;
  private recent: Clock | null = null;
  private recentOwn: ClockTable | null = null;
  private recentId = 0;

  read(own: ClockTable, id: number, high: number, low: number): void {
    const clock = this.recentId === id && this.recentOwn === own ? this.recent : this.find(own, id, high, low);
    if (clock === null) this.time = Number.NaN;
    else if (!clock.isIncremental) this.time = clock.ticksAt(high, low);
    else {
      clock.ticks += (high * 2 ** 32 + (low >>> 0)) * clock.nanoseconds;
      this.time = clock.ticks;
    }
  }

  /** What a clock read at the time 0 of the file, in nanoseconds. Null if the file does not say. */
  originOn(id: number): bigint | null {
    const clock = this.shared.get(id);
    if (!clock || !Number.isFinite(clock.ticks)) return null;
    return (
      ((BigInt(clock.high) << 32n) + BigInt(clock.low)) * BigInt(clock.nanoseconds) - BigInt(Math.round(clock.ticks))
    );
  }

  /** Reads a ClockSnapshot: the readings of several clocks at one moment. */
  readSnapshot(wire: Wire, end: number, own: ClockTable): void {
    const readings: ClockTable = new Map();
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field !== 1) continue;
      const clock = new Clock(0, 0);
      for (let to = wire.open(), inner = wire.next(to); inner; inner = wire.next(to)) {
        if (inner === 1) readings.set(wire.low, clock);
        else if (inner === 2) clock.set(wire.high, wire.low);
        else if (inner === 3) clock.isIncremental = wire.low !== 0;
        else if (inner === 4) clock.nanoseconds = Math.max(1, wire.low);
      }
    }
    const anchor = [BOOT_TIME, ...readings.keys()].find((id) => readings.has(id) && this.shared.has(id));
    const [known, reading] = anchor === undefined ? [] : [this.shared.get(anchor), readings.get(anchor)];
    const ticks = known && reading ? known.ticksAt(reading.high, reading.low) : 0;
    for (const [id, clock] of readings) (isOfSequence(id) ? own : this.shared).set(id, Object.assign(clock, { ticks }));
    this.recentOwn = null;
  }

  private find(own: ClockTable, id: number, high: number, low: number): Clock | null {
    let clock = (isOfSequence(id) ? own : this.shared).get(id);
    if (!clock) {
      if (isOfSequence(id)) return null;
      // Without a snapshot, nothing says that it differs from the others.
      clock = this.shared.get(BOOT_TIME) ?? new Clock(high, low);
      this.shared.set(id, clock).set(BOOT_TIME, clock);
    }
    this.recent = clock;
    this.recentOwn = own;
    this.recentId = id;
    return clock;
  }
}
