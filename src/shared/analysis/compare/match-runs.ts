import { ROOT } from '../../trace/call-tree';
import { NONE } from '../../trace/definitions';
import { DoubleColumn } from '../../trace/paged-column';
import { boundariesOf, type Iterations } from '../iterations/iterations-layer';
import { hashPair } from '../iterations/numbering';
import { Differences, POOLS } from './differences';
import type { Both } from './names';
import { OrderMatcher } from './order-matcher';
import type { Pairing } from './pairing';
import { PathAccounts } from './path-accounts';
import type { Run } from './run';
import { type Stretch, StretchMeter } from './stretch';
import { SLOT, START } from './token-stream';

/** After calls without a partner, a stretch goes on until this many steps agree, since a few may do so by chance. */
const STEPS_UNTIL_IN_STEP = 8;
/** Operating systems hold up any process for this many seconds now and then. */
const JITTER = 100e-6;

/** A single difference counts from these shares: of an iteration unless those are long, and otherwise of the run. */
const FLOOR = { ofIteration: 0.25, ofIterativeRun: 0.01, ofRun: 0.02, least: 0.001 };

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
  pathAccounts: PathAccounts;
}

function noiseFloor(runs: Both<Run>): number {
  const floors = runs.map(({ trace, iterations, phases: { main } }) => {
    const seconds = trace.seconds(main.to - main.from);
    const ofIteration = Math.min(FLOOR.ofIteration * trace.seconds(iterations.ticks), FLOOR.ofIterativeRun * seconds);
    return Math.max(ofIteration || FLOOR.ofRun * seconds, Math.min(JITTER, FLOOR.least * seconds));
  });
  return Math.min(floors[0], floors[1]);
}

/** Reads the steps of both runs once. Waits of the `ownPatterns` count as time of the call that holds them. */
export function matchRuns(runs: Both<Run>, pairing: Pairing, ownPatterns: Uint8Array): Matched {
  const matcher = new OrderMatcher([runs[0].trace, runs[1].trace], pairing);
  const meter = new StretchMeter(runs, matcher.streams, ownPatterns);
  const pathAccounts = new PathAccounts(runs, pairing, matcher);
  const differences = new Differences(meter, noiseFloor(runs));
  const { iterations, trace } = runs[0];
  const timesInB = new Float64Array(iterations.boundaries.length);
  const iterationsInB = {
    ...iterations,
    boundaries: new DoubleColumn(timesInB.length, (from, to, into) => into.set(timesInB.subarray(from, to))),
    locationOfRank: new Int32Array(iterations.locationOfRank.length).fill(NONE),
  };
  const isPaired = new Uint8Array(iterations.boundaries.length);

  for (const locations of pairing.locations) {
    if (!matcher.open(locations)) continue;
    meter.open(locations);
    pathAccounts.open(locations);
    const { rank } = trace.definitions.locations[locations[0]];
    const iterates = iterations.locationOfRank[rank] === locations[0];
    if (iterates) iterationsInB.locationOfRank[rank] = locations[1];
    const boundaries = iterates ? boundariesOf(iterations, rank) : new Float64Array();
    const paired = isPaired.subarray(iterations.first[rank]);
    walk(
      matcher,
      meter,
      differences,
      pathAccounts,
      boundaries,
      timesInB.subarray(iterations.first[rank], iterations.first[rank + 1]),
      paired,
    );
  }
  const { first, largest } = differences.real();
  const passedCalls = pairing.names.map((_, name) => matcher.passedCalls(name));
  return { firstDivergence: first, largest, passedCalls, iterationsInB, isPaired, pathAccounts };
}

function walk(
  matcher: OrderMatcher,
  meter: StretchMeter,
  differences: Differences,
  pathAccounts: PathAccounts,
  boundaries: Float64Array,
  boundariesInB: Float64Array,
  isPaired: Uint8Array,
): void {
  const [a, b] = matcher.streams;
  const [pathA, pathB] = pathAccounts.cursors;
  const rate = meter.ticks[0] / meter.ticks[1];
  const { skipped, tinySeconds } = differences;
  const [tinyA, tinyB] = meter.ticks.map((tick) => tinySeconds / tick);
  let lastToken = START;
  let lastA = a.time[0];
  let lastB = b.time[0];
  let lastPathA = ROOT;
  let lastPathB = ROOT;
  let boundary = 0;
  let stepsToConfirm = 0;
  while (matcher.next()) {
    const token = a.token[a.at & SLOT];
    const timeA = a.time[a.at & SLOT];
    const timeB = b.time[b.at & SLOT];
    for (; boundary < boundaries.length && boundaries[boundary] < timeA; boundary++) {
      // Between two matched steps, it keeps its distance from the nearer one.
      const [after, before] = [boundaries[boundary] - lastA, timeA - boundaries[boundary]];
      const inB = after <= before ? lastB + after * rate : timeB - before * rate;
      boundariesInB[boundary] = Math.min(timeB, Math.max(lastB, Math.round(inB)));
    }
    // A step at the very end of an iteration may well be the first of the next.
    if (boundary < boundaries.length && timeA < boundaries[boundary]) isPaired[boundary] = 1;
    if (timeA >= pathA.nextStart || timeB >= pathB.nextStart) {
      pathA.range.from = lastA;
      pathB.range.from = lastB;
      pathAccounts.add(lastPathA, lastPathB);
    }
    const isTiny = timeA - lastA < tinyA && timeB - lastB < tinyB;
    lastA = timeA;
    lastB = timeB;
    lastPathA = a.path[a.at & SLOT];
    lastPathB = b.path[b.at & SLOT];

    if (matcher.hasPassed) stepsToConfirm = STEPS_UNTIL_IN_STEP;
    if (stepsToConfirm > 1 && !matcher.isAnchor[token]) {
      stepsToConfirm--;
      continue;
    }
    const key = hashPair(stepsToConfirm > 0 ? START : lastToken, token) % POOLS;
    if (isTiny && stepsToConfirm === 0 && skipped[key] !== NONE) {
      skipped[key]++;
      meter.skip();
    } else {
      meter.advance();
      differences.add(key);
    }
    stepsToConfirm = 0;
    lastToken = token;
  }
  if (boundary < boundaries.length) boundariesInB.fill(lastB, boundary);
}
