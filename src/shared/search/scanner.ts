import type { Waits } from '../analysis/waits/waits';
import type { PageSpan } from '../index/block';
import { edgeOfCall } from '../index/find-call';
import type { Trace } from '../index/trace';
import { type PathIndex, ROOT } from '../trace/call-tree';
import { correctedTime } from '../trace/clock-map';
import { type LocationIndex, NONE, type Ticks } from '../trace/definitions';
import { allocateSteps } from '../trace/steps';
import { type Criteria, isWithin } from './criteria';

/** Calls come as they end, so after those inside them. `start` and `end` are on the trace's clock. */
export type Visitor = (path: PathIndex, start: Ticks, end: Ticks, recordedTicks: number) => void;

/** The calls that begin in some pages, or all that are open in them at any time. */
export type Reach = 'begun' | 'open';

const steps = allocateSteps();

/** Finds the calls that meet a search, and reads only the pages whose statistics allow for one. */
export class Scanner {
  /** A task that is suspended runs in parts. Conditions on length judge each part; otherwise it is one call. */
  readonly judgesParts: boolean;
  private readonly raw: Trace;
  /** By path, which is never open twice at once. NaN if the enter lies in a page that was not read. */
  private readonly entered: Float64Array;
  private readonly resumed: Uint8Array;
  private waited = { location: NONE, before: new Float64Array(0) };

  constructor(
    readonly trace: Trace,
    readonly criteria: Criteria,
    private readonly waits: Waits | null,
  ) {
    this.judgesParts = criteria.duration !== null || criteria.waiting !== null;
    this.raw = trace.withClock(null);
    this.entered = new Float64Array(trace.callTree.length);
    this.resumed = new Uint8Array(trace.callTree.length);
  }

  scan(location: LocationIndex, span: PageSpan, reach: Reach, visit: Visitor): void {
    const { raw, entered, resumed, criteria } = this;
    const { parent, depth } = raw.callTree;
    const { pages, paths: merged } = raw.blockOf(location);
    const { paths, duration } = criteria;
    const [shortest, longest] = [duration?.least ?? 0, duration?.most ?? Infinity];
    /** The calls down to this depth have been open since before the span. */
    let inherited = Infinity;
    let passed = span.first;
    let lastRead = NONE - 1;

    const arriveAt = (page: number) => {
      for (; passed < page; passed++) inherited = Math.min(inherited, pages.leastDepth[passed]);
      if (page !== lastRead + 1)
        for (let path = merged[pages.path[page]]; path > ROOT; path = parent[path]) entered[path] = Number.NaN;
    };
    const findEnter = (path: PathIndex, page: number) => {
      if (reach === 'begun' && depth[path] <= inherited) return false;
      const { time, partial } = edgeOfCall(raw, location, { page, row: 0 }, depth[path], -1);
      entered[path] = time;
      resumed[path] = Number(partial);
      return true;
    };
    const judge = (path: PathIndex, left: Ticks) => {
      const ticks = left - entered[path];
      if (ticks < shortest || ticks > longest || (resumed[path] && reach === 'begun' && !this.judgesParts)) return;
      const start = correctedTime(this.trace.clock, location, entered[path]);
      const end = correctedTime(this.trace.clock, location, left);
      if (!isWithin(start, criteria.start)) return;
      if (!criteria.waiting || isWithin(this.waitingIn(location, start, end), criteria.waiting))
        visit(path, start, end, ticks);
    };

    for (const page of this.promisingPages(location, span)) {
      arriveAt(page);
      const { length, time, path, partial } = raw.readSteps(location, page, steps);
      for (let row = 1; row < length; row++) {
        const from = path[row - 1];
        const to = path[row];
        if (to > from) {
          entered[to] = time[row];
          resumed[to] = partial[row];
        } else if (paths[from] && (!Number.isNaN(entered[from]) || findEnter(from, page))) judge(from, time[row]);
      }
      lastRead = page;
    }

    const page = span.end;
    if (page <= span.first || page === raw.pagesOf(location, 'steps').end) return;
    arriveAt(page);
    for (let path = merged[pages.path[page]]; path > ROOT; path = parent[path]) {
      if (paths[path] && (!Number.isNaN(entered[path]) || findEnter(path, page)))
        judge(path, edgeOfCall(raw, location, { page, row: 0 }, depth[path], 1).time);
    }
  }

  /** The ticks that a location waited between two times. */
  waitingIn(location: LocationIndex, from: Ticks, to: Ticks): number {
    if (!this.waits) throw new Error('A search for waiting needs the waits.');
    const { first, start, end } = this.waits;
    const [low, high] = [first[location], first[location + 1]];
    const inside = end.firstAbove(from, low, high);
    const after = start.firstAtLeast(to, inside, high);
    if (after === inside) return 0;
    if (this.waited.location !== location) {
      const before = new Float64Array(high - low + 1);
      for (let wait = low; wait < high; wait++)
        before[wait - low + 1] = before[wait - low] + end.get(wait) - start.get(wait);
      this.waited = { location, before };
    }
    const { before } = this.waited;
    const outside = Math.max(0, from - start.get(inside)) + Math.max(0, end.get(after - 1) - to);
    return before[after - low] - before[inside - low] - outside;
  }

  /** The pages of a span in which a call that meets the search may end. */
  private *promisingPages(location: LocationIndex, span: PageSpan): Generator<number> {
    const { raw } = this;
    const { stepPages } = raw.blockOf(location).pages;
    const runs = raw.pagesOf(location, 'statistics');
    let first = raw.pagesOf(location, 'steps').first;
    for (let run = runs.first; run < runs.end && first < span.end; first += stepPages[run++]) {
      const [from, end] = [Math.max(first, span.first), Math.min(first + stepPages[run], span.end)];
      if (from < end && this.isPromising(location, run)) for (let page = from; page < end; page++) yield page;
    }
  }

  private isPromising(location: LocationIndex, run: number): boolean {
    const { paths, duration, waiting } = this.criteria;
    // A call lasts at least as long as it waits, though only on the same clock.
    const least = Math.max(duration?.least ?? 0, this.trace.clock ? 0 : (waiting?.least ?? 0));
    const most = duration?.most ?? Infinity;
    const { length, path, shortest, longest } = this.raw.readStatistics(location, run);
    for (let row = 0; row < length; row++)
      if (paths[path[row]] && longest[row] >= least && shortest[row] <= most) return true;
    return false;
  }
}
