import type { Ticks } from '../../trace/definitions';
import type { AllRows, CollectiveIndex } from '../../trace/tables';

// What the times must show where the trace does not record that one rank needed another.

/**
 * Tracers that record no completions do not align their clocks either, and estimated offsets are not exact. So a post
 * still counts if it seems to follow the end of a call by this share of the call's length.
 */
export const CLOCK_SLACK = 0.01;

/** Another member that entered before this time may have let the given one go, allowing for the error of the clocks. */
export function latestEntryFor({ posted, time }: AllRows<'collectives'>, row: CollectiveIndex): Ticks {
  return time.get(row) + CLOCK_SLACK * (time.get(row) - posted.get(row));
}

/** The library's own work in a call takes up to this long, and any rank may arrive meanwhile by chance. */
export const SHORTEST_WAIT_SECONDS = 20e-6;

/** Whether a call that was `free` to go ended sooner after a partner's arrival than it had waited for it. */
export const releases = (arrival: Ticks, free: Ticks, end: Ticks): boolean => arrival - free > end - arrival;
