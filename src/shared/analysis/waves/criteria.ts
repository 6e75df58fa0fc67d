import type { WaveContext } from './wave-context';
import type { Front } from './waves';

export type DelayKind = 'waves' | 'delays' | 'pipeline';

/** A wave needs an exchange for each hop. Waits that begin closer together, in iterations, began at the same time. */
const LEAST_ITERATIONS_PER_HOP = 1 / 50;
/** A wave keeps its shape, so its waits begin at least this share as far apart as they end. A pipeline's do not. */
const LEAST_LEADING_OVER_TRAILING = 1 / 4;
/** When a pipeline fills, the supposed delay is its first stage. That is at most this many times as long as the others. */
const MOST_FIRST_STAGE = 2;
/**
 * Two hops alone are little evidence, so they must be this many iterations apart. Partners exchange in every iteration:
 * a second hop that comes much later is a coincidence, and one that comes at once is part of the same exchange.
 */
const TWO_HOPS_APART = { least: 0.1, most: 1.5 };

/** How a front moves over its first `hops`: the ticks from hop to hop, for the starts of its waits and for their ends. */
export interface FrontMotion {
  hops: number;
  leading: number;
  trailing: number;
}

/**
 * Whether one rank passed the delay on to another, in waits that are both long enough to be delays themselves. Noise
 * alone makes ranks wait a little in every iteration, and such waits can be strung into a front from any delay.
 */
function isPassedOn({ hop, from, charge }: Front, threshold: number): boolean {
  return hop.some((hop, row) => hop > 1 && Math.min(charge[row], charge[from[row]]) >= threshold);
}

/** Decides whether a delay made a wave, is the first stage of a pipeline, or is only a delay. */
export function kindOfDelay(
  { iteration, threshold }: Pick<WaveContext, 'iteration' | 'threshold'>,
  amplitude: number,
  front: Front,
  { hops, leading, trailing }: FrontMotion,
): DelayKind {
  const travels = leading >= Math.max(LEAST_ITERATIONS_PER_HOP * iteration, LEAST_LEADING_OVER_TRAILING * trailing);
  if (!travels) return amplitude <= MOST_FIRST_STAGE * trailing ? 'pipeline' : 'delays';
  const isOutOfStep = leading < TWO_HOPS_APART.least * iteration || leading > TWO_HOPS_APART.most * iteration;
  return isPassedOn(front, threshold) && !(hops === 2 && isOutOfStep) ? 'waves' : 'delays';
}
