import { maxBy } from '../../base/lists';
import { median } from '../../base/statistics';
import { NOTABLE } from '../finding';

/** Fewer cannot tell a steady imbalance from noise, so a very wide run gets this many, whatever they cost. */
export const LEAST_ITERATIONS = 8;
/** An iteration that takes this many times as long as most does something else too, such as writing a checkpoint. */
export const LONG_ITERATION = 1.5;
/** A long iteration is replayed with so many on each side, in which its effect spreads. */
const MARGIN = LEAST_ITERATIONS / 2;

/** The iterations to replay are looked for at so many places. */
const PLACES = 41;
/** Half as many again are taken, in at most so many steps, if only that holds long iterations in their true proportion. */
const SIZES = 32;
/** Iterations that are within this share of the mean length are equally good. The fewest are taken, nearest to the middle. */
const ALIKE = 0.005;

/** The iterations from `first` up to `end`. */
interface Stretch {
  first: number;
  end: number;
}

function summing(values: Float64Array): (stretch: Stretch) => number {
  const before = new Float64Array(values.length + 1);
  for (let index = 0; index < values.length; index++) before[index + 1] = before[index] + values[index];
  return ({ first, end }) => before[end] - before[first];
}

/** In the order in which they are preferred. */
function candidates(count: number, wanted: number): Stretch[] {
  const spare = Math.min(wanted / 2, count - wanted);
  const sizes = new Set(Array.from({ length: SIZES + 1 }, (_, at) => wanted + Math.floor((spare * at) / SIZES)));
  const places = Array.from({ length: PLACES }, (_, at) => 0.1 + (0.8 * at) / (PLACES - 1));
  places.sort((a, b) => Math.abs(a - 0.5) - Math.abs(b - 0.5));
  return [...sizes].flatMap((size) =>
    places.map((place) => Math.round(place * (count - size))).map((first) => ({ first, end: first + size })),
  );
}

/** Which iterations to replay: about so many in a row, and the longest one if those lack its like. */
export function iterationsToReplay(lengths: Float64Array, wanted: number): (Stretch & { weight: number })[] {
  const all = { first: 0, end: lengths.length };
  const usual = median(lengths);
  const surplus = lengths.map((ticks) => (ticks > LONG_ITERATION * usual ? ticks - usual : 0));
  const [lengthOf, surplusOf] = [summing(lengths), summing(surplus)];
  const lacking = (sumOf: typeof lengthOf, stretch: Stretch) =>
    sumOf(all) - (all.end / (stretch.end - stretch.first)) * sumOf(stretch);
  // What a fix gains depends on how long the iterations are, so those replayed should be as long as the others.
  const errorOf = (stretch: Stretch) =>
    Math.abs(lacking(surplusOf, stretch)) + Math.abs(lacking(lengthOf, stretch) - lacking(surplusOf, stretch));
  let left = lengthOf(all);
  const typical = maxBy(candidates(all.end, wanted), (stretch) => -Math.max(ALIKE * left, errorOf(stretch)));
  const missed = lacking(surplusOf, typical);
  const chosen = [];
  if (missed > NOTABLE * left) {
    const long = maxBy([...surplus.keys()], (index) => surplus[index]);
    const around = { first: Math.max(0, long - MARGIN), end: Math.min(all.end, long + MARGIN + 1) };
    const weight = missed / surplusOf(around);
    chosen.push({ ...around, weight });
    left -= weight * lengthOf(around);
  }
  if (left > 0) chosen.push({ ...typical, weight: left / lengthOf(typical) });
  return chosen;
}
