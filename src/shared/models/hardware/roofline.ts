import { maxBy } from '../../base/lists';
import { formatShare } from '../../text/format';
import { valuesOf } from '../../text/settings';
import { shortName } from '../../text/short-names';
import { formatRate } from '../format-value';
import { allFigures, type Ceiling, type Hardware } from './figures';

/** For one core. Null where neither the machine nor the user gives it. */
export interface Roof {
  peak: number | null;
  bandwidth: number | null;
  /** The intensity, in flops per byte, at which the two meet. */
  ridge: number | null;
  /** Those two, and the user's own. */
  ceilings: Ceiling[];
}

export interface RooflinePoint {
  flops: number;
  bytes: number;
  /** Null without memory traffic. */
  intensity: number | null;
  /** Of one core, and the most that the roof allows at this intensity. */
  flopsPerSecond: number;
  attainable: number | null;
  limit: 'memory' | 'compute' | null;
}

/** `threads` fill the machine's memory domains in order, and those of a domain share its bandwidth. */
export function roofOf({ machine, figures }: Hardware, threads: number): Roof {
  const given = valuesOf(allFigures, figures);
  const [clock, flopsPerCycle] = [given.clock ?? machine?.clock, given.flopsPerCycle ?? machine?.flopsPerCycle];
  const peak = given.peak ?? (clock && flopsPerCycle ? clock * flopsPerCycle : null);
  const share = machine?.memoryBandwidth
    ? Math.min(machine.coreBandwidth ?? Infinity, machine.memoryBandwidth / Math.min(threads, machine.coresPerDomain))
    : machine?.coreBandwidth;
  const bandwidth = given.bandwidth ?? share ?? null;
  return {
    peak,
    bandwidth,
    ridge: peak && bandwidth && peak / bandwidth,
    ceilings: [
      ...(peak ? [{ name: 'Peak', kind: 'flops', rate: peak } as const] : []),
      ...(bandwidth ? [{ name: 'Memory', kind: 'bandwidth', rate: bandwidth } as const] : []),
      ...(given.ceilings ?? []),
    ],
  };
}

/** All three are summed over threads. */
export function underRoof({ peak, bandwidth }: Roof, flops: number, bytes: number, seconds: number): RooflinePoint {
  const intensity = bytes > 0 ? flops / bytes : null;
  const attainable = peak && bandwidth && Math.min(peak, (intensity ?? Infinity) * bandwidth);
  return {
    flops,
    bytes,
    intensity,
    flopsPerSecond: flops / seconds,
    attainable,
    limit: attainable === null ? null : attainable === peak ? 'compute' : 'memory',
  };
}

/** Counters and turbo clocks can put a function a little above a correct roof. */
export const MOST_OF_ROOF = 1.1;

/** No code can be faster than its roof, so such a point shows a fault in the figures. */
export function aboveRoofWarning(points: (RooflinePoint & { name: string })[]): string | null {
  const ofRoof = ({ flopsPerSecond, attainable }: RooflinePoint) => (attainable ? flopsPerSecond / attainable : 0);
  const above = points.filter((point) => ofRoof(point) > MOST_OF_ROOF);
  if (above.length === 0) return null;
  const highest = maxBy(above, ofRoof);
  const figure = highest.limit === 'memory' ? 'memory bandwidth' : 'peak rate';
  return (
    `${shortName(highest.name)} runs at ${formatShare(ofRoof(highest))} of its roof, which is impossible. The machine file, or the ` +
    `figures typed in its place, must be wrong for this run: the ${figure} is too low.`
  );
}

export const describeCeiling = ({ name, kind, rate }: Ceiling) =>
  `${name} ${formatRate(rate, kind === 'flops' ? 'flop' : 'B')}`;
