import { sumOf } from '../../base/lists';
import { type Choice, EXACT, type Sample } from './line-search';

type Law = Choice & Sample;

/** The later law makes the prediction, so it needs as many points as any model. */
const LEAST_LATER_POINTS = 5;
const LEAST_EARLIER_POINTS = 4;
/** A law that misses by less than this share is good enough. */
const LEAST_ERROR = 0.02;
/** Two laws fit noise better than one does, but not this many times better. */
const GAIN = 8;
/** Trying every point would make the work grow with their square. */
const MOST_TRIES = 16;

const errorOf = ({ design, values }: Law) => design.fit(values).error(values);

/**
 * Where values of one parameter change their law, as when the data outgrows a cache. `fitBetween` fits the points
 * from the first index up to the second. Null if one law will do.
 */
export function splitAtChange<Fit extends Law>(
  whole: Fit,
  fitBetween: (from: number, to: number) => Fit | null,
): { earlier: Fit; later: Fit } | null {
  const { values, variances } = whole;
  const count = values.length;
  const lastStart = count - LEAST_LATER_POINTS;
  if (lastStart < LEAST_EARLIER_POINTS) return null;
  const error = errorOf(whole);
  const noise = sumOf(values, (value, point) => Math.sqrt(variances[point]) / Math.abs(value) || 0) / count;
  if (error < LEAST_ERROR + 2 * noise) return null;

  let best = { error: error / GAIN, laws: null as { earlier: Fit; later: Fit } | null };
  const stride = Math.ceil(count / MOST_TRIES);
  for (let start = LEAST_EARLIER_POINTS; start <= lastStart; start += stride) {
    const [earlier, later] = [fitBetween(0, start), fitBetween(start, count)];
    if (!earlier || !later) continue;
    const split = (start * errorOf(earlier) + (count - start) * errorOf(later)) / count + EXACT;
    if (split < best.error) best = { error: split, laws: { earlier, later } };
  }
  return best.laws;
}
