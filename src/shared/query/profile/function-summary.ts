import { defineQuery } from '../../analysis/layer';
import { inclusiveByPath, sumByRegion } from '../../index/path-totals';
import type { Region, RegionIndex } from '../../trace/definitions';
import { groupOf } from '../../view/palette';
import { type MetricScope, pathValues, shownRegions } from './path-values';

export type SummaryKey = 'function' | 'group' | 'file';

/** Values are seconds or the metric's unit, summed over locations. */
export interface SummaryRow {
  /** Stays the same whatever the scope. */
  key: number;
  /** The one of its regions with the largest exclusive value. */
  region: RegionIndex;
  calls: number;
  /** The calls that began before the range and run into it. They are not in `calls`. */
  earlierCalls: number;
  inclusive: number;
  exclusive: number;
  /** The inclusive value for each call that runs in the range, whether it began there or before. */
  perCall: number | null;
}

export function summaryName(region: Region, by: SummaryKey): string {
  if (by === 'function') return region.name;
  return by === 'group' ? groupOf(region) : region.file || 'Unknown file';
}

/** By region: the first region that it is summed with. */
function keysOf(regions: Region[], by: SummaryKey): Int32Array {
  if (by === 'function') return Int32Array.from(regions.keys());
  const keys = new Map<string, RegionIndex>();
  return Int32Array.from(regions, (region, index) => {
    const name = summaryName(region, by);
    if (!keys.has(name)) keys.set(name, index);
    return keys.get(name) ?? index;
  });
}

/** Largest exclusive value first. Time in nested calls with the same key is inclusive once. */
export const functionSummary = defineQuery({
  needs: {},
  run({ trace }, scope: MetricScope & { by: SummaryKey }): SummaryRow[] {
    const { regions } = trace.definitions;
    const tree = trace.callTree;
    const values = pathValues(trace, scope);
    const shown = shownRegions(trace.definitions, scope);
    const spare = regions.length;
    const keys = keysOf(regions, scope.by).map((key, region) => (shown[region] ? key : spare));
    const keyed = { ...tree, region: tree.region.map((region) => keys[region]) };
    const { exclusive, inclusive } = sumByRegion(keyed, spare + 1, values.exclusive);
    const calls = sumByRegion(keyed, spare + 1, values.calls).exclusive;
    const running = sumByRegion(keyed, spare + 1, inclusiveByPath(tree, values.running)).exclusive;

    const own = sumByRegion(tree, spare, values.exclusive).exclusive;
    const largest = new Map<number, RegionIndex>();
    for (const [region, key] of keys.entries()) {
      if (key === spare || (calls[key] === 0 && inclusive[key] === 0)) continue;
      const rival = largest.get(key);
      if (rival === undefined || own[region] > own[rival]) largest.set(key, region);
    }
    return Array.from(largest, ([key, region]) => ({
      key,
      region,
      calls: calls[key],
      earlierCalls: running[key],
      inclusive: inclusive[key] / values.perUnit,
      exclusive: exclusive[key] / values.perUnit,
      perCall: calls[key] + running[key] > 0 ? inclusive[key] / values.perUnit / (calls[key] + running[key]) : null,
    })).sort((a, b) => b.exclusive - a.exclusive);
  },
});
