import { NONE } from '../../trace/definitions';
import { boundariesOf, type Iterations } from '../iterations/iterations-layer';
import { hashPair } from '../iterations/sites';
import { Differences, POOLS } from './differences';
import type { Both } from './names';
import { OrderMatcher } from './order-matcher';
import type { Pairing } from './pairing';
import type { Run } from './run';
import { type Stretch, StretchMeter } from './stretch';
import { SLOT, START } from './token-stream';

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
  const meter = new StretchMeter(runs, matcher.streams);
  const differences = new Differences(meter, noiseFloor(runs));
  const { iterations, trace } = runs[0];
  const iterationsInB = {
    ...iterations,
    boundaries: new Float64Array(iterations.boundaries.length),
    locationOfRank: new Int32Array(iterations.locationOfRank.length).fill(NONE),
  };
  const isPaired = new Uint8Array(iterations.boundaries.length);

  for (const locations of pairing.locations) {
    if (!matcher.open(locations)) continue;
    meter.open(locations);
    const { rank } = trace.definitions.locations[locations[0]];
    const iterates = iterations.locationOfRank[rank] === locations[0];
    if (iterates) iterationsInB.locationOfRank[rank] = locations[1];
    const boundaries = iterates ? boundariesOf(iterations, rank) : new Float64Array();
    const paired = isPaired.subarray(iterations.first[rank]);
    walk(matcher, meter, differences, boundaries, boundariesOf(iterationsInB, rank), paired);
  }
  const { first, largest } = differences.real();
  const passedCalls = pairing.names.map((_, name) => matcher.passedCalls(name));
  return { firstDivergence: first, largest, passedCalls, iterationsInB, isPaired };
}

function walk(
  matcher: OrderMatcher,
  meter: StretchMeter,
  differences: Differences,
  boundaries: Float64Array,
  boundariesInB: Float64Array,
  isPaired: Uint8Array,
): void {
  const [a, b] = matcher.streams;
  const rate = meter.ticks[0] / meter.ticks[1];
  let lastToken = START;
  let lastA = a.time[0];
  let lastB = b.time[0];
  let boundary = 0;
  let unsettled = 0;
  while (matcher.next()) {
    const token = a.token[a.at & SLOT];
    const timeA = a.time[a.at & SLOT];
    const timeB = b.time[b.at & SLOT];
    for (; boundary < boundaries.length && boundaries[boundary] < timeA; boundary++)
      boundariesInB[boundary] = Math.min(timeB, lastB + Math.round((boundaries[boundary] - lastA) * rate));
    // A step at the very end of an iteration may well be the first of the next.
    if (boundary < boundaries.length && timeA < boundaries[boundary]) isPaired[boundary] = 1;
    lastA = timeA;
    lastB = timeB;

    if (matcher.hasPassed) unsettled = STEPS_TO_SETTLE;
    if (unsettled > 1 && !matcher.blocks[token]) {
      unsettled--;
      continue;
    }
    meter.advance();
    differences.add(hashPair(unsettled > 0 ? START : lastToken, token) % POOLS);
    unsettled = 0;
    lastToken = token;
  }
  if (boundary < boundaries.length) boundariesInB.fill(lastB, boundary);
}
