import type { PathIndex } from '../../trace/call-tree';
import { type LocationIndex, NONE, type Ticks, type TimeRange } from '../../trace/definitions';
import { GrowingTable, type Table } from '../../trace/table';
import { metricNames } from './metrics';
import { distances } from './placement';
import { waitPatterns } from './waits';

/**
 * The time of each metric by location, call path and distance, in no order. `metric` indexes `metricNames`, and
 * `distance` indexes `distances`. The longest of the `count` instances runs from `longestStart` to `longestEnd`.
 */
export const severitySchema = {
  metric: 'u8',
  distance: 'u8',
  location: 'i32',
  path: 'i32',
  ticks: 'f64',
  count: 'f64',
  longestStart: 'time',
  longestEnd: 'time',
} as const;

export type Severities = Table<typeof severitySchema>;

/** Sums the parts of instances that lie in a range. */
export class SeveritySums {
  readonly table = new GrowingTable(severitySchema);
  /** By pattern. */
  readonly inferredTicks = new Float64Array(waitPatterns.length);
  private readonly rowsByLocation = new Map<LocationIndex, Map<number, number>>();
  /** A location's instances come together. */
  private location = NONE;
  private rowsOfLocation = new Map<number, number>();

  constructor(readonly range: TimeRange) {}

  add(metric: number, location: LocationIndex, path: PathIndex, start: Ticks, end: Ticks, distance = 0): void {
    const from = Math.max(start, this.range.from);
    const to = Math.min(end, this.range.to);
    if (!(to > from)) return;
    const row = this.rowOf(metric, location, path, distance);
    const { rows } = this.table;
    rows.ticks[row] += to - from;
    rows.count[row]++;
    if (to - from <= rows.longestEnd[row] - rows.longestStart[row]) return;
    rows.longestStart[row] = from;
    rows.longestEnd[row] = to;
  }

  private rowOf(metric: number, location: LocationIndex, path: PathIndex, distance: number): number {
    if (location !== this.location) {
      this.location = location;
      this.rowsOfLocation = this.rowsByLocation.get(location) ?? new Map();
      this.rowsByLocation.set(location, this.rowsOfLocation);
    }
    const key = (path * metricNames.length + metric) * distances.length + distance;
    const known = this.rowsOfLocation.get(key);
    if (known !== undefined) return known;
    const row = this.table.add();
    const { rows } = this.table;
    rows.metric[row] = metric;
    rows.distance[row] = distance;
    rows.location[row] = location;
    rows.path[row] = path;
    this.rowsOfLocation.set(key, row);
    return row;
  }
}
