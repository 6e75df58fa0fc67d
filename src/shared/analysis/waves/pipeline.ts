import { NONE } from '../../trace/definitions';
import type { WaitIndex } from '../waits/waits';
import { isPointToPoint, waitsForAllRanks } from './propagation';
import type { WaveContext } from './wave-context';

/** How many of a cause's waits are searched for a long one. */
const MOST_BRIEF_WAITS = 16;
/** Two waits begin together if they begin less than this share of a stage's work apart. */
const MOST_START_GAP = 0.25;
/** A collective waits for the pipeline to drain if the last rank's waiting in the pipeline explains this share of it. */
const LEAST_DRAIN_SHARE = 0.5;

/**
 * Marks the waits in which a pipeline fills. A wave's waits begin one after another. These begin together, and only
 * end one after another, since each rank waits for work that its partner cannot begin yet:
 *
 *     rank 0  ████████████
 *     rank 1  ░░░░████████████
 *     rank 2  ░░░░░░░░████████████
 *
 * So does the collective in which the ranks upstream wait for the pipeline to drain. `unexplained` is by wait.
 */
export function pipelineWaits(
  { trace, communication, waits, leastCharge }: WaveContext,
  unexplained: Float64Array,
): Uint8Array {
  const { first, start, end, pattern, causeLocation, causeTime } = waits;
  const marked = new Uint8Array(waits.length);
  const isLong = (wait: WaitIndex) => unexplained[wait] >= leastCharge;

  /** The cause's last long wait that overlaps this one, or NONE. A blocking exchange may put brief ones after it. */
  const waitOfCause = (wait: WaitIndex): number => {
    const cause = causeLocation.get(wait);
    if (cause === NONE) return NONE;
    let inner = end.firstAbove(causeTime.get(wait), first[cause], first[cause + 1]) - 1;
    for (
      let left = MOST_BRIEF_WAITS;
      left > 0 && inner >= first[cause] && end.get(inner) > start.get(wait);
      inner--, left--
    )
      if (isLong(inner)) return inner;
    return NONE;
  };

  let any = false;
  for (let wait = 0; wait < waits.length; wait++) {
    if (!isLong(wait) || !isPointToPoint[pattern.get(wait)]) continue;
    const inner = waitOfCause(wait);
    if (inner === NONE || !isPointToPoint[pattern.get(inner)]) continue;
    const work = end.get(wait) - end.get(inner);
    if (work < leastCharge || start.get(wait) - start.get(inner) > MOST_START_GAP * work) continue;
    marked[wait] = marked[inner] = 1;
    any = true;
  }
  if (!any) return marked;

  // Where a call path mostly waits like that, its other long waits are stages whose neighbours had no need to wait.
  const pathOf = (wait: WaitIndex) => communication.calls.path.get(waits.call.get(wait));
  const balance = new Float64Array(trace.callTree.length);
  for (let wait = 0; wait < waits.length; wait++)
    if (isLong(wait)) balance[pathOf(wait)] += marked[wait] ? unexplained[wait] : -unexplained[wait];
  for (let wait = 0; wait < waits.length; wait++) if (isLong(wait) && balance[pathOf(wait)] > 0) marked[wait] = 1;

  // By wait: how long its location has waited in the pipeline since it last waited in a collective.
  const behind = new Float64Array(waits.length);
  for (let location = 0; location + 1 < first.length; location++) {
    for (let wait = first[location], sum = 0; wait < first[location + 1]; wait++) {
      if (waitsForAllRanks[pattern.get(wait)]) sum = 0;
      else if (marked[wait]) sum += unexplained[wait];
      behind[wait] = sum;
    }
  }
  for (let wait = 0; wait < waits.length; wait++) {
    const cause = causeLocation.get(wait);
    if (!waitsForAllRanks[pattern.get(wait)] || !isLong(wait) || cause === NONE) continue;
    const last = end.firstAbove(causeTime.get(wait), first[cause], first[cause + 1]) - 1;
    if (last >= first[cause] && behind[last] >= LEAST_DRAIN_SHARE * unexplained[wait]) marked[wait] = 1;
  }
  return marked;
}
