import { LEAST_REPEATS } from '../../analysis/iterations/call-intervals';
import { defineQuery } from '../../analysis/layer';
import { addPathTotals, EVERYTHING, emptyTotals, sumByRegion } from '../../index/path-totals';

const MOST_MARKERS = 200;
const SAMPLED_RANKS = 8;

/** Functions that could mark iterations, since they are called again and again. Those with the most time come first. */
export const iterationMarkers = defineQuery({
  needs: {},
  run({ trace }, _: Record<string, never>): string[] {
    const { processes, regions } = trace.definitions;
    const totals = emptyTotals(trace.callTree);
    const sampled = processes.filter((_, rank) => rank % Math.ceil(processes.length / SAMPLED_RANKS) === 0);
    for (const { firstLocation } of sampled) addPathTotals(trace, firstLocation, EVERYTHING, totals);
    const calls = sumByRegion(trace.callTree, regions.length, totals.calls).exclusive;
    const { inclusive } = sumByRegion(trace.callTree, regions.length, totals.exclusive);
    const names = [...regions.keys()]
      .filter((region) => calls[region] >= Math.max(LEAST_REPEATS, 2 * sampled.length + 1))
      .sort((a, b) => inclusive[b] - inclusive[a])
      .map((region) => regions[region].name);
    return [...new Set(names)].slice(0, MOST_MARKERS);
  },
});
