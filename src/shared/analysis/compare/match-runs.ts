import { type LocationIndex, NONE, type Ticks } from '../../trace/definitions';
import { boundariesOf, type Iterations } from '../iterations/iterations-layer';
import { hashPair } from '../iterations/sites';
import { Differences, POOLS } from './differences';
import { type Both, both } from './names';
import { OrderMatcher } from './order-matcher';
import type { Pairing } from './pairing';
import type { Stretch } from './pool';
import type { Run } from './run';
import { SLOT, START, type TokenStream } from './token-stream';

/** After calls without a partner, a stretch goes on until this many steps agree, since a few may do so by chance. */
const STEPS_TO_SETTLE = 8;
/** Operating systems hold up any process for this many seconds now and then. */
const JITTER = 100e-6;

export interface Matched {
  firstDivergence: Stretch | null;
  /** The largest real differences, largest first. */
  largest: Stretch[];
  /** By name: the calls that were passed over, of functions that both runs have. */
  passedCalls: Both<number>[];
  /** A's iterations at the same points of B's order of calls, so that the two count alike. */
  iterationsInB: Iterations;
  /** By row of their `boundaries`: 1 if the iteration that ends there has a paired step. */
  isPaired: Uint8Array;
}

/** Follows one run from pair to pair, and measures the stretch that ends at each. */
class Walker {
  from: Ticks = 0;
  to: Ticks = 0;
  /** In seconds, as recorded: correcting clocks must not make a difference. */
  length = 0;
  busy = 0;
  readonly tick: number;
  private raw = 0;
  private wait = 0;
  private endWait = 0;

  constructor(
    private readonly run: Run,
    private readonly stream: TokenStream,
  ) {
    this.tick = run.trace.seconds(1);
  }

  get time(): Ticks {
    return this.stream.time[this.stream.at & SLOT];
  }

  get isInMainPhase(): boolean {
    const { main } = this.run.phases;
    const middle = (this.from + this.to) / 2;
    return middle >= main.from && middle <= main.to;
  }

  open(location: LocationIndex): void {
    this.wait = this.run.waits.first[location];
    this.endWait = this.run.waits.first[location + 1];
    this.raw = this.stream.raw[0];
    this.to = this.time;
  }

  advance(): void {
    const { start, end } = this.run.waits;
    const raw = this.stream.raw[this.stream.at & SLOT];
    const from = this.to;
    const to = this.time;
    let waited = 0;
    for (; this.wait < this.endWait && start[this.wait] < to; this.wait++) {
      waited += Math.max(0, Math.min(end[this.wait], to) - Math.max(start[this.wait], from));
      if (end[this.wait] > to) break;
    }
    this.length = (raw - this.raw) * this.tick;
    this.busy = Math.max(0, raw - this.raw - waited) * this.tick;
    this.raw = raw;
    this.from = from;
    this.to = to;
  }
}

/** Only what both the whole lengths and those without waiting show. */
function excessOf(a: Walker, b: Walker): number {
  const whole = b.length - a.length;
  const busy = b.busy - a.busy;
  if (whole > 0) return Math.max(0, Math.min(whole, busy));
  return Math.min(0, Math.max(whole, busy));
}

function noiseFloor(runs: Both<Run>): number {
  const floors = runs.map(({ trace, iterations, phases: { main } }) => {
    const seconds = trace.seconds(main.to - main.from);
    return Math.max(trace.seconds(iterations.ticks) / 4 || seconds / 50, Math.min(JITTER, seconds / 1000));
  });
  return Math.min(floors[0], floors[1]);
}

/** Reads the steps of both runs once. */
export function matchRuns(runs: Both<Run>, pairing: Pairing): Matched {
  const matcher = new OrderMatcher([runs[0].trace, runs[1].trace], pairing);
  const walkers = both((side) => new Walker(runs[side], matcher.streams[side]));
  const [a, b] = walkers;
  let locations: Both<LocationIndex> = [NONE, NONE];
  const differences = new Differences(2.5 * Math.max(a.tick, b.tick), noiseFloor(runs), (excess, parting) => {
    const ranges = both((side) => ({ from: walkers[side].from, to: walkers[side].to }));
    return { locations, ranges, excess, parting };
  });

  const { iterations, trace } = runs[0];
  const iterationsInB = {
    ...iterations,
    boundaries: new Float64Array(iterations.boundaries.length),
    locationOfRank: new Int32Array(iterations.locationOfRank.length).fill(NONE),
  };
  const isPaired = new Uint8Array(iterations.boundaries.length);

  for (locations of pairing.locations) {
    if (!matcher.open(locations)) continue;
    a.open(locations[0]);
    b.open(locations[1]);
    const { rank } = trace.definitions.locations[locations[0]];
    const iterates = iterations.locationOfRank[rank] === locations[0];
    if (iterates) iterationsInB.locationOfRank[rank] = locations[1];
    const boundaries = iterates ? boundariesOf(iterations, rank) : new Float64Array();
    const paired = isPaired.subarray(iterations.first[rank]);
    walk(matcher, a, b, differences, boundaries, boundariesOf(iterationsInB, rank), paired);
  }
  const { first, largest } = differences.real();
  const passedCalls = pairing.names.map((_, name) => matcher.passedCalls(name));
  return { firstDivergence: first, largest, passedCalls, iterationsInB, isPaired };
}

function walk(
  matcher: OrderMatcher,
  a: Walker,
  b: Walker,
  differences: Differences,
  boundaries: Float64Array,
  boundariesInB: Float64Array,
  isPaired: Uint8Array,
): void {
  const stream = matcher.streams[0];
  let lastToken = START;
  let lastA = a.time;
  let lastB = b.time;
  let boundary = 0;
  let unsettled = 0;
  const inB = (time: Ticks) => lastB + Math.round(((time - lastA) * a.tick) / b.tick);
  while (matcher.next()) {
    const token = stream.token[stream.at & SLOT];
    for (; boundary < boundaries.length && boundaries[boundary] < a.time; boundary++)
      boundariesInB[boundary] = Math.min(b.time, inB(boundaries[boundary]));
    // A step at the very end of an iteration may well be the first of the next.
    if (boundary < boundaries.length && a.time < boundaries[boundary]) isPaired[boundary] = 1;
    lastA = a.time;
    lastB = b.time;

    if (matcher.hasPassed) unsettled = STEPS_TO_SETTLE;
    if (unsettled > 1 && !matcher.blocks[token]) {
      unsettled--;
      continue;
    }
    a.advance();
    b.advance();
    differences.add(
      hashPair(unsettled > 0 ? START : lastToken, token) % POOLS,
      Math.min(a.busy, b.busy),
      excessOf(a, b),
      a.from * a.tick + Math.min(a.length, b.length),
      a.isInMainPhase && b.isInMainPhase,
    );
    unsettled = 0;
    lastToken = token;
  }
  if (boundary < boundaries.length) boundariesInB.fill(lastB, boundary);
}
