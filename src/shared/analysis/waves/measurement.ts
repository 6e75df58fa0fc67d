import { theilSenSlope } from '../../statistics';
import { Buckets } from '../iterations/buckets';
import type { Medium } from './propagation';
import type { Front, Measurement } from './waves';

/** The median of a value at each hop that the front has, nearest first. */
export function mediansByHop(front: Front, values: ArrayLike<number>): { hops: number[]; medians: number[] } {
  const count = front.hop.reduce((a, b) => Math.max(a, b), 0) + 1;
  const buckets = new Buckets(count, front.hop, values);
  const hops = Array.from({ length: count }, (_, hop) => hop).filter((hop) => buckets.size(hop) > 0);
  return { hops, medians: hops.map((hop) => buckets.quantile(hop, 0.5)) };
}

/** A wave's speed and decay, or why the front is no wave: it stops at the first hop, or the ranks were waiting already. */
export function measure(
  { trace, iteration }: Medium,
  front: Front,
  amplitude: number,
  isLine: boolean,
): Measurement | 'stops' | 'stands' {
  const { hops, medians: charges } = mediansByHop(front, front.charge);
  if (hops.length < 2) return 'stops';
  const faded = charges.findIndex((charge, index) => index >= 2 && charge < amplitude / 4);
  const fitted = faded < 0 ? hops : hops.slice(0, faded);
  const slopeOf = (values: ArrayLike<number>) => theilSenSlope(fitted, mediansByHop(front, values).medians);

  const ticksPerHop = slopeOf(front.time);
  // In a pipeline the waits end one after another, but begin together.
  const trailing = slopeOf(front.until);
  if (ticksPerHop < Math.max(iteration / 50, trailing / 4)) return 'stands';

  const { ticksPerSecond } = trace.definitions;
  const hopsFitted = fitted[fitted.length - 1];
  const [up, down] = [1, -1].map((direction) => {
    const way = isLine ? ranksPerTick(front, direction, hopsFitted) : null;
    // Ranks that are all reached within one exchange tell nothing about speed.
    return way && way.ticks >= ticksPerHop / 2 ? way : null;
  });
  const weight = (up?.weight ?? 0) + (down?.weight ?? 0);
  const mean = [up, down].reduce((sum, way) => sum + (way ? (way.speed * way.weight) / weight : 0), 0);
  return {
    hopsReached: hops[hops.length - 1],
    hopsFitted,
    hopsPerSecond: ticksPerSecond / ticksPerHop,
    ranksPerSecond: weight > 0 ? mean * ticksPerSecond : null,
    ranksPerSecondUp: up && up.speed * ticksPerSecond,
    ranksPerSecondDown: down && down.speed * ticksPerSecond,
    decayPerHop: 0 - theilSenSlope(fitted, charges),
  };
}

/** From the nearest rank of each hop in one direction, since a boundary may cut the last hop short. */
function ranksPerTick({ length, hop, position, time }: Front, direction: number, lastHop: number) {
  const nearest = new Map<number, number>();
  for (let row = 0; row < length; row++) {
    if (hop[row] > lastHop || position[row] * direction <= 0) continue;
    const known = nearest.get(hop[row]);
    if (known === undefined || position[row] * direction < position[known] * direction) nearest.set(hop[row], row);
  }
  const rows = [...nearest.values()];
  const slope = theilSenSlope(
    rows.map((row) => position[row] * direction),
    rows.map((row) => time[row]),
  );
  const span = Math.abs(position[rows[rows.length - 1]] - position[rows[0]]);
  return slope > 0 ? { speed: 1 / slope, weight: span, ticks: slope * span } : null;
}
