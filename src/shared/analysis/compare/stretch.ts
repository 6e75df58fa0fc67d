import { type LocationIndex, NONE, type Ticks, type TimeRange } from '../../trace/definitions';
import type { Waits } from '../waits/waits';
import { type Both, both } from './names';
import type { Run } from './run';
import { SLOT, type TokenStream } from './token-stream';

/** The time from one pair of steps to a later one. */
export interface Stretch {
  locations: Both<LocationIndex>;
  ranges: Both<TimeRange>;
  /** The seconds that it took longer in B, as far as waiting does not explain them. */
  excess: number;
  /** When the runs diverge, in seconds on A's clock: where the shorter of the two ends. */
  divergesAt: number;
}

/** Noise makes it a coin toss which is less, and `Math.min` would mispredict its branch half of the time. */
const lesser = (a: number, b: number) => (a + b - Math.abs(a - b)) / 2;

/** One run's side of the current stretch. */
class StretchInRun {
  from: Ticks = Number.NaN;
  to: Ticks = Number.NaN;
  /** In seconds, as recorded: correcting clocks must not make a difference. */
  length = Number.NaN;
  busy = Number.NaN;
  isInMainPhase = false;
  readonly tick: number;
  private readonly waits: Waits;
  private readonly mainFrom: Ticks;
  private readonly mainTo: Ticks;
  private raw = Number.NaN;
  private wait = 0;
  private endWait = 0;

  constructor(
    { trace, waits, phases }: Run,
    private readonly stream: TokenStream,
    private readonly ownPatterns: Uint8Array,
  ) {
    this.tick = trace.seconds(1);
    this.waits = waits;
    this.mainFrom = phases.main.from;
    this.mainTo = phases.main.to;
  }

  open(location: LocationIndex): void {
    this.wait = this.waits.first[location];
    this.endWait = this.waits.first[location + 1];
    this.raw = this.stream.raw[0];
    this.to = this.stream.time[0];
  }

  skip(): void {
    const { stream } = this;
    this.raw = stream.raw[stream.at & SLOT];
    this.to = stream.time[stream.at & SLOT];
  }

  advance(): void {
    const { stream } = this;
    const { start, end, pattern } = this.waits;
    const raw = stream.raw[stream.at & SLOT];
    const from = this.to;
    const to = stream.time[stream.at & SLOT];
    let busy = raw - this.raw;
    this.length = busy * this.tick;
    for (; this.wait < this.endWait && start.get(this.wait) < to; this.wait++) {
      const waiting = Math.min(end.get(this.wait), to) - Math.max(start.get(this.wait), from);
      if (waiting > 0 && !this.ownPatterns[pattern.get(this.wait)]) busy = Math.max(0, busy - waiting);
      if (end.get(this.wait) > to) break;
    }
    this.busy = busy * this.tick;
    this.isInMainPhase = from + to >= 2 * this.mainFrom && from + to <= 2 * this.mainTo;
    this.raw = raw;
    this.from = from;
    this.to = to;
  }
}

/** Measures one stretch after another. Its figures are fields, since passing doubles to a function allocates. */
export class StretchMeter {
  /** The seconds of a tick. */
  readonly ticks: Both<number>;
  /** The seconds up to which a difference may be rounding. */
  readonly resolution: number;
  /** The shorter of the two lengths, in seconds without waiting. */
  seconds = Number.NaN;
  excess = Number.NaN;
  divergesAt = Number.NaN;
  isInMainPhase = false;
  private readonly a: StretchInRun;
  private readonly b: StretchInRun;
  locations: Both<LocationIndex> = [NONE, NONE];

  constructor(runs: Both<Run>, streams: Both<TokenStream>, ownPatterns: Uint8Array) {
    [this.a, this.b] = both((side) => new StretchInRun(runs[side], streams[side], ownPatterns));
    this.ticks = [this.a.tick, this.b.tick];
    this.resolution = 2.5 * Math.max(...this.ticks);
  }

  open(locations: Both<LocationIndex>): void {
    this.locations = locations;
    this.a.open(locations[0]);
    this.b.open(locations[1]);
  }

  /** The next stretch begins where the streams stand. */
  skip(): void {
    this.a.skip();
    this.b.skip();
  }

  /** The next stretch ends where the streams stand. */
  advance(): void {
    const { a, b } = this;
    a.advance();
    b.advance();
    // Only what shows both with and without the waiting counts.
    const whole = b.length - a.length;
    const busy = b.busy - a.busy;
    // A replay copies the lengths that the corrected clocks give.
    const isReplayed = Math.abs((b.to - b.from) * b.tick - (a.to - a.from) * a.tick) <= this.resolution;
    this.excess = isReplayed || whole * busy <= 0 ? 0 : Math.abs(whole) < Math.abs(busy) ? whole : busy;
    this.seconds = lesser(a.busy, b.busy);
    this.divergesAt = a.from * a.tick + lesser(a.length, b.length);
    this.isInMainPhase = a.isInMainPhase && b.isInMainPhase;
  }

  copy(): Stretch {
    const { a, b, locations, excess, divergesAt } = this;
    return {
      locations,
      ranges: [
        { from: a.from, to: a.to },
        { from: b.from, to: b.to },
      ],
      excess,
      divergesAt,
    };
  }
}
