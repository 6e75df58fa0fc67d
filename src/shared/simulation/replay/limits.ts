import { formatNumber } from '../../text/format';

/** A replay that levels work keeps every step. An unchanged one needs about a tenth of this. */
const BYTES_PER_EVENT = 45;

/** A panel replays a run of up to so many events whole, without being asked. */
export const MOST_EVENTS_UNASKED = 5e6;

/** The desktop app can use 8 GiB in all. */
const MOST_EVENTS_IN_WINDOW = 150e6;

export const describeReplayMemory = (events: number) =>
  `A replay of the whole run needs up to about ${formatNumber(Number(((BYTES_PER_EVENT * events) / 1e9).toPrecision(2)))} GB of memory.`;

/** Why the window does not replay a whole run of this size, or null. */
export function whyTooLarge(events: number): string | null {
  if (events <= MOST_EVENTS_IN_WINDOW) return null;
  return `${describeReplayMemory(events)} The window replays at most ${MOST_EVENTS_IN_WINDOW / 1e6} million events. Use "idlewave replay" or "idlewave analyze --replay" on a machine with that much, or cut the trace.`;
}
