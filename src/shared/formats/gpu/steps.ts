import type { RegionIndex } from '../../trace/definitions';
import { STEP_ATTRIBUTE, STEP_FUNCTION } from '../../trace/devices';
import { attributeOwner, Kind } from '../sorting/records';
import type { Track, UnsortedTrace } from '../sorting/unsorted-trace';

/** Gives the slice of a step, which begins at `start`, its number. */
export function numberStep(
  unsorted: UnsortedTrace,
  track: Track,
  region: RegionIndex,
  step: number,
  start: number,
): void {
  unsorted.spool.add(
    track,
    start,
    Kind.attribute,
    0,
    unsorted.attributeName(STEP_ATTRIBUTE),
    0,
    attributeOwner(region),
    step,
  );
}

/** For a format whose steps are no slices of their own. */
export function addStep(unsorted: UnsortedTrace, track: Track, step: number, start: number, end: number): void {
  const region = unsorted.region(STEP_FUNCTION, { paradigm: 'user', role: 'annotation' });
  unsorted.spool.add(track, start, Kind.slice, 0, region, 0, 0, end);
  numberStep(unsorted, track, region, step, start);
}
