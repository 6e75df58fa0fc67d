import { Kind, type Records } from './records';
import type { Track, UnsortedTrace } from './unsorted-trace';

// For what a file reveals about a track only after its events have been read.

/** Adds a record that was taken from a track, later by `shift`. */
export function addAgain({ spool }: UnsortedTrace, track: Track, records: Records, row: number, shift = 0): void {
  const kind = records.kind(row);
  const value = records.value(row) + (kind === Kind.slice || kind === Kind.state ? shift : 0);
  spool.add(
    track,
    records.time(row) + shift,
    kind,
    records.tie(row),
    records.a(row),
    records.b(row),
    records.c(row),
    value,
  );
}

/** Takes all records from a track, and puts back those that `keeps` accepts. That may add others in their place. */
export function filterRecords(
  unsorted: UnsortedTrace,
  track: Track,
  keeps: (records: Records, row: number) => boolean,
): void {
  const records = unsorted.spool.take(track);
  for (let row = 0; row < records.length; row++) if (keeps(records, row)) addAgain(unsorted, track, records, row);
}

/** Makes one track of two. */
export function moveRecords(unsorted: UnsortedTrace, from: Track, to: Track): void {
  const records = unsorted.spool.take(from);
  for (let row = 0; row < records.length; row++) addAgain(unsorted, to, records, row, from.shift - to.shift);
}
