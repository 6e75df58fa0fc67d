import { sumOf } from '../../base/lists';
import { addPathTotals, EVERYTHING, emptyTotals, sumByRegion } from '../../index/path-totals';
import type { RegionIndex } from '../../trace/definitions';
import { isRuntime, isState } from '../../trace/regions';
import { defineLayer } from '../layer';

/** A function whose calls are so short and so many that recording them distorts the run. */
export interface TinyFunction {
  region: RegionIndex;
  name: string;
  calls: number;
  /** Inclusive. */
  secondsPerCall: number;
  /** Of all calls in the trace. */
  share: number;
}

/** Recording a call takes a few tenths of a microsecond, which is several per cent of this. */
export const TINY_SECONDS = 5e-6;
const LEAST_CALLS = 1000;
/** With fewer tiny calls than this in a second of a thread's time, recording them costs under about 0.1%. */
const LEAST_CALLS_PER_SECOND = 5000;

/** Most calls first. Callers of a parallel runtime are left out, since they tell its calls apart. */
export const tinyFunctionsLayer = defineLayer({
  name: 'tinyFunctions',
  needs: {},
  rawTimes: true,
  stored: true,
  compute({ trace }): TinyFunction[] {
    const { callTree, definitions } = trace;
    const { regions, locations } = definitions;
    const totals = emptyTotals(callTree);
    for (const location of locations.keys()) addPathTotals(trace, location, EVERYTHING, totals);
    const calls = sumByRegion(callTree, regions.length, totals.calls).exclusive;
    const { inclusive } = sumByRegion(callTree, regions.length, totals.exclusive);
    const isOwn = regions.map(
      (region) => region.paradigm === 'user' && region.role !== 'operator' && !isRuntime(region),
    );
    const foreign = Float64Array.from(callTree.region, (region) => Number(region >= 0 && !isOwn[region]));
    const reachesRuntime = sumByRegion(callTree, regions.length, foreign).inclusive;
    const allCalls = sumOf(calls);

    const tiny = regions.flatMap(({ name }, region): TinyFunction[] => {
      const secondsPerCall = trace.seconds(inclusive[region]) / calls[region];
      if (isState(definitions, { name })) return [];
      if (reachesRuntime[region] > 0 || calls[region] < LEAST_CALLS || secondsPerCall >= TINY_SECONDS) return [];
      return [{ region, name, calls: calls[region], secondsPerCall, share: calls[region] / allCalls }];
    });
    const tinyCalls = sumOf(tiny, (entry) => entry.calls);
    const matters = tinyCalls >= LEAST_CALLS_PER_SECOND * trace.seconds(sumOf(totals.exclusive));
    return matters ? tiny.sort((a, b) => b.calls - a.calls) : [];
  },
});
