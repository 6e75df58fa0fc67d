import { firstAtLeast } from '../../base/sorted';
import type { Definitions, LocationIndex, Ticks } from '../../trace/definitions';
import { type Dependencies, dependencyKinds } from '../dependencies/dependencies';

const ORDER = dependencyKinds.indexOf('order');

/**
 * Until when the communication that starts at a time on a location waited for other ranks, or -Infinity. That is until
 * the last of them was ready. If the trace says what it follows on its own rank, nothing else can have held it up.
 */
export function partnersReadyAt(
  { locations }: Definitions,
  { first, time, kind, sourceLocation, sourceTime, inferred }: Dependencies,
  location: LocationIndex,
  start: Ticks,
): Ticks {
  const end = first[location + 1];
  let ready = -Infinity;
  for (let row = firstAtLeast(time, start, first[location], end); row < end && time[row] === start; row++) {
    if (locations[sourceLocation[row]].rank !== locations[location].rank) ready = Math.max(ready, sourceTime[row]);
    else if (kind[row] === ORDER && !inferred[row]) return start;
  }
  return ready;
}
