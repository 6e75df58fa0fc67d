import { joinRows } from '../../index/stored-rows';
import type { Trace } from '../../index/trace';
import type { ClockMap } from '../../trace/clock-map';
import { defineLayer, definePartedLayer, type Layer, shortcut } from '../layer';
import { matchedLayer } from '../matching/matched-layer';
import { alignmentLayers } from './alignment-layers';
import { amortise } from './amortise';
import { ArrivalQueues, storeArrivals } from './arrivals';
import { clockMapOf, meanShift, totalShift } from './correction-map';
import { HappenedBefore } from './happened-before';
import { asColumns, type Knots, knotsOf, packKnots } from './knots';
import { Limits } from './limits';
import { ForwardPass } from './logical-clock';
import type { Violations } from './violations';

/** Durations are ticks. */
export interface Correction {
  /** Null if nothing needed correcting. */
  map: ClockMap | null;
  /** On raw clocks. */
  violations: Violations;
  /** By rank: the mean that was added. */
  offsets: Float64Array;
  /** The first stage, which moves whole clocks. `drift` is a share of the elapsed time. */
  aligned: { ranks: number; offset: number; drift: number };
  /** The second stage, the logical clock, with the most that it added. */
  jumps: { count: number; largest: number };
}

/** What a message that ran backwards is given for its journey. */
const LATENCY_SECONDS = 1e-6;

const latencyOf = ({ definitions }: Trace) => LATENCY_SECONDS * definitions.ticksPerSecond;

const largest = (values: Float64Array) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** The stages of a correction. Each runs only if those before it left something to do. */
export function correctionLayer(name: string, trustsInferred: boolean): Layer<Correction> {
  const { raw, best } = alignmentLayers(name, trustsInferred);

  const arrivalsLayer = definePartedLayer({
    name: `${name}: arrivals`,
    needs: { matched: matchedLayer },
    rawTimes: true,
    computePart: ({ trace, matched, storage }, part) =>
      storeArrivals(new HappenedBefore(trace, matched, trustsInferred), part, storage),
    join: joinRows,
  });

  const jumpsLayer = defineLayer({
    name: `${name}: jumps`,
    needs: { matched: matchedLayer, best, arrivals: arrivalsLayer },
    rawTimes: true,
    shortcut: shortcut(best, ({ lines, left }) => {
      if (left.count > 0) return undefined;
      const none = packKnots(new Array<Knots>(lines.offset.length).fill(asColumns([])));
      return { jumps: none, limitsOfCollectives: none };
    }),
    compute({ trace, matched, best: { lines }, arrivals, storage }) {
      const relation = new HappenedBefore(trace, matched, trustsInferred);
      const pass = new ForwardPass(relation, new ArrivalQueues(arrivals, storage), lines, latencyOf(trace));
      const jumps = pass.sweep(trace.extent.whole);
      const limits = new Limits(relation, lines, (rank) => jumps[rank], latencyOf(trace)).ofCollectives();
      return { jumps: packKnots(jumps), limitsOfCollectives: packKnots(limits.map(asColumns)) };
    },
  });

  return definePartedLayer({
    name,
    needs: { matched: matchedLayer, raw, best, forward: jumpsLayer },
    rawTimes: true,
    shortcut: shortcut(raw, ({ lines, left }): Correction | undefined => {
      if (left.count > 0) return undefined;
      const aligned = { ranks: 0, offset: 0, drift: 0 };
      return { map: null, violations: left, offsets: lines.offset, aligned, jumps: { count: 0, largest: 0 } };
    }),
    computePart({ trace, matched, best: { lines }, forward }, part) {
      const jumpsOf = (rank: number) => knotsOf(forward.jumps, rank);
      const limits = new Limits(new HappenedBefore(trace, matched, trustsInferred), lines, jumpsOf, latencyOf(trace));
      const shifts = part.processes.map((_, index) => {
        const rank = part.firstRank + index;
        const { time, shift } = knotsOf(forward.limitsOfCollectives, rank);
        const ofCollectives = Array.from(time, (time, at) => ({ time, shift: shift[at] }));
        const knots = amortise(jumpsOf(rank), limits.ofMessages(rank).concat(ofCollectives));
        return asColumns(totalShift(lines, rank, knots, trace.extent.whole));
      });
      return packKnots(shifts);
    },
    join(parts, { trace, raw, best: { lines }, forward: { jumps } }): Correction {
      const { processes, locations } = trace.definitions;
      const shifts = parts.flatMap((part) => Array.from(part.first.subarray(1), (_, rank) => knotsOf(part, rank)));
      return {
        map: clockMapOf(shifts, locations),
        violations: raw.left,
        offsets: Float64Array.from(shifts, meanShift),
        aligned: {
          ranks: processes.filter((_, rank) => lines.offset[rank] !== 0 || lines.drift[rank] !== 0).length,
          offset: largest(lines.offset.map((offset, rank) => offset + lines.drift[rank] * trace.extent.whole.from)),
          drift: largest(lines.drift),
        },
        jumps: { count: jumps.time.length, largest: largest(jumps.shift) },
      };
    },
  });
}
