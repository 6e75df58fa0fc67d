import { efficiencyOf } from '../../analysis/efficiency/efficiency';
import { ratedTimeLayer } from '../../analysis/efficiency/useful-time';
import { defineQuery } from '../../analysis/layer';
import { groupBy, sumOf } from '../../base/lists';
import { addPathTotals, EVERYTHING, emptyTotals } from '../../index/path-totals';
import type { Processor } from '../../models/counters/processors';
import { Numbering } from '../../models/measurements';
import type { ProgramOutline } from '../../models/series/programs';
import type { Aggregate, RunProfile, RunTotals } from '../../models/series/series';
import type { Machine } from '../../simulation/machine';
import { replayedEfficiencyLayer } from '../../simulation/replay/layers';
import { replayNeeds } from '../../simulation/replay/measured-run';
import { Replay } from '../../simulation/replay/replay';
import { NONE, type TimeRange } from '../../trace/definitions';
import { isRuntime, isState } from '../../trace/regions';
import { addPathCounters, countingCounters, emptyPathCounters, pathCountersLayer, usefulCounts } from './path-counters';

/** The run as measured, and then as replayed on the network of each of `machines`. */
export const runTotals = defineQuery({
  needs: { ...replayNeeds, spent: ratedTimeLayer, replayed: replayedEfficiencyLayer, counters: pathCountersLayer },
  run(input, { processor, machines = [] }: { processor?: Processor | null; machines?: Machine[] }): RunTotals[] {
    const { trace, spent, replayed, counters } = input;
    const count = usefulCounts(trace, counters, processor);
    const totalsOf = (machine: string | null, range: TimeRange): RunTotals => {
      const efficiency = efficiencyOf(trace, { ...spent, range });
      const transfer = replayed.idealSeconds && Math.min(1, replayed.idealSeconds / efficiency.seconds);
      return {
        ranks: trace.definitions.processes.length,
        machine,
        efficiency: { ...efficiency, serialisation: replayed.serialisation, transfer },
        instructions: count('instructions'),
        cycles: count('cycles'),
      };
    };
    const simulated = machines.map((network) => {
      const ticks = new Replay(input, { network }).seconds * trace.definitions.ticksPerSecond;
      return totalsOf(network.name, { from: spent.range.from, to: spent.range.from + ticks });
    });
    return [totalsOf(null, spent.range), ...simulated];
  },
});

const OTHER_WORK = '(work outside the recorded functions)';

export const programOutline = defineQuery({
  needs: {},
  run({ trace }, _: Record<string, never>): ProgramOutline {
    const { definitions, callTree } = trace;
    const totals = emptyTotals(callTree);
    for (const location of definitions.locations.keys()) addPathTotals(trace, location, EVERYTHING, totals);
    const regionOf = (path: number) => definitions.regions[callTree.region[path]];
    const called = [...callTree.region.keys()].slice(1, callTree.length);
    return groupBy(called, (path) => regionOf(path).name).map((paths) => ({
      region: regionOf(paths[0]),
      calls: sumOf(paths, (path) => totals.calls[path]),
      seconds: trace.seconds(sumOf(paths, (path) => totals.exclusive[path])),
    }));
  },
});

/** The whole run. Functions of the same name are one, since names are all that runs have in common. */
export const runProfile = defineQuery({
  needs: {},
  run({ trace }, { aggregate = 'mean' }: { aggregate?: Aggregate }): RunProfile {
    const { definitions, callTree } = trace;
    const names = new Numbering();
    // A state names no code. Work in one still scales, but a thread that is idle or not yet created costs nothing.
    const nameOfPath = callTree.region.map((index) => {
      const region = definitions.regions[index];
      if (!region) return NONE;
      if (!isState(definitions, region)) return names.numberOf(region.name);
      return isRuntime(region) ? NONE : names.numberOf(OTHER_WORK);
    });
    const counters = countingCounters(definitions);
    const [times, counted] = [emptyTotals(callTree), emptyPathCounters(trace, counters)];
    const sources = [times.exclusive, times.calls, ...counted.byPath];
    const [own, results] = [0, 1].map(() => sources.map(() => new Float64Array(names.size)));
    const callers = new Int32Array(names.size);
    const lastCaller = new Int32Array(names.size).fill(-1);

    for (const location of definitions.locations.keys()) {
      addPathTotals(trace, location, EVERYTHING, times);
      addPathCounters(trace, location, EVERYTHING, counters, counted);
      const called: number[] = [];
      for (let path = 1; path < callTree.length; path++) {
        const name = nameOfPath[path];
        if (name === NONE || (times.calls[path] === 0 && times.exclusive[path] === 0)) continue;
        if (lastCaller[name] !== location) called.push(name);
        lastCaller[name] = location;
        for (let metric = 0; metric < sources.length; metric++) {
          own[metric][name] += sources[metric][path];
          sources[metric][path] = 0;
        }
      }
      for (const name of called) {
        callers[name]++;
        for (let metric = 0; metric < sources.length; metric++) {
          const [value, result] = [own[metric][name], results[metric][name]];
          results[metric][name] = aggregate === 'max' ? Math.max(result, value) : result + value;
          own[metric][name] = 0;
        }
      }
    }

    const ran = [...callers.keys()].filter((name) => callers[name] > 0);
    const described = [
      { name: 'time', unit: 's' },
      { name: 'calls', unit: '' },
      ...counters.map((counter) => definitions.counters[counter]),
    ];
    const metrics = described.map(({ name, unit }, metric) => {
      const perUnit = metric === 0 ? definitions.ticksPerSecond : 1;
      const combined = (name: number) => results[metric][name] / (aggregate === 'mean' ? callers[name] : 1) / perUnit;
      return { name, unit: { sec: 's', '#': '' }[unit] ?? unit, values: Float64Array.from(ran, combined) };
    });
    const allNames = [...names.keys()];
    return {
      ranks: definitions.processes.length,
      threads: definitions.locations.filter(({ kind }) => kind === 'thread').length,
      regions: ran.map((name) => allNames[name]),
      metrics: metrics.filter((_, metric) => metric < 2 || counted.isSampled[metric - 2]),
    };
  },
});
