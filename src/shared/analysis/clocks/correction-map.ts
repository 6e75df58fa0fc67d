import { type ClockMap, clockMapSchema } from '../../trace/clock-map';
import type { Location, TimeRange } from '../../trace/definitions';
import { allocateTable } from '../../trace/table';
import type { Knot, Knots } from './knots';
import type { LinearCorrections } from './offsets';

/** All that is added to a rank's clock, as knots on its raw times from the start of the run to its end. */
export function totalShift(lines: LinearCorrections, rank: number, knots: Knot[], run: TimeRange): Knot[] {
  const [offset, drift] = [lines.offset[rank], lines.drift[rank]];
  if (offset === 0 && drift === 0 && knots.length === 0) return [];
  const raw = knots.map(({ time, shift }) => ({ time: (time - offset) / (1 + drift), shift }));
  const edge = (time: number): Knot => {
    const next = raw.findIndex((knot) => knot.time > time);
    if (next <= 0) return { time, shift: 0 };
    const [a, b] = [raw[next - 1], raw[next]];
    return { time, shift: a.shift + ((b.shift - a.shift) * (time - a.time)) / (b.time - a.time) };
  };
  const inside = raw.filter(({ time }) => time > run.from - 1 && time < run.to + 1);
  return [edge(run.from - 1), ...inside, edge(run.to + 1)].map(({ time, shift }) => ({
    time,
    shift: shift + offset + drift * time,
  }));
}

export function meanShift({ time, shift }: Knots): number {
  let area = 0;
  for (let knot = 1; knot < time.length; knot++)
    area += ((shift[knot] + shift[knot - 1]) / 2) * (time[knot] - time[knot - 1]);
  return time.length > 0 ? area / (time[time.length - 1] - time[0]) : 0;
}

/** All locations of a process get the same knots, so its threads stay in step. */
export function clockMapOf(shifts: Knots[], locations: Location[]): ClockMap {
  const first = new Int32Array(locations.length + 1);
  for (const [location, { rank }] of locations.entries())
    first[location + 1] = first[location] + shifts[rank].time.length;
  const map = allocateTable(clockMapSchema, first[locations.length], SharedArrayBuffer);
  let row = 0;
  for (const { rank } of locations) {
    const { time, shift } = shifts[rank];
    for (let knot = 0; knot < time.length; knot++) {
      map.raw[row] = time[knot];
      map.corrected[row++] = time[knot] + shift[knot];
    }
  }
  return { ...map, first };
}
