import { maxOf, sumOf } from '../../base/lists';
import { theilSenSlope } from '../../base/statistics';
import { Buckets } from '../iterations/buckets';
import { kindOfDelay } from './criteria';
import type { WaveContext } from './wave-context';
import type { Front, Measurement } from './waves';

/** Noise only ever makes a rank late, so the earlier ranks of a hop tell best when the wave got there. */
const EARLY_QUANTILE = 0.25;
/** Below this share of its amplitude a wave is lost in the noise, and later hops are left out of its speed. */
const FADED_SHARE = 0.25;
/** However noisy the run, the middle of a wave stands in for its leading edge only if they differ by at most this share. */
const MOST_EDGE_DIFFERENCE = 0.1;

/** For each hop that a front has, nearest first: when its first waits began and ended, and its median charge and lag. */
export function profileOf(front: Front) {
  const count = maxOf(front.hop, 0) + 1;
  const hops = [...new Set(front.hop)].sort((a, b) => a - b);
  const byHop = (values: Float64Array, share: number) => {
    const buckets = new Buckets(count, front.hop, values);
    return hops.map((hop) => buckets.quantile(hop, share));
  };
  const [time, until] = [byHop(front.time, EARLY_QUANTILE), byHop(front.until, EARLY_QUANTILE)];
  return { hops, time, until, charge: byHop(front.charge, 0.5), lag: byHop(front.lag, 0.5) };
}

/**
 * Noise makes the leading edge jitter and the trailing edge gain on it, so the middle of the wave is
 * the steadier measure. But edges that differ by more than `noise` explains over so few `points` are of a wave that is
 * changing shape, and there the leading edge holds.
 */
function ticksPerStep(leading: number, trailing: number, noise: number, points: number): number {
  const middle = Math.min((leading + trailing) / 2, trailing * (1 + noise));
  const most = leading * Math.min(MOST_EDGE_DIFFERENCE, 2 * noise) * (1 + 3 / (points - 1));
  return Math.abs(middle - leading) <= most ? middle : leading;
}

/** A wave's speed and decay, or else what the delay's waiting counts as, if its front does not travel. */
export function measure(
  context: WaveContext,
  front: Front,
  amplitude: number,
  isLine: boolean,
): Measurement | 'delays' | 'pipeline' {
  const { trace, noise } = context;
  if (!front.hop.some((hop) => hop > 1)) return 'delays';
  const { hops, time, until, charge } = profileOf(front);
  const faded = charge.findIndex((ticks, index) => index >= 2 && ticks < FADED_SHARE * amplitude);
  const fitted = faded < 0 ? hops : hops.slice(0, faded);
  const [leading, trailing] = [theilSenSlope(fitted, time), theilSenSlope(fitted, until)];

  const kind = kindOfDelay(context, amplitude, front, { hops: fitted.length, leading, trailing });
  if (kind !== 'waves') return kind;

  const { ticksPerSecond } = trace.definitions;
  const hopsFitted = fitted[fitted.length - 1];
  const [up, down] = [1, -1].map((direction) => {
    const rows = isLine ? nearestOfHops(front, direction, hopsFitted) : [];
    const distances = rows.map((row) => front.position[row] * direction);
    const slopeOf = (times: Float64Array) =>
      theilSenSlope(
        distances,
        rows.map((row) => times[row]),
      );
    const ticksPerRank = ticksPerStep(slopeOf(front.time), slopeOf(front.until), noise, rows.length);
    const span = distances[distances.length - 1] - distances[0];
    // Ranks that are all reached within one exchange tell nothing about speed.
    return ticksPerRank > 0 && ticksPerRank * span >= leading / 2
      ? { speed: ticksPerSecond / ticksPerRank, span }
      : null;
  });
  const ways = [up, down].filter((way) => way !== null);
  const span = sumOf(ways, (way) => way.span);
  return {
    hopsReached: hops[hops.length - 1],
    hopsFitted,
    hopsPerSecond: ticksPerSecond / ticksPerStep(leading, trailing, noise, fitted.length),
    leadingHopsPerSecond: ticksPerSecond / leading,
    ranksPerSecond: span > 0 ? sumOf(ways, (way) => way.speed * way.span) / span : null,
    ranksPerSecondUp: up?.speed ?? null,
    ranksPerSecondDown: down?.speed ?? null,
    decayPerHop: 0 - theilSenSlope(fitted, charge),
  };
}

/** The row of each hop's nearest rank in one direction. Not its farthest, since a boundary may cut the last hop short. */
function nearestOfHops({ length, hop, position }: Front, direction: number, lastHop: number): number[] {
  const nearest = new Map<number, number>();
  for (let row = 0; row < length; row++) {
    if (hop[row] > lastHop || position[row] * direction <= 0) continue;
    const known = nearest.get(hop[row]);
    if (known === undefined || position[row] * direction < position[known] * direction) nearest.set(hop[row], row);
  }
  return [...nearest.values()];
}
