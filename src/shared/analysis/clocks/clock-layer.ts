import { sumOf } from '../../base/lists';
import { type ClockMap, correctedTime } from '../../trace/clock-map';
import type { Definitions, TimeRange } from '../../trace/definitions';
import { OperationFlag } from '../../trace/tables';
import { defineLayer } from '../layer';
import { matchedLayer } from '../matching/matched-layer';
import { amortise } from './amortise';
import { causalOrder } from './causal-order';
import { compareClocks } from './comparisons';
import { clockMapOf, meanShift, totalShift } from './correction-map';
import { HappenedBefore } from './happened-before';
import { jumpClocks } from './logical-clock';
import { alignClocks, type LinearCorrections, unchangedClocks } from './offsets';
import { type Correction, findViolations, type Violations } from './violations';

/** Durations are ticks. */
export interface Clocks {
  /** Null if nothing needed correcting. */
  map: ClockMap | null;
  /** On raw clocks, and on corrected ones. Only links that contradict each other remain. */
  violations: Violations;
  remaining: Violations;
  /** By rank: the mean that was added. */
  offsets: Float64Array;
  /** The first stage, which moves whole clocks. `drift` is a share of the elapsed time. */
  aligned: { ranks: number; offset: number; drift: number };
  /** The second stage, the logical clock, with the most that it added. */
  jumps: { count: number; largest: number };
}

/** Clocks that disagree by less are as well aligned as an estimate could make them. */
const NOISE_SECONDS = 50e-6;
/** An estimate may leave this share of the time that ran backwards: one stray timestamp is no reason to move whole clocks. */
const MOST_LEFT_BY_ESTIMATE = 0.5;
/** What a message that ran backwards is given for its journey. */
const LATENCY_SECONDS = 1e-6;
/** Inferred messages that would stretch the run by more than this share are wrong, and may not move any clock. */
const MOST_INFERRED_STRETCH = 0.05;

function correctionBy(map: ClockMap | null, { processes }: Definitions): Correction {
  return (rank, time) => correctedTime(map, processes[rank].firstLocation, time);
}

function correctionOf({ offset, drift }: LinearCorrections): Correction {
  return (rank, time) => time + offset[rank] + drift[rank] * time;
}

function estimateOffsetsAndDrifts(relation: HappenedBefore, run: TimeRange, violations: Violations): LinearCorrections {
  const ranks = relation.definitions.processes.length;
  const noise = NOISE_SECONDS * relation.definitions.ticksPerSecond;
  let best = { lines: unchangedClocks(ranks), total: violations.total, worst: violations.worst };
  for (const trusted of ['all', 'first', 'last'] as const) {
    if (best.worst <= noise || (trusted !== 'all' && relation.communication.instances.length < 2)) break;
    const lines = alignClocks(compareClocks(relation, run, noise, trusted), ranks, run);
    const { total, worst } = findViolations(relation, correctionOf(lines));
    if (total < MOST_LEFT_BY_ESTIMATE * best.total) best = { lines, total, worst };
  }
  return best.lines;
}

function largest(values: ArrayLike<number>): number {
  return Array.from(values).reduce((most, value) => Math.max(most, Math.abs(value)), 0);
}

function correctClocks(relation: HappenedBefore, run: TimeRange): Clocks {
  const { processes, locations, ticksPerSecond } = relation.definitions;
  const violations = findViolations(relation);
  if (violations.count === 0) {
    return {
      map: null,
      violations,
      remaining: violations,
      offsets: new Float64Array(processes.length),
      aligned: { ranks: 0, offset: 0, drift: 0 },
      jumps: { count: 0, largest: 0 },
    };
  }

  const lines = estimateOffsetsAndDrifts(relation, run, violations);
  const order = causalOrder(relation, correctionOf(lines));
  const latency = LATENCY_SECONDS * ticksPerSecond;
  const jumps = jumpClocks(order, latency);
  const shifts = amortise(order, jumps, latency).map((knots, rank) => totalShift(lines, rank, knots, run));
  const map = clockMapOf(shifts, locations);
  return {
    map,
    violations,
    remaining: findViolations(relation, correctionBy(map, relation.definitions)),
    offsets: Float64Array.from(shifts, meanShift),
    aligned: {
      ranks: processes.filter((_, rank) => lines.offset[rank] !== 0 || lines.drift[rank] !== 0).length,
      offset: largest(lines.offset.map((offset, rank) => offset + lines.drift[rank] * run.from)),
      drift: largest(lines.drift),
    },
    jumps: {
      count: sumOf(jumps, ({ time }) => time.length),
      largest: largest(jumps.map(({ shift }) => largest(shift))),
    },
  };
}

/** Every layer and query gets its trace on these clocks, unless `clockCorrection` is off. */
export const clockLayer = defineLayer({
  name: 'clocks',
  needs: { matched: matchedLayer },
  rawTimes: true,
  stored: true,
  compute({ trace, matched }): Clocks {
    const run = trace.extent.whole;
    const all = new HappenedBefore(trace, matched);
    const clocks = correctClocks(all, run);
    if (clocks.jumps.largest <= MOST_INFERRED_STRETCH * (run.to - run.from)) return clocks;
    if (!matched.receives.flags.some((flags) => flags & OperationFlag.inferred)) return clocks;
    const recorded = correctClocks(new HappenedBefore(trace, matched, false), run);
    return {
      ...recorded,
      violations: clocks.violations,
      remaining: findViolations(all, correctionBy(recorded.map, trace.definitions)),
    };
  },
});
