import type { Trace } from '../../index/trace';
import { correctTimes } from '../../trace/clock-map';
import { type LocationIndex, NONE } from '../../trace/definitions';
import { allocateSteps, STEPS_PER_PAGE } from '../../trace/steps';

/** Every location begins and ends with one of these. Entering a name is an even token, and leaving it the next. */
export const START = 0;
export const END = 1;
export const tokenOfName = (name: number) => 2 + 2 * name;

/** How far ahead a partner is looked for, in steps. */
const WINDOW = 1 << 17;
/** Position `p` is in slot `p & SLOT`. */
export const SLOT = WINDOW - 1;

/** One location's steps into and out of the functions that both runs have, through a window of fixed size. */
export class TokenStream {
  readonly token = new Int32Array(WINDOW);
  /** The path that a step leads to. */
  readonly path = new Int32Array(WINDOW);
  readonly raw = new Float64Array(WINDOW);
  /** On the trace's clock. */
  readonly time: Float64Array;
  /** The current position. What lies before it may be gone. */
  at = 0;
  /** The first position that has not been read. */
  end = 0;

  /** By slot: the position itself, if steps of other functions came just before it. */
  private readonly afterOthers = new Int32Array(WINDOW);
  private readonly rawTrace: Trace;
  private readonly steps = allocateSteps();
  private readonly corrected: Float64Array;
  private location = NONE;
  private page = 0;
  private endPage = 0;

  /** `tokenOfPath` gives the token that enters a path, or NONE for one that is passed over. */
  constructor(
    private readonly trace: Trace,
    private readonly tokenOfPath: Int32Array,
  ) {
    this.rawTrace = trace.withClock(null);
    this.time = trace.clock ? new Float64Array(WINDOW) : this.raw;
    this.corrected = trace.clock ? new Float64Array(STEPS_PER_PAGE + 1) : this.steps.time;
  }

  /** Whether END is in the window. */
  get isRead(): boolean {
    return this.page === this.endPage;
  }

  /** Whether the stream left steps out between the current position and the one before. It may err towards yes. */
  get followsOtherSteps(): boolean {
    return this.afterOthers[this.at & SLOT] === this.at;
  }

  open(location: LocationIndex): void {
    ({ first: this.page, end: this.endPage } = this.rawTrace.pagesOf(location, 'steps'));
    this.location = location;
    this.at = this.end = 0;
  }

  /** Reads up to a position, unless that lies beyond the window or the location's end. */
  has(position: number): boolean {
    while (position >= this.end) {
      if (this.isRead || this.end - this.at + STEPS_PER_PAGE + 2 > WINDOW) return false;
      this.readPage();
    }
    return true;
  }

  private readPage(): void {
    const { corrected } = this;
    const { length, time } = this.rawTrace.readSteps(this.location, this.page++, this.steps);
    if (this.trace.clock) {
      corrected.set(time.subarray(0, length));
      correctTimes(this.trace.clock, this.location, corrected, 0, length);
    }
    if (this.end === 0) this.add(START, 0);
    this.addSteps(length);
    if (this.isRead) this.add(END, length - 1);
  }

  /** The innermost loop of a comparison: `add` is spelled out so that its arrays stay in registers. */
  private addSteps(length: number): void {
    const { tokenOfPath, corrected, token, path, raw, time, afterOthers } = this;
    const { time: rawTimes, path: paths } = this.steps;
    let { end } = this;
    for (let row = 1, before = paths[0]; row < length; row++) {
      const now = paths[row];
      const entering = tokenOfPath[Math.max(now, before)];
      const slot = end & SLOT;
      if (entering === NONE) afterOthers[slot] = end;
      else {
        token[slot] = now > before ? entering : entering + 1;
        path[slot] = now;
        raw[slot] = rawTimes[row];
        time[slot] = corrected[row];
        end++;
      }
      before = now;
    }
    this.end = end;
  }

  private add(token: number, row: number): void {
    const slot = this.end++ & SLOT;
    this.token[slot] = token;
    this.path[slot] = this.steps.path[row];
    this.raw[slot] = this.steps.time[row];
    this.time[slot] = this.corrected[row];
  }
}
