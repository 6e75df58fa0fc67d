import { grouped } from '../base/lists';
import type { Trace } from '../index/trace';
import { type LocationIndex, NONE, type RegionIndex, type Ticks } from '../trace/definitions';

/** Gives the `args` field, or nothing, for each enter and leave of a location in turn. */
export function argumentWriter(trace: Trace, location: LocationIndex): (at: Ticks, of: RegionIndex) => string {
  const { attributeNames, strings } = trace.definitions;
  const { length, time, region, name, isText, value } = trace.read('attributes', location);
  let next = 0;
  let now = Number.NaN;
  /** By region: the rows at `now` that no step has taken. */
  let waiting = new Map<RegionIndex, number[]>();
  return (at, of) => {
    while (next < length && time[next] < at) next++;
    if (time[next] === at) {
      const rows: number[] = [];
      while (next < length && time[next] === at) rows.push(next++);
      [now, waiting] = [at, grouped(rows, (row) => region[row])];
    }
    if (now !== at) return '';
    const fields = [of, NONE].flatMap((owner) => {
      const rows = waiting.get(owner) ?? [];
      waiting.delete(owner);
      return rows.map((row) => [attributeNames[name[row]], isText[row] ? strings[value[row]] : value[row]]);
    });
    return fields.length > 0 ? `,"args":${JSON.stringify(Object.fromEntries(fields))}` : '';
  };
}
