import { firstAbove } from '../sorted';
import type { LocationIndex, Ticks } from './definitions';
import { type Column, columnOf, type LocatedTable, type Schema } from './table';

export const clockMapSchema = { raw: 'f64', corrected: 'f64' } as const;

/**
 * Each location's recorded times against its corrected ones, as knots that rise in both. Between knots the map is
 * linear, and outside them it keeps the nearest knot's offset. A location without knots is not corrected.
 */
export type ClockMap = LocatedTable<typeof clockMapSchema>;

function interpolate(
  map: ClockMap,
  location: LocationIndex,
  from: Float64Array,
  to: Float64Array,
  time: number,
): number {
  const first = map.first[location];
  const end = map.first[location + 1];
  if (first === end) return time;
  const next = firstAbove(from, time, first, end);
  if (next === first) return time - from[first] + to[first];
  const knot = next - 1;
  const slope = next === end ? 1 : (to[next] - to[knot]) / (from[next] - from[knot]);
  return to[knot] + (time - from[knot]) * slope;
}

/** Null is the identity. */
export function correctedTime(map: ClockMap | null, location: LocationIndex, raw: Ticks): Ticks {
  return map ? Math.round(interpolate(map, location, map.raw, map.corrected, raw)) : raw;
}

/** The inverse, which may fall between ticks. */
export function rawTime(map: ClockMap | null, location: LocationIndex, corrected: Ticks): number {
  return map ? interpolate(map, location, map.corrected, map.raw, corrected) : corrected;
}

/** Corrects rows `from` to `to - 1` in place. */
export function correctTimes(
  map: ClockMap | null,
  location: LocationIndex,
  times: Column,
  from: number,
  to: number,
): void {
  if (!map || map.first[location] === map.first[location + 1]) return;
  for (let row = from; row < to; row++) times[row] = correctedTime(map, location, times[row]);
}

export function timeColumns(schema: Schema): string[] {
  return Object.keys(schema).filter((name) => schema[name] === 'time');
}

/** The same table on corrected clocks. It shares all other columns with the original. */
export function correctedTable<S extends Schema>(
  map: ClockMap | null,
  schema: S,
  table: LocatedTable<S>,
): LocatedTable<S> {
  if (!map) return table;
  const columns = timeColumns(schema).map((name) => {
    const times = new Float64Array(new SharedArrayBuffer(table.length * 8));
    times.set(columnOf<S>(table, name).subarray(0, table.length));
    for (let location = 0; location + 1 < table.first.length; location++) {
      correctTimes(map, location, times, table.first[location], table.first[location + 1]);
    }
    return [name, times];
  });
  return { ...table, ...Object.fromEntries(columns) };
}
