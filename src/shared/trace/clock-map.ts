import { firstAbove } from '../base/sorted';
import type { LocationIndex, Ticks } from './definitions';
import type { Column, LocatedTable, Schema } from './table';

export const clockMapSchema = { raw: 'f64', corrected: 'f64' } as const;

/**
 * Each location's recorded times against its corrected ones, as knots that rise in both. Between knots the map is
 * linear, and outside them it keeps the nearest knot's offset. A location without knots is not corrected.
 */
export type ClockMap = LocatedTable<typeof clockMapSchema>;

export const isIdentity = (map: ClockMap, location: LocationIndex) => map.first[location] === map.first[location + 1];

/** The line through (x, y) that the map follows for times in [from, to). */
interface Piece {
  from: number;
  to: number;
  x: number;
  y: number;
  slope: number;
}

function pieceAt(first: Int32Array, xs: Float64Array, ys: Float64Array, location: LocationIndex, time: number): Piece {
  const next = firstAbove(xs, time, first[location], first[location + 1]);
  const isFirst = next === first[location];
  const isLast = next === first[location + 1];
  const knot = isFirst ? next : next - 1;
  const slope = isFirst || isLast ? 1 : (ys[next] - ys[knot]) / (xs[next] - xs[knot]);
  return { from: isFirst ? -Infinity : xs[knot], to: isLast ? Infinity : xs[next], x: xs[knot], y: ys[knot], slope };
}

const along = ({ x, y, slope }: Piece, time: number) => y + (time - x) * slope;
const nearestTick = (time: number) => Math.floor(time + 0.5);

/** Null is the identity. */
export function correctedTime(map: ClockMap | null, location: LocationIndex, raw: Ticks): Ticks {
  if (!map || isIdentity(map, location)) return raw;
  return nearestTick(along(pieceAt(map.first, map.raw, map.corrected, location, raw), raw));
}

/** The inverse, which may fall between ticks. */
export function rawTime(map: ClockMap | null, location: LocationIndex, corrected: Ticks): number {
  if (!map || isIdentity(map, location)) return corrected;
  return along(pieceAt(map.first, map.corrected, map.raw, location, corrected), corrected);
}

/** Corrects rows `from` to `to - 1` in place. */
export function correctTimes(
  map: ClockMap | null,
  location: LocationIndex,
  times: Column,
  from: number,
  to: number,
): void {
  if (!map || isIdentity(map, location) || from === to) return;
  // Times mostly rise, so the piece of the map that held the last one usually holds the next.
  let piece = pieceAt(map.first, map.raw, map.corrected, location, times[from]);
  for (let row = from; row < to; row++) {
    const time = times[row];
    if (time < piece.from || time >= piece.to) piece = pieceAt(map.first, map.raw, map.corrected, location, time);
    times[row] = nearestTick(along(piece, time));
  }
}

export function timeColumns(schema: Schema): string[] {
  return Object.keys(schema).filter((name) => schema[name] === 'time');
}
