import type { Wire } from './wire';

export const BOOT_TIME = 6;
const isOfSequence = (id: number) => id >= 64 && id < 128;

/** A clock's reading, in halves, at a known time of the trace. */
interface Clock {
  high: number;
  low: number;
  ticks: number;
  nanoseconds: number;
  isIncremental: boolean;
}

export type ClockTable = Map<number, Clock>;

const ticksOf = (clock: Clock, high: number, low: number) =>
  clock.ticks + ((high - clock.high) * 2 ** 32 + ((low >>> 0) - (clock.low >>> 0))) * clock.nanoseconds;

/** Brings the readings of all clocks to nanoseconds from the first. `own` holds the clocks of one sequence. */
export class Clocks {
  private readonly shared: ClockTable = new Map();
  private recent: { own: ClockTable; id: number; clock: Clock } | null = null;

  /** NaN for a sequence's clock that no snapshot has defined. */
  timeOf(own: ClockTable, id: number, high: number, low: number): number {
    const { recent } = this;
    const clock =
      recent !== null && recent.id === id && recent.own === own ? recent.clock : this.find(own, id, high, low);
    if (clock === null) return Number.NaN;
    if (!clock.isIncremental) return ticksOf(clock, high, low);
    clock.ticks += (high * 2 ** 32 + (low >>> 0)) * clock.nanoseconds;
    return clock.ticks;
  }

  /** Reads a ClockSnapshot: the readings of several clocks at one moment. */
  readSnapshot(wire: Wire, end: number, own: ClockTable): void {
    const readings: ClockTable = new Map();
    for (let field = wire.next(end); field; field = wire.next(end)) {
      if (field !== 1) continue;
      const clock = { high: 0, low: 0, ticks: 0, nanoseconds: 1, isIncremental: false };
      for (let to = wire.open(), inner = wire.next(to); inner; inner = wire.next(to)) {
        if (inner === 1) readings.set(wire.low, clock);
        else if (inner === 2) [clock.high, clock.low] = [wire.high, wire.low];
        else if (inner === 3) clock.isIncremental = wire.low !== 0;
        else if (inner === 4) clock.nanoseconds = Math.max(1, wire.low);
      }
    }
    const anchor = [BOOT_TIME, ...readings.keys()].find((id) => readings.has(id) && this.shared.has(id));
    const [known, reading] = anchor === undefined ? [] : [this.shared.get(anchor), readings.get(anchor)];
    const ticks = known && reading ? ticksOf(known, reading.high, reading.low) : 0;
    for (const [id, clock] of readings) (isOfSequence(id) ? own : this.shared).set(id, Object.assign(clock, { ticks }));
    this.recent = null;
  }

  private find(own: ClockTable, id: number, high: number, low: number): Clock | null {
    let clock = (isOfSequence(id) ? own : this.shared).get(id);
    if (!clock) {
      if (isOfSequence(id)) return null;
      // Without a snapshot, nothing says that it differs from the others.
      clock = this.shared.get(BOOT_TIME) ?? { high, low, ticks: 0, nanoseconds: 1, isIncremental: false };
      this.shared.set(id, clock).set(BOOT_TIME, clock);
    }
    this.recent = { own, id, clock };
    return clock;
  }
}
